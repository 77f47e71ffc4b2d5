// SPDX-License-Identifier: GPL-2.0
#include "util/plan/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/json.h"
#include "util/base/memory.h"
#include "util/base/private-folder.h"
#include "util/base/string.h"

#define SUFFIX ".json"

static const char *folder_path(struct arena *arena)
{
	return private_folder__path(arena, "XDG_DATA_HOME", ".local/share");
}

static struct error *open_folder(struct arena *arena, int *folder)
{
	*folder = private_folder__open(folder_path(arena), true);
	if (*folder >= 0)
		return NULL;
	return error__hint(
		error__new(
			EACCES,
			"The probe cache needs %s to be a folder that only this user can write to.",
			folder_path(arena) ?: "$HOME/.local/share/perf-probe"),
		"Set XDG_DATA_HOME to have it elsewhere.");
}

static struct error *read_event(struct arena *arena, int folder, struct cached_event *event)
{
	int fd __close =
		openat(folder, event->file, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	const char *path = arena__printf(arena, "%s/%s", folder_path(arena), event->file);
	struct json document, target, probe;
	struct saved_plan plan;
	struct stat status;
	size_t size;
	char *text;

	if (fd < 0 || fstat(fd, &status))
		return error__errno(errno, "Failed to open %s", path);
	if (!S_ISREG(status.st_mode) || !is_ours_alone(&status) || status.st_size > MAX_PLAN_SIZE)
		return error__new(EACCES, "%s is not a file that perf probe wrote.", path);
	TRY(file__read_fd(arena, fd, path, &text, &size));
	TRY(saved_plan__parse(arena, path, text, size, &plan));
	TRY(json__parse(arena, path, text, size, &document));
	target = json__item(json__member(document, "targets"), 0);
	probe = json__item(json__member(target, "probes"), 0);
	event->spec = json__string(arena, json__member(probe, "spec")) ?: "";
	event->target = plan.targets.items[0];
	event->group = event->target.probes.items[0].definition.group;
	event->event = event->target.probes.items[0].definition.event;
	return NULL;
}

static int compare_events(const void *a, const void *b)
{
	const struct cached_event *left = a, *right = b;

	return strcmp(left->target.name, right->target.name)		     ?:
		       strcmp(left->target.build_id, right->target.build_id) ?:
		       strcmp(left->group, right->group)		     ?:
		       strcmp(left->event, right->event);
}

/* The start of a cache file's name, so that a command opens only the files of its own specs. */
static const char *spec_prefix(struct arena *arena, const char *spec)
{
	return arena__printf(arena, "%08x-", hash_bytes(spec, strlen(spec)));
}

void probe_cache__read(struct context *context, const char *spec, struct cached_events *events)
{
	struct arena *arena = context->arena;
	const char *prefix = spec ? spec_prefix(arena, spec) : "";
	int folder = private_folder__open(folder_path(arena), false);
	DIR *listing = folder < 0 ? NULL : fdopendir(folder);

	if (!listing) {
		close_descriptor(&folder);
		return;
	}
	for (struct dirent *entry; (entry = readdir(listing));) {
		struct cached_event event = { arena__strdup(arena, entry->d_name) };
		struct error *error;

		if (!starts_with(event.file, prefix) || !ends_with(event.file, SUFFIX))
			continue;
		error = read_event(arena, folder, &event);
		if (error)
			context__warn(context, "Skipped an entry of the probe cache. %s",
				      error__headline(error, context->arena));
		if (!error__ignore(error) && (!spec || streq(spec, event.spec)))
			vec__push(arena, events, event);
	}
	closedir(listing);
	vec__sort(events, compare_events);
}

struct error *probe_cache__remove(struct context *context, const struct cached_event *event)
{
	const char *path =
		arena__printf(context->arena, "%s/%s", folder_path(context->arena), event->file);

	return unlink(path) && errno != ENOENT ? error__errno(errno, "Failed to remove %s", path) :
						 NULL;
}

struct error *probe_cache__prepare(struct context *context, const struct probe_plan *plan)
{
	int folder __close = -1;
	STRBUF(text);

	TRY(probe_plan__export(plan, context->arena, &text));
	return open_folder(context->arena, &folder);
}

static struct error *write_event(struct arena *arena, int folder, const char *file,
				 const struct probe_plan *event)
{
	const char *draft = arena__printf(arena, "%d.tmp", getpid());
	int fd __close = -1;
	struct error *error;
	STRBUF(text);

	TRY(probe_plan__export(event, arena, &text));
	fd = openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (fd >= 0 && dprintf(fd, "%s", strbuf__str(&text)) >= 0 &&
	    !renameat(folder, draft, folder, file))
		return NULL;
	error = error__errno(errno, "Failed to write %s/%s", folder_path(arena), file);
	unlinkat(folder, draft, 0);
	return error;
}

static const char *file_of(struct arena *arena, const struct probe *probe)
{
	return arena__printf(arena, "%s%.40s-%s-%s" SUFFIX, spec_prefix(arena, probe->spec->text),
			     target__build_id(probe->place.target), probe->definition.group,
			     probe->definition.event);
}

static bool is_superseded(const struct cached_event *old, const struct probe_plan *plan)
{
	vec_for_each(probe, &plan->probes) {
		bool has_name = streq(old->group, probe->definition.group) &&
				streq(old->event, probe->definition.event);

		if ((has_name || streq(old->spec, probe->spec->text)) && !probe->place.is_cached &&
		    streq_or_null(old->target.build_id, target__build_id(probe->place.target)))
			return true;
	}
	return false;
}

static struct error *save_events(struct context *context, const struct probe_plan *plan)
{
	struct arena *arena = context->arena;
	struct cached_events before = {};
	struct strmap events = {};
	struct strings files = {};
	int folder __close = -1;

	TRY(open_folder(arena, &folder));
	probe_cache__read(context, NULL, &before);
	vec_for_each(probe, &plan->probes) {
		const char *file = file_of(arena, probe);
		struct probe_plan *event = strmap__get(&events, file);

		if (probe->place.is_cached)
			continue;
		if (!event) {
			event = arena__new(arena, struct probe_plan);
			strmap__set(arena, &events, file, event);
			vec__push(arena, &files, file);
		}
		vec__push(arena, &event->probes, *probe);
	}
	vec_for_each(file, &files)
		TRY(write_event(arena, folder, *file, strmap__get(&events, *file)));
	vec_for_each(old, &before) {
		if (!strmap__get(&events, old->file) && is_superseded(old, plan))
			TRY(probe_cache__remove(context, old));
	}
	return NULL;
}

void probe_cache__save(struct context *context, const struct probe_plan *plan)
{
	struct error *error = save_events(context, plan);

	if (error)
		context__warn(context, "The events were added, but not cached. %-s",
			      error__text(error));
	error__ignore(error);
}

/* Linux's perf keeps ~/.debug/PATH/BUILD_ID/probes, with a link from ~/.debug/.build-id. */
void programs_in_perf_cache(struct arena *arena, struct strings *paths)
{
	const char *home = secure_getenv("HOME") ?: "";
	char *root __free = realpath(
		secure_getenv("PERF_BUILDID_DIR") ?: arena__printf(arena, "%s/.debug", home), NULL);
	glob_t found = {};
	struct stat status;

	if (!root || stat(root, &status) || status.st_uid != geteuid())
		return;
	glob(arena__printf(arena, "%s/.build-id/*/*/probes", root), 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *real __free = realpath(found.gl_pathv[i], NULL);
		const char *path = real ? skip_prefix(real, root) : NULL, *end;

		if (!path || *path != '/' || stat(real, &status) || !status.st_size)
			continue;
		end = memrchr(path, '/', path_basename(path) - 1 - path);
		if (end && end > path)
			vec__push(arena, paths, arena__strndup(arena, path, end - path));
	}
	globfree(&found);
}
