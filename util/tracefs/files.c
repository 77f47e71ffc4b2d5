// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/interrupt.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/kernel/tracefs.h"

static const struct {
	const char *file;
	const char *config;
} kinds[] = {
	[KPROBE] = { "kprobe_events", "CONFIG_KPROBE_EVENTS" },
	[UPROBE] = { "uprobe_events", "CONFIG_UPROBE_EVENTS" },
};

static void probe_files__release(void *object)
{
	struct probe_files *files = object;

	close_descriptor(&files->writers[KPROBE]);
	close_descriptor(&files->writers[UPROBE]);
	close_descriptor(&files->folder);
}

static const char *probe_files__path(struct probe_files *files, const char *name)
{
	return arena__printf(files->context->arena, "%s/%s", files->root, name);
}

static bool file_contains(struct arena *arena, const char *root, const char *name, const char *part)
{
	char *text;

	return !error__ignore(
		       file__read(arena, arena__printf(arena, "%s/%s", root, name), &text, NULL)) &&
	       strstr(text, part);
}

/* Locked down at boot, the kernel leaves tracefs empty; later, it refuses to open the files. */
static bool is_locked_down(struct context *context)
{
	return file_contains(context->arena, context->sysfs, "kernel/security/lockdown",
			     "[confidentiality]") ||
	       file_contains(context->arena, context->procfs, "cmdline",
			     "lockdown=confidentiality");
}

static struct error *explain_denial(struct probe_files *files, const char *path, int code)
{
	if (code != EACCES && is_locked_down(files->context))
		return error__hint(
			error__new(
				EPERM,
				"The kernel is locked down (confidentiality), which forbids probes even to root."),
			"Boot with lockdown=integrity or lockdown=none.");
	if (code == EACCES && geteuid())
		return error__new(
			code, "No permission to use %s. Please run this command again with sudo.",
			path);
	if (code == EACCES || code == EPERM)
		return error__hint(
			error__new(code, "Even root may not use %s.", path),
			"Look for kernel lockdown, a security module or a container's limits in dmesg.");
	if (code == EROFS)
		return error__new(code, "%s is read-only. Try: mount -o remount,rw %s", path,
				  files->root);
	return NULL;
}

static struct error *explain_open_failure(struct probe_files *files, enum probe_kind kind, int code)
{
	const char *path = probe_files__path(files, kinds[kind].file);

	TRY(explain_denial(files, path, code));
	if (code == ENOENT)
		return error__hint(error__new(code,
					      "%s does not exist: the kernel was built without %s.",
					      path, kinds[kind].config),
				   "Boot a kernel that has it.");
	return error__errno(code, "Failed to open %s", path);
}

struct error *probe_files__open(struct context *context, struct probe_files **result)
{
	struct probe_files *files = arena__new(context->arena, struct probe_files);
	int code;

	*files = (struct probe_files){ context, NULL, { -1, -1 }, -1 };
	TRY(tracefs__root(context, &files->root));
	arena__on_release(context->arena, probe_files__release, files);
	*result = files;
	files->folder = open(files->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (files->folder >= 0)
		return NULL;
	code = errno;
	TRY(explain_denial(files, files->root, code));
	return error__errno(code, "Failed to open tracefs at %s", files->root);
}

/* The root is shared by all mounts, in containers too, and only those who may trace can open it. */
struct error *probe_files__lock(struct probe_files *files)
{
	do {
		TRY(interrupts__check());
		if (!flock(files->folder, LOCK_EX))
			return NULL;
	} while (errno == EINTR);
	return error__errno(errno, "Failed to lock %s", files->root);
}

void probe_files__unlock(struct probe_files *files)
{
	flock(files->folder, LOCK_UN);
}

bool probe_files__are_locked(struct probe_files *files)
{
	if (flock(files->folder, LOCK_EX | LOCK_NB))
		return errno == EWOULDBLOCK;
	probe_files__unlock(files);
	return false;
}

/* Returns an errno value. */
static int read_kind(struct probe_files *files, enum probe_kind kind, struct listed_probes *probes)
{
	struct arena *arena = files->context->arena;
	struct strings lines = {};
	struct error *error;
	char *text;

	error = file__read(arena, probe_files__path(files, kinds[kind].file), &text, NULL);
	if (error) {
		int code = error->code;

		error__free(error);
		return code;
	}
	strings__split(arena, text, "\n", &lines);
	vec_for_each(line, &lines) {
		struct listed_probe probe = { *line };

		probe.is_understood =
			!error__ignore(definition__parse(arena, kind, *line, &probe.definition));
		vec__push(arena, probes, probe);
	}
	return 0;
}

struct error *probe_files__read(struct probe_files *files, struct listed_probes *probes)
{
	int kprobes = read_kind(files, KPROBE, probes), uprobes = read_kind(files, UPROBE, probes);

	/* A kernel may have only one of the two. */
	if (kprobes && (kprobes != ENOENT || uprobes == ENOENT))
		return explain_open_failure(files, KPROBE, kprobes);
	return uprobes && uprobes != ENOENT ? explain_open_failure(files, UPROBE, uprobes) : NULL;
}

static struct error *open_writer(struct probe_files *files, enum probe_kind kind)
{
	if (files->writers[kind] < 0)
		files->writers[kind] = open(probe_files__path(files, kinds[kind].file),
					    O_WRONLY | O_APPEND | O_CLOEXEC);
	return files->writers[kind] < 0 ? explain_open_failure(files, kind, errno) : NULL;
}

/* One line for each write(), so that a failure belongs to one line. Returns an errno value. */
static int write_line(int fd, const char *line)
{
	STRBUF(text);
	ssize_t written;

	/* The last guard: whatever was checked before, one call writes one line and no comment. */
	if (strpbrk(line, "\n#"))
		return EINVAL;
	pr_debug("Writing event: %s\n", line);
	strbuf__addf(&text, "%s\n", line);
	written = write(fd, text.text, text.length);
	if (written < 0)
		return errno;
	return (size_t)written == text.length ? 0 : EIO;
}

/*
 * The log is shared by all writers, so an entry is ours only if it quotes our line:
 *
 *	[  12.345678] trace_kprobe: error: Probe point is not an instruction boundary
 *	  Command: p:probe/f f+1
 *	                     ^
 */
static const char *find_logged_reason(struct probe_files *files, const char *line)
{
	struct arena *arena = files->context->arena;
	struct strings log = {};
	char *text;

	if (error__ignore(file__read(arena, probe_files__path(files, "error_log"), &text, NULL)))
		return NULL;
	strings__split(arena, text, "\n", &log);
	for (size_t i = log.count; i >= 3; i--) {
		const char *reason = strstr(log.items[i - 3], "error: ");
		const char *command = skip_prefix(log.items[i - 2], "  Command: ");
		const char *rest = command ? skip_prefix(command, line) : NULL;

		if (reason && rest && !rest[strspn(rest, " ")])
			return arena__printf(arena, "%s\n  Command: %s\n%s",
					     reason + strlen("error: "), line, log.items[i - 1]);
	}
	return NULL;
}

/* What the kernel's own words leave out, or get wrong. NULL if nothing. */
static const char *advice(const struct definition *definition, int code, const char *line,
			  bool is_logged)
{
	if (code == EILSEQ)
		return "No instruction starts there. objdump -d shows the offsets at which one does.";
	if (code == EEXIST)
		return "The kernel has another event of that name. Choose one with EVENT=.";
	if (code == ENOENT && definition->kind == KPROBE && strchr(line, '@'))
		return "It may be the @SYMBOL of an argument that the kernel lacks: without CONFIG_KALLSYMS_ALL it knows no variables.";
	if (code == EINVAL && definition->kind == UPROBE && !is_logged)
		return "Probes on one instruction must agree on its SDT semaphore. See perf probe -l for others there.";
	if (code == ENOMEM || code == ENOSPC || code == ENODEV)
		return "The kernel has run out of memory or of event numbers. Delete probes that are not needed.";
	return NULL;
}

static bool refuses_place(const struct definition *definition, int code, const char *logged)
{
	if (definition->kind != KPROBE)
		return false;
	if (code == EILSEQ || code == EOPNOTSUPP)
		return true;
	return code == EINVAL && logged && starts_with(logged, "Failed to register probe event");
}

struct error *probe_files__add(struct probe_files *files, const struct definition *definition,
			       bool *place_is_refused)
{
	const char *logged, *hint;
	struct error *error;
	STRBUF(line);
	int code;

	*place_is_refused = false;
	TRY(open_writer(files, definition->kind));
	definition__format(definition, &line);
	code = write_line(files->writers[definition->kind], strbuf__str(&line));
	if (!code)
		return NULL;
	TRY(interrupts__check());
	if (code == EPERM)
		return explain_open_failure(files, definition->kind, code);
	logged = find_logged_reason(files, strbuf__str(&line));
	*place_is_refused = refuses_place(definition, code, logged);
	if (logged)
		error = error__new(code, "Failed to write event: %-s", logged);
	else
		error = error__append(error__errno(code, "Failed to write event"),
				      "\n  Command: %s", strbuf__str(&line));
	hint = advice(definition, code, strbuf__str(&line), logged);
	return hint ? error__hint(error, "%s", hint) : error;
}

/* @place is "" for the whole event. The group is always given: "-:EVENT" means any group. */
static struct error *write_removal(struct probe_files *files, const struct definition *definition,
				   const char *place)
{
	const char *group = definition->group, *event = definition->event;
	int code;

	if (!is_tracefs_word(group) || !is_tracefs_word(event))
		return error__new(EINVAL, "Failed to delete event: '%s:%s' is no name of one.",
				  group, event);
	TRY(open_writer(files, definition->kind));
	code = write_line(files->writers[definition->kind],
			  arena__printf(files->context->arena, "-:%s/%s%s", group, event, place));
	if (code == EBUSY)
		return error__new(
			code,
			"Failed to delete event: %s:%s is in use. Disable it, or stop what records it.",
			group, event);
	if (code == ENOENT)
		return error__new(code, "Failed to delete event: %s:%s is gone already.", group,
				  event);
	return code ? error__errno(code, "Failed to delete event: %s:%s", group, event) : NULL;
}

struct error *probe_files__remove(struct probe_files *files, const struct definition *definition)
{
	return write_removal(files, definition, "");
}

/* The kernel compares the place and the arguments as text, spelled as it lists them. */
struct error *probe_files__remove_site(struct probe_files *files, const struct listed_probe *probe)
{
	return write_removal(files, &probe->definition, probe->line + strcspn(probe->line, " \t"));
}
