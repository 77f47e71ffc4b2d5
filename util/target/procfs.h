/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_PROCFS_H
#define PERF_TARGET_PROCFS_H

#include "util/base/context.h"
#include "util/base/error.h"

/* Paths in and through /proc/PID. */

#define DELETED_MARK " (deleted)"

/* "/proc/PID/NAME" */
const char *process_file(struct context *context, int pid, const char *name);

/* What a symbolic link holds; NULL, with errno set, for anything else. */
const char *read_link(struct arena *arena, const char *path);

/* @path without the " (deleted)" that the kernel adds. */
const char *without_deleted_mark(struct arena *arena, const char *path);

/* A path that the kernel has @shown us, as the process with this @root would spell it. */
const char *inside_root(struct arena *arena, const char *root, const char *shown);

struct error *no_such_process(int pid);

/* Fails unless the process exists and we may look at its files. */
struct error *check_process(struct context *context, int pid);

#endif
