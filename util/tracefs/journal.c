// SPDX-License-Identifier: GPL-2.0
/*
 * A journal is text:
 *
 *	perf-probe-journal 1 BOOT_ID
 *	k LINE OF kprobe_events
 *	u LINE OF uprobe_events
 *	-k LINE, -u LINE		of an event that is to be put back
 *	-f GROUP/EVENT FILTER
 *
 * It needs no fsync(), since probes do not outlive the kernel's page cache.
 */
#include "util/tracefs/journal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/kernel/tracefs.h"

#define HEADER "perf-probe-journal 1 "
#define NAME_PREFIX "journal-"

static const char *header_of_this_boot(struct context *context)
{
	struct arena *arena = context->arena;
	const char *path = arena__printf(arena, "%s/sys/kernel/random/boot_id", context->procfs);
	char *id;

	if (error__ignore(file__read(arena, path, &id, NULL)))
		return HEADER "unknown\n";
	return arena__printf(arena, HEADER "%.*s\n", (int)strcspn(id, "\n"), id);
}

void journal__abandon(struct journal *journal)
{
	close_descriptor(&journal->fd);
	journal->fd = -1;
}

static void journal__release(void *journal)
{
	journal__abandon(journal);
}

struct journal *journal__new(struct arena *arena)
{
	struct journal *journal = arena__new(arena, struct journal);

	journal->fd = -1;
	arena__on_release(arena, journal__release, journal);
	return journal;
}

struct error *journal__finish(struct journal *journal)
{
	if (journal->path && unlink(journal->path) && errno != ENOENT)
		return error__errno(errno, "Failed to remove the journal %s", journal->path);
	journal->path = NULL;
	journal__abandon(journal);
	return NULL;
}

static void format_journal(const struct journal *journal, struct context *context,
			   struct strbuf *text)
{
	strbuf__add(text, header_of_this_boot(context));
	vec_for_each(definition, &journal->definitions) {
		strbuf__add(text, definition->kind == KPROBE ? "k " : "u ");
		definition__format(definition, text);
		strbuf__add_char(text, '\n');
	}
	vec_for_each(probe, &journal->replaced.probes) {
		const char *key = definition__event_key(context->arena, &probe->definition);
		const char *filter = strmap__get(&journal->replaced.filters, key);

		strbuf__addf(text, "-%c %s\n", probe->definition.kind == KPROBE ? 'k' : 'u',
			     probe->line);
		if (!filter)
			continue;
		strbuf__addf(text, "-f %s ", key);
		for (; *filter; filter++)
			strbuf__add_char(text, *filter == '\n' ? ' ' : *filter);
		strbuf__add_char(text, '\n');
	}
}

static struct error *create_file(struct journal *file, struct arena *arena, const char *folder,
				 const char *prefix, const struct strbuf *text)
{
	char *path = arena__printf(arena, "%s/%sXXXXXX", folder, prefix);
	ssize_t written;

	file->fd = mkostemp(path, O_CLOEXEC);
	if (file->fd < 0)
		return error__errno(errno, "Failed to create a file in %s", folder);
	file->path = path;
	written = flock(file->fd, LOCK_EX) ?: write(file->fd, text->text, text->length);
	if (written != (ssize_t)text->length)
		return error__errno(written < 0 ? errno : ENOSPC, "Failed to write %s", path);
	return NULL;
}

/* A rename replaces the old text at once. Between two folders, both texts exist for a moment. */
static struct error *save_in(struct journal *journal, struct arena *arena, const char *folder,
			     const struct strbuf *text)
{
	const char *rest = journal->path ? skip_prefix(journal->path, folder) : NULL;
	bool replaces = rest && *rest == '/';
	struct journal *draft = journal__new(arena);
	struct error *error =
		create_file(draft, arena, folder, replaces ? "draft-" : NAME_PREFIX, text);

	if (!error && replaces && rename(draft->path, journal->path))
		error = error__errno(errno, "Failed to write %s", journal->path);
	if (!error && !replaces)
		error = journal__finish(journal);
	if (error)
		return error__combine(error, journal__finish(draft));
	journal__abandon(journal);
	journal->path = journal->path ?: draft->path;
	journal->fd = draft->fd;
	draft->fd = -1;
	return NULL;
}

struct error *journal__save(struct journal *journal, struct probe_files *files)
{
	struct context *context = files->context;
	struct error *error, *spare;
	const char *folder;
	STRBUF(text);

	format_journal(journal, context, &text);
	error = tracefs__state_folder(context, true, &folder) ?:
			save_in(journal, context->arena, folder, &text);
	if (!error)
		return NULL;
	spare = tracefs__spare_folder(context, true, &folder) ?:
			save_in(journal, context->arena, folder, &text);
	if (spare && !context->unguarded)
		return error__hint(
			error__combine(error, spare),
			"Without a journal, SIGKILL would leave probes behind. --unguarded goes on anyway.");
	error__ignore(error);
	error__ignore(spare);
	return NULL;
}

static void list_folder(struct arena *arena, const char *folder, struct strings *paths)
{
	DIR *entries = opendir(folder);

	if (!entries)
		return;
	for (struct dirent *entry; (entry = readdir(entries));) {
		if (starts_with(entry->d_name, NAME_PREFIX))
			vec__push(arena, paths,
				  arena__printf(arena, "%s/%s", folder, entry->d_name));
	}
	closedir(entries);
}

static void list_journals(struct probe_files *files, struct strings *paths)
{
	struct context *context = files->context;
	const char *folder;

	if (!error__ignore(tracefs__state_folder(context, false, &folder)))
		list_folder(context->arena, folder, paths);
	if (!error__ignore(tracefs__spare_folder(context, false, &folder)))
		list_folder(context->arena, folder, paths);
}

/* The lock is shared, so that two runs that look at once do not take each other for its owner. */
static int open_if_abandoned(const char *path)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	/* With no link left, its owner finished it between our open and our lock. */
	if (fd < 0 || (!flock(fd, LOCK_SH | LOCK_NB) && !fstat(fd, &status) && status.st_nlink))
		return fd;
	close(fd);
	return -1;
}

bool any_journal_is_abandoned(struct probe_files *files)
{
	struct strings paths = {};

	list_journals(files, &paths);
	vec_for_each(path, &paths) {
		int fd __close = open_if_abandoned(*path);

		if (fd >= 0)
			return true;
	}
	return false;
}

static void read_line(struct journal *journal, struct arena *arena, const char *line)
{
	bool is_replaced = *line == '-';
	char letter = line[is_replaced];
	const char *rest = strchr(line, ' '), *filter = rest ? strchr(rest + 1, ' ') : NULL;
	struct listed_probe probe = {};

	if (!filter)
		return;
	if (letter == 'f') {
		strmap__set(arena, &journal->replaced.filters,
			    arena__strndup(arena, rest + 1, filter - rest - 1), filter + 1);
		return;
	}
	probe.line = rest + 1;
	probe.is_understood = !error__ignore(definition__parse(
		arena, letter == 'k' ? KPROBE : UPROBE, probe.line, &probe.definition));
	if (is_replaced && probe.definition.event)
		vec__push(arena, &journal->replaced.probes, probe);
	else if (!is_replaced && probe.is_understood)
		vec__push(arena, &journal->definitions, probe.definition);
}

/* A journal that is cut short was never acted on, and one from an earlier boot is obsolete. */
static struct error *journal__read(struct journal *journal, struct context *context)
{
	struct arena *arena = context->arena;
	struct strings lines = {};
	const char *body;
	char *text;

	TRY(file__read_fd(arena, journal->fd, journal->path, &text, NULL));
	if (strchr(text, '\n') && !starts_with(text, HEADER))
		return error__new(EINVAL, "%s is not a journal that this version of perf can read.",
				  journal->path);
	body = skip_prefix(text, header_of_this_boot(context));
	if (!body || !ends_with(body, "\n"))
		return NULL;
	strings__split(arena, arena__strdup(arena, body), "\n", &lines);
	vec_for_each(line, &lines)
		read_line(journal, arena, *line);
	return NULL;
}

void adopt_abandoned_journals(struct probe_files *files, struct journals *journals)
{
	struct context *context = files->context;
	struct strings paths = {};

	list_journals(files, &paths);
	vec_for_each(path, &paths) {
		struct journal *journal = journal__new(context->arena);
		struct error *error;

		journal->path = *path;
		journal->fd = open_if_abandoned(*path);
		if (journal->fd < 0)
			continue;
		error = journal__read(journal, context);
		if (error)
			context__warn(context, "%-s", error__text(error));
		else
			vec__push(context->arena, journals, journal);
		error__free(error);
	}
}
