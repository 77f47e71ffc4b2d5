// SPDX-License-Identifier: GPL-2.0
#include "util/trace/readers.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/kernel/socket-peer.h"
#include "util/stream/snapshot.h"

/* Each costs every hit a comparison. */
#define MAX_READERS 32

/* An open pipe, socket or pseudo-terminal. */
struct channel_end {
	int pid, fd;
	const char *name; /* as its link has it: "pipe:[812]", "/dev/pts/3" */
	bool can_read, can_write;
};

struct reader_search {
	struct context *context;
	struct arena *arena;
	VEC(struct channel_end) ends; /* of all processes */
	struct output_readers *readers;
};

static bool is_terminal(const char *name)
{
	return starts_with(name, "/dev/pts/") && !ends_with(name, "/ptmx");
}

static bool is_master(const char *name)
{
	return starts_with(name, "/dev/") && ends_with(name, "/ptmx");
}

/* The link's own mode tells how the file was opened. Nothing here touches the file. */
static void add_ends(struct reader_search *search, int pid)
{
	DIR *folder =
		opendir(arena__printf(search->arena, "%s/%d/fd", search->context->procfs, pid));
	const struct dirent *entry;

	while (folder && (entry = readdir(folder))) {
		char name[64] = "";
		struct stat link;
		u64 fd;

		if (!parse_u64(entry->d_name, 10, &fd) ||
		    readlinkat(dirfd(folder), entry->d_name, name, sizeof(name) - 1) < 0 ||
		    !(starts_with(name, "pipe:") || starts_with(name, "socket:") ||
		      is_terminal(name) || is_master(name)) ||
		    fstatat(dirfd(folder), entry->d_name, &link, AT_SYMLINK_NOFOLLOW))
			continue;
		vec__push(search->arena, &search->ends,
			  (struct channel_end){ pid, (int)fd, arena__strdup(search->arena, name),
						link.st_mode & S_IRUSR, link.st_mode & S_IWUSR });
	}
	if (folder)
		closedir(folder);
}

static void add_ends_of_others(struct reader_search *search)
{
	struct task_ids processes = {};

	list_tasks(search->context, search->arena, 0, &processes);
	vec_for_each(pid, &processes) {
		if (*pid != getpid())
			add_ends(search, *pid);
	}
}

static const char *path_of(const struct reader_search *search, int pid, const char *file)
{
	return arena__printf(search->arena, "%s/%d/%s", search->context->procfs, pid, file);
}

static const char *read_text(const struct reader_search *search, int pid, const char *file)
{
	char *text;

	return error__ignore(file__read(search->arena, path_of(search, pid, file), &text, NULL)) ?
		       "" :
		       text;
}

/* Each container numbers its terminals from 0, in a file system of its own. */
static bool is_master_of(const struct reader_search *search, const struct channel_end *master,
			 const struct channel_end *terminal)
{
	struct arena *arena = search->arena;
	struct stat ours, theirs;
	const char *folder;

	if (!strstr(read_text(search, master->pid, arena__printf(arena, "fdinfo/%d", master->fd)),
		    arena__printf(arena, "tty-index:\t%s\n", path_basename(terminal->name))))
		return false;
	folder = streq(master->name, "/dev/ptmx") ? "root/dev/pts" :
						    arena__printf(arena, "fd/%d", master->fd);
	return !stat(path_of(search, terminal->pid, arena__printf(arena, "fd/%d", terminal->fd)),
		     &ours) &&
	       !stat(path_of(search, master->pid, folder), &theirs) && ours.st_dev == theirs.st_dev;
}

/* The name of the end from which what is written to @name is read; NULL for a terminal. */
static const char *far_end_of(struct arena *arena, const char *name)
{
	const char *inode = skip_prefix(name, "socket:[");

	if (inode)
		return arena__printf(arena, "socket:[%u]",
				     unix_socket_peer(strtoul(inode, NULL, 10)));
	return is_terminal(name) ? NULL : name;
}

/*
 * A process that only happens to read us, such as a test's driver, may also write to what is
 * traced. So only its own output counts, the terminals that tmux draws on, and the pipes of tee.
 */
static bool passes_output_on(const struct channel_end *end, const char *command,
			     bool has_read_terminal)
{
	if (!end->can_write || is_master(end->name))
		return false;
	return end->fd == STDOUT_FILENO || (has_read_terminal && is_terminal(end->name)) ||
	       (end->fd > STDERR_FILENO && streq(command, "tee"));
}

static void follow(struct reader_search *search, const struct channel_end *written);

static void add_reader(struct reader_search *search, int pid, bool has_read_terminal)
{
	const char *line = read_text(search, pid, "comm");
	struct arena *arena = search->context->arena;
	const char *command = arena__strndup(arena, line, strcspn(line, "\n"));

	vec__push(arena, search->readers, (struct output_reader){ pid, command });
	vec_for_each(end, &search->ends) {
		if (end->pid == pid && passes_output_on(end, command, has_read_terminal))
			follow(search, end);
	}
}

/* systemd holds on to the sockets of its journal, and reads none of them. */
static void follow(struct reader_search *search, const struct channel_end *written)
{
	const char *far_end = far_end_of(search->arena, written->name);

	vec_for_each(end, &search->ends) {
		if (!end->can_read || end->pid == getpid() ||
		    search->readers->count == MAX_READERS ||
		    (end->pid == 1 && starts_with(end->name, "socket:")) ||
		    output_readers__contain(search->readers, end->pid))
			continue;
		if (far_end ? streq(end->name, far_end) :
			      is_master(end->name) && is_master_of(search, end, written))
			add_reader(search, end->pid, !far_end);
	}
}

void find_output_readers(struct context *context, struct output_readers *readers)
{
	ARENA(scratch);
	struct reader_search search = { context, &scratch, .readers = readers };
	struct channel_end output = {};

	add_ends(&search, getpid());
	vec_for_each(end, &search.ends) {
		if (end->fd == STDOUT_FILENO)
			output = *end;
	}
	if (!output.name)
		return;
	add_ends_of_others(&search);
	follow(&search, &output);
}

bool output_readers__contain(const struct output_readers *readers, int pid)
{
	vec_for_each(reader, readers) {
		if (reader->pid == pid)
			return true;
	}
	return false;
}

void output_readers__note(const struct output_readers *readers, struct context *context)
{
	struct strings names = {};

	vec_for_each(reader, readers)
		vec__push(context->arena, &names,
			  arena__printf(context->arena, "%s %d", reader->name, reader->pid));
	if (names.count)
		context__add_note(
			context, "",
			"Left out, since this output passes through %s: %s. To trace %s, write to a file.",
			names.count == 1 ? "it" : "them",
			strings__join(context->arena, &names, ", "),
			names.count == 1 ? "it" : "them");
}
