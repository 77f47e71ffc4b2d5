// SPDX-License-Identifier: GPL-2.0
#include "util/trace/file-guard.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/probe-binding.h"
#include "util/probe-link.h"

/* Headers before Linux 5.17 lack these. */
#define CIFS_MAGIC 0xff534d42
#define SMB2_MAGIC 0xfe534d42

struct guarded_file {
	const char *path;
	int fd; /* -1 once its events are closed */
	bool has_lease;
	struct stat status;
	VEC(size_t) events;
};

/* A place in a program of one of the events. */
struct uprobe_site {
	struct definition definition;
	size_t event;
};

DEFINE_VEC(uprobe_sites, struct uprobe_site);

static struct uprobe_sites find_sites(struct context *context, const struct trace_events *events)
{
	struct arena *arena = context->arena;
	struct uprobe_sites sites = {};
	struct strings lines = {};

	strings__split(arena, arena__strdup(arena, read_tracefs_text(context, "uprobe_events")),
		       "\n", &lines);
	vec_for_each(line, &lines) {
		struct uprobe_site site = {};
		const struct trace_event *event;

		if (error__ignore(definition__parse(arena, UPROBE, *line, &site.definition)))
			continue;
		event = find_trace_event(events, site.definition.group, site.definition.event);
		if (!event)
			continue;
		site.event = event - events->items;
		vec__push(arena, &sites, site);
	}
	return sites;
}

static struct error *check_sites(struct context *context, const struct uprobe_sites *sites)
{
	struct strmap records = {};

	vec_for_each(site, sites) {
		const struct definition *uprobe = &site->definition;
		const char *change = explain_staleness(context, &records, uprobe);

		if (change)
			return error__new(
				ESTALE,
				"%s:%s is stale: %s %s since the probe was added.\nRemove it with 'perf probe -d %s:%s', and add it again.",
				uprobe->group, uprobe->event,
				path_from_tracefs(context, uprobe->path), change, uprobe->group,
				uprobe->event);
	}
	return NULL;
}

struct error *check_events_are_fresh(struct context *context, const struct trace_events *events)
{
	struct uprobe_sites sites = find_sites(context, events);

	return check_sites(context, &sites);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_on_network(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) &&
	       (system.f_type == NFS_SUPER_MAGIC || (u32)system.f_type == SMB2_MAGIC ||
		(u32)system.f_type == CIFS_MAGIC);
}

/* We ask for the state of the lease, so its signal is one that does nothing. */
static struct error *take_lease(struct context *context, struct guarded_file *file)
{
	file->fd = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	file->has_lease = file->fd >= 0 && !fcntl(file->fd, F_SETSIG, SIGURG) &&
			  !fcntl(file->fd, F_SETLEASE, F_RDLCK);
	if (file->has_lease)
		return NULL;
	/* A network file system also says EAGAIN, when its server has given it no delegation. */
	if (errno == EAGAIN && !is_on_network(file->fd))
		return error__new(
			ETXTBSY,
			"%s is open for writing, and a probe would break the new code.\nRun the command again when the file is complete.",
			file->path);
	context__note(
		context,
		"Warning: Failed to take a lease on %s: %s. If it is overwritten, the probes come off only afterwards.",
		file->path, strerror(errno));
	if (file->fd < 0)
		file->fd = open(file->path, O_PATH | O_CLOEXEC);
	return NULL;
}

static struct error *guard_site(struct file_guard *guard, const struct uprobe_site *site)
{
	const char *path = path_from_tracefs(guard->context, site->definition.path);
	struct arena *arena = guard->context->arena;
	struct guarded_file *file;
	struct stat status;

	/* Another tool may have given a path that meant something only to itself. */
	if (*path != '/' || starts_with(path, "/proc/self/") || stat(path, &status) ||
	    !S_ISREG(status.st_mode))
		return NULL;
	vec_for_each(known, &guard->files) {
		if (is_same_file(&(*known)->status, &status)) {
			vec__push(arena, &(*known)->events, site->event);
			return NULL;
		}
	}
	file = arena__new(arena, struct guarded_file);
	*file = (struct guarded_file){ path, -1, false, status };
	vec__push(arena, &file->events, site->event);
	vec__push(arena, &guard->files, file);
	return take_lease(guard->context, file);
}

struct error *file_guard__open(struct file_guard *guard, struct context *context,
			       const struct trace_events *events)
{
	struct uprobe_sites sites = find_sites(context, events);

	*guard = (struct file_guard){ context };
	vec_for_each(site, &sites)
		TRY(guard_site(guard, site));
	return check_sites(context, &sites);
}

/* A lease does not see a write from another machine, or to the layer below an overlay. */
static bool is_being_written(const struct guarded_file *file)
{
	const struct stat *then = &file->status;
	struct stat now;

	if (file->has_lease && fcntl(file->fd, F_GETLEASE) != F_RDLCK)
		return true;
	return !fstat(file->fd, &now) &&
	       (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

/* A file that is only gone costs no hits: nothing new runs under its name. */
static bool is_replaced(const struct guarded_file *file)
{
	struct stat now;

	return !stat(file->path, &now) && !is_same_file(&now, &file->status);
}

static void let_go(struct guarded_file *file)
{
	close_descriptor(&file->fd);
	file->fd = -1;
}

void file_guard__check(struct file_guard *guard, struct losses *losses,
		       void (*close_event)(void *state, size_t event), void *state)
{
	vec_for_each(item, &guard->files) {
		struct guarded_file *file = *item;

		if (file->fd < 0)
			continue;
		if (is_replaced(file))
			losses__add(
				losses, guard->context->arena, LOSS_REPLACED,
				"%s was replaced. Its probes stay on the old file, so new processes are not seen.",
				file->path);
		if (!is_being_written(file))
			continue;
		vec_for_each(event, &file->events)
			close_event(state, *event);
		let_go(file);
		losses__add(
			losses, guard->context->arena, LOSS_OVERWRITTEN,
			"%s was opened for writing, so its probes were taken off. Later hits are not seen.",
			file->path);
	}
}

void file_guard__close(struct file_guard *guard)
{
	vec_for_each(file, &guard->files)
		let_go(*file);
}
