// SPDX-License-Identifier: GPL-2.0
#include "util/stream/file-guard.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/tracefs/anchor.h"
#include "util/tracefs/binding.h"
#include "util/tracefs/link.h"
#include "util/tracefs/refusal.h"
#include "util/tracefs/trial.h"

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

/* Another tool may have given a path that meant something only to itself. */
static bool is_lasting_path(const char *path)
{
	return *path == '/' && !starts_with(path, "/proc/self/");
}

/* The only sign of a changed file for a probe that we have no record of, such as another tool's. */
static bool splits_instruction(struct targets *targets, const struct definition *uprobe)
{
	const struct symbol *symbol;
	struct instruction split;
	struct target *target;
	struct site site;

	if (!is_lasting_path(uprobe->path) ||
	    error__ignore(targets__program(targets, uprobe->path, &target)) ||
	    error__ignore(resolve_anchor(target, uprobe, &site)))
		return false;
	symbol = symbols__at(target->symbols, site);
	return symbol && symbol->size && !site__equal(symbol->site, site) &&
	       find_split_instruction(target, symbol, site, &split);
}

static struct error *check_sites(struct context *context, const struct event_sites *sites)
{
	struct targets *targets = arena__new(context->arena, struct targets);
	struct strmap records = {};

	*targets = (struct targets){ context, .stays_local = true };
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
		if (!has_recorded_file(context, &records, uprobe) &&
		    splits_instruction(targets, uprobe))
			return error__new(
				ESTALE,
				"%s:%s lies inside an instruction of %s, and would break it. The file may have changed since the probe was added.",
				uprobe->group, uprobe->event, uprobe->path);
		TRY(check_listed_file_offsets(context, *uprobe));
	}
	return NULL;
}

struct error *check_events_are_fresh(struct context *context, const struct trace_events *events)
{
	struct event_sites sites = find_event_sites(context, UPROBE, events);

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

/* The lease is polled, so its signal only has to wake perf if it is stopped. Hence SIGCONT. */
static struct error *take_lease(struct context *context, struct guarded_file *file)
{
	file->fd = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	file->has_lease = file->fd >= 0 && !fcntl(file->fd, F_SETSIG, SIGCONT) &&
			  !fcntl(file->fd, F_SETLEASE, F_RDLCK);
	if (file->has_lease)
		return NULL;
	/* A network file system also says EAGAIN, when its server has given it no delegation. */
	if (errno == EAGAIN && !is_on_network(file->fd))
		return error__new(
			ETXTBSY,
			"%s is open for writing, and a probe would break the new code.\nRun the command again when the file is complete.",
			file->path);
	if (!context->unguarded)
		return error__hint(
			error__errno(errno, "Failed to take a lease on %s", file->path),
			"If it were overwritten, the probes could break the new code. Probe a copy on a local file system, or add --unguarded.");
	if (file->fd < 0)
		file->fd = open(file->path, O_PATH | O_CLOEXEC);
	return NULL;
}

static struct error *guard_site(struct file_guard *guard, const struct event_site *site)
{
	const char *path = path_from_tracefs(guard->context, site->definition.path);
	struct arena *arena = guard->context->arena;
	struct guarded_file *file;
	struct stat status;

	if (!is_lasting_path(path) || stat(path, &status) || !S_ISREG(status.st_mode))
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
	struct event_sites sites = find_event_sites(context, UPROBE, events);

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
