// SPDX-License-Identifier: GPL-2.0
#include "util/base/private-folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"

bool is_ours_alone(const struct stat *status)
{
	return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Under sudo $HOME may be another user's, who could not remove what root leaves there. */
static void make_folders(struct arena *arena, const char *path)
{
	char *prefix = arena__strdup(arena, path);
	bool is_parent_ours = false;

	for (size_t end = 1; path[end - 1]; end++) {
		struct stat status;

		if (path[end] && path[end] != '/')
			continue;
		prefix[end] = '\0';
		if (is_parent_ours)
			mkdir(prefix, 0700);
		if (stat(prefix, &status))
			return;
		is_parent_ours = status.st_uid == geteuid() || (status.st_mode & S_ISVTX);
		prefix[end] = path[end];
	}
}

const char *private_folder__path(struct arena *arena, const char *variable, const char *in_home)
{
	const char *parent = secure_getenv(variable), *home = secure_getenv("HOME");

	if (parent && *parent == '/')
		return arena__printf(arena, "%s/perf-probe", parent);
	return home && *home == '/' ? arena__printf(arena, "%s/%s/perf-probe", home, in_home) :
				      NULL;
}

int private_folder__open(const char *path, bool create)
{
	struct stat status;
	ARENA(scratch);
	int folder;

	if (!path)
		return -1;
	if (create && !file__exists(path))
		make_folders(&scratch, path);
	folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0 || (!fstat(folder, &status) && is_ours_alone(&status)))
		return folder;
	pr_debug("Not using %s: another user can write to it.\n", path);
	close(folder);
	return -1;
}
