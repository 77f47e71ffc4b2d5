// SPDX-License-Identifier: GPL-2.0
#include "util/kernel/tracefs.h"

#include <errno.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/private-folder.h"
#include "util/base/string.h"

static const char *find_mount(struct context *context)
{
	FILE *mounts = setmntent(arena__printf(context->arena, "%s/mounts", context->procfs), "re");
	const char *in_debugfs = NULL, *root = NULL;
	struct mntent mount;
	char strings[4096];

	while (mounts && !root && getmntent_r(mounts, &mount, strings, sizeof(strings))) {
		if (streq(mount.mnt_type, "tracefs"))
			root = arena__strdup(context->arena, mount.mnt_dir);
		else if (streq(mount.mnt_type, "debugfs"))
			in_debugfs = arena__printf(context->arena, "%s/tracing", mount.mnt_dir);
	}
	if (mounts)
		endmntent(mounts);
	return root ?: in_debugfs;
}

static struct error *explain_absence(struct context *context)
{
	struct arena *arena = context->arena;
	char *known;

	if (!error__ignore(file__read(arena,
				      arena__printf(arena, "%s/filesystems", context->procfs),
				      &known, NULL)) &&
	    !strstr(known, "\ttracefs\n"))
		return error__new(
			ENODEV,
			"This kernel has no tracefs. Boot one that was built with CONFIG_FTRACE, CONFIG_KPROBE_EVENTS and CONFIG_UPROBE_EVENTS.");
	return error__new(
		ENODEV,
		"Tracefs is not mounted. Try: mount -t tracefs tracefs /sys/kernel/tracing");
}

struct error *tracefs__root(struct context *context, const char **root)
{
	context->tracefs = context->tracefs ?: find_mount(context);
	*root = context->tracefs;
	return *root ? NULL : explain_absence(context);
}

static struct error *open_folder(struct context *context, const char *parent, const char *name,
				 bool create, const char **folder)
{
	struct statfs system;
	struct stat status;
	const char *root;

	/* A folder that stands in for tracefs has probes of its own, and so state of its own. */
	error__ignore(tracefs__root(context, &root));
	if (root && !statfs(root, &system) && system.f_type != TRACEFS_MAGIC)
		parent = root;
	*folder = arena__printf(context->arena, "%s/%s", parent, name);
	if (create && mkdir(*folder, 0700) && errno != EEXIST)
		return error__errno(errno, "Failed to create %s", *folder);
	if (lstat(*folder, &status))
		return error__errno(errno, "Failed to open %s", *folder);
	if (!S_ISDIR(status.st_mode) || !is_ours_alone(&status))
		return error__new(EPERM, "%s is not a folder that only this user can write to",
				  *folder);
	return NULL;
}

struct error *tracefs__state_folder(struct context *context, bool create, const char **folder)
{
	const char *parent = geteuid() ? secure_getenv("XDG_RUNTIME_DIR") : NULL;

	return open_folder(context, parent ?: "/run", "perf-probe", create, folder);
}

struct error *tracefs__spare_folder(struct context *context, bool create, const char **folder)
{
	return open_folder(context, "/dev/shm",
			   arena__printf(context->arena, "perf-probe-%u", geteuid()), create,
			   folder);
}
