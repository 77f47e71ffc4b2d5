/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_PROCESS_H
#define PERF_TARGET_PROCESS_H

#include "util/target/locate.h"

/* The files of a running process, which need not be those that its paths lead to here or now. */

DEFINE_VEC(program_paths, struct program_path);

/* Appends each file from which it has mapped code. */
struct error *list_mapped_files(struct context *context, int pid, struct program_paths *files);

/* The one of those that @name means, a path or a name as -x takes it; for NULL, the executable. */
struct error *locate_mapped_file(struct context *context, int pid, const char *name,
				 struct program_path *result);

#endif
