// SPDX-License-Identifier: GPL-2.0
/*
 * A journal is text:
 *
 *	perf-probe-journal 1 BOOT_ID
 *	k LINE OF kprobe_events
 *	u LINE OF uprobe_events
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

static struct journal *journal__new(struct arena *arena)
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

static struct error *journal__write(struct journal *journal, struct probe_files *files,
				    const char *prefix)
{
	const char *folder;
	ssize_t written;
	STRBUF(text);
	char *path;

	TRY(tracefs__state_folder(files->context, true, &folder));
	path = arena__printf(files->context->arena, "%s/%sXXXXXX", folder, prefix);
	journal->fd = mkostemp(path, O_CLOEXEC);
	if (journal->fd < 0)
		return error__errno(errno, "Failed to create a file in %s", folder);
	journal->path = path;
	strbuf__add(&text, header_of_this_boot(files->context));
	vec_for_each(definition, &journal->definitions) {
		strbuf__add(&text, definition->kind == KPROBE ? "k " : "u ");
		definition__format(definition, &text);
		strbuf__add_char(&text, '\n');
	}
	written = flock(journal->fd, LOCK_EX) ?: write(journal->fd, text.text, text.length);
	if (written != (ssize_t)text.length)
		return error__errno(written < 0 ? errno : ENOSPC, "Failed to write %s", path);
	return NULL;
}

struct journal *journal__create(struct probe_files *files, const struct definitions *definitions)
{
	struct journal *journal = journal__new(files->context->arena);
	struct error *error;

	journal->definitions = *definitions;
	error = journal__write(journal, files, NAME_PREFIX);
	/* A full or read-only /run may be the very thing that the user is here to debug. */
	if (error) {
		context__warn(files->context,
			      "%s. Without a journal, SIGKILL would leave probes behind.",
			      error__text(error));
		error__free(error);
		error__ignore(journal__finish(journal));
	}
	return journal;
}

struct error *journal__narrow(struct journal *journal, struct probe_files *files,
			      const struct definitions *definitions)
{
	struct journal *draft = journal__new(files->context->arena);
	struct error *error;

	journal->definitions = draft->definitions = *definitions;
	if (!journal->path)
		return NULL;
	error = journal__write(draft, files, "draft-");
	if (!error && rename(draft->path, journal->path))
		error = error__errno(errno, "Failed to write %s", journal->path);
	return error__combine(error, journal__finish(draft));
}

static void list_journals(struct probe_files *files, struct strings *paths)
{
	struct arena *arena = files->context->arena;
	const char *folder;
	DIR *entries;

	if (error__ignore(tracefs__state_folder(files->context, false, &folder)))
		return;
	entries = opendir(folder);
	if (!entries)
		return;
	for (struct dirent *entry; (entry = readdir(entries));) {
		if (starts_with(entry->d_name, NAME_PREFIX))
			vec__push(arena, paths,
				  arena__printf(arena, "%s/%s", folder, entry->d_name));
	}
	closedir(entries);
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
	vec_for_each(line, &lines) {
		struct definition definition;

		if (!error__ignore(definition__parse(arena, **line == 'k' ? KPROBE : UPROBE,
						     *line + 1, &definition)))
			vec__push(arena, &journal->definitions, definition);
	}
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
