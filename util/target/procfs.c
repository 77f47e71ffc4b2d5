// SPDX-License-Identifier: GPL-2.0
#include "util/target/procfs.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "util/base/string.h"

const char *process_file(struct context *context, int pid, const char *name)
{
	return arena__printf(context->arena, "%s/%d/%s", context->procfs, pid, name);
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
