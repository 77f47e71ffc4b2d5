// SPDX-License-Identifier: GPL-2.0
#include "util/probe-file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/tracefs.h"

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
}

struct error *probe_files__open(struct context *context, struct probe_files **result)
{
	struct probe_files *files = arena__new(context->arena, struct probe_files);

	*files = (struct probe_files){ context, NULL, { -1, -1 } };
	TRY(tracefs__root(context, &files->root));
	arena__on_release(context->arena, probe_files__release, files);
	*result = files;
	return NULL;
}

static const char *probe_files__path(struct probe_files *files, const char *name)
{
	return arena__printf(files->context->arena, "%s/%s", files->root, name);
}

static struct error *explain_open_failure(struct probe_files *files, enum probe_kind kind, int code)
{
	const char *path = probe_files__path(files, kinds[kind].file);

	if (code == EACCES)
		return error__new(
			code, "No permission to use %s. Please run this command again with sudo.",
			path);
	if (code == ENOENT)
		return error__new(code, "%s does not exist: the kernel was built without %s.", path,
				  kinds[kind].config);
	return error__errno(code, "Failed to open %s", path);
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

/* One line a write, so that a failure names its line. Returns an errno value. */
static int write_line(int fd, const char *line)
{
	STRBUF(text);
	ssize_t written;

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

struct error *probe_files__add(struct probe_files *files, const struct definition *definition)
{
	const char *reason;
	STRBUF(line);
	int code;

	TRY(open_writer(files, definition->kind));
	definition__format(definition, &line);
	code = write_line(files->writers[definition->kind], strbuf__str(&line));
	if (!code)
		return NULL;
	reason = find_logged_reason(files, strbuf__str(&line));
	if (reason)
		return error__new(code, "Failed to write event: %s", reason);
	return error__append(error__errno(code, "Failed to write event"), "\n  Command: %s",
			     strbuf__str(&line));
}

struct error *probe_files__remove(struct probe_files *files, const struct definition *definition)
{
	const char *group = definition->group, *event = definition->event;
	int code;

	TRY(open_writer(files, definition->kind));
	code = write_line(files->writers[definition->kind],
			  arena__printf(files->context->arena, "-:%s/%s", group, event));
	if (code == EBUSY)
		return error__new(
			code,
			"Failed to delete event: %s:%s is in use. Disable it, or stop what records it.",
			group, event);
	return code ? error__errno(code, "Failed to delete event: %s:%s", group, event) : NULL;
}
