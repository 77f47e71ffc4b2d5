/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_PROCESS_H
#define PERF_TARGET_PROCESS_H

#include "util/target/locate.h"

/* The files of a running process, which need not be those that its paths lead to here or now. */

DEFINE_VEC(program_paths, struct program_path);

/* "/proc/PID/NAME" */
const char *process_file(struct context *context, int pid, const char *name);

/* Fails unless the process exists and we may look at its files. */
struct error *check_process(struct context *context, int pid);

/* Appends each file from which it has mapped code. */
struct error *list_mapped_files(struct context *context, int pid, struct program_paths *files);

/* The one of those that @name means, a path or a name as -x takes it; for NULL, the executable. */
struct error *locate_mapped_file(struct context *context, int pid, const char *name,
				 struct program_path *result);

/* What a symbolic link holds; NULL, with errno set, for anything else. */
const char *read_link(struct arena *arena, const char *path);

/* A path that the kernel has @shown us, as the process with this @root would spell it. */
const char *inside_root(struct arena *arena, const char *root, const char *shown);

/* @path without the " (deleted)" that the kernel adds. */
const char *without_deleted_mark(struct arena *arena, const char *path);

#endif
