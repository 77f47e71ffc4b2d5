// SPDX-License-Identifier: GPL-2.0
#include "util/target/procfs.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/base/string.h"

/* Once the main thread has ended, only the others show the files of a process. */
static const char *process_folder(struct context *context, int pid)
{
	struct arena *arena = context->arena;
	const char *folder = arena__printf(arena, "%s/%d", context->procfs, pid);
	glob_t roots = {};

	if (access(arena__printf(arena, "%s/root/", folder), F_OK) && errno == ENOENT &&
	    !glob(arena__printf(arena, "%s/task/*/root/.", folder), 0, NULL, &roots))
		folder = arena__printf(
			arena, "%s/%ld", context->procfs,
			strtol(roots.gl_pathv[0] + strlen(folder) + strlen("/task/"), NULL, 10));
	globfree(&roots);
	return folder;
}

const char *process_file(struct context *context, int pid, const char *name)
{
	return arena__printf(context->arena, "%s/%s", process_folder(context, pid), name);
}

const char *read_link(struct arena *arena, const char *path)
{
	char text[PATH_MAX];
	ssize_t length = readlink(path, text, sizeof(text));

	return length < 0 ? NULL : arena__strndup(arena, text, length);
}

const char *without_deleted_mark(struct arena *arena, const char *path)
{
	return ends_with(path, DELETED_MARK) ?
		       arena__strndup(arena, path, strlen(path) - strlen(DELETED_MARK)) :
		       path;
}

const char *inside_root(struct arena *arena, const char *root, const char *shown)
{
	const char *rest = skip_prefix(shown, read_link(arena, root) ?: "");

	return rest && *rest == '/' ? rest : shown;
}

struct error *no_such_process(int pid)
{
	return error__new(ESRCH, "There is no process %d. pgrep NAME finds the ID of one.", pid);
}

struct error *check_process(struct context *context, int pid)
{
	if (!access(process_file(context, pid, "root/"), F_OK))
		return NULL;
	if (errno == ENOENT || errno == ESRCH)
		return no_such_process(pid);
	return error__hint(error__errno(errno, "Failed to look at process %d", pid),
			   "Try again as root.");
}
