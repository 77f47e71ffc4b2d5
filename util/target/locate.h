/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_LOCATE_H
#define PERF_TARGET_LOCATE_H

#include "util/base/context.h"
#include "util/base/error.h"

/* From what -x names to a file. */

struct program_path {
	const char *path; /* absolute, and leads the kernel to the file from here */

	/* If only a process can reach the file: that one's root, and its own name for the file. */
	const char *root;
	const char *inner_path;
};

/* @path may lead through /proc/PID/root, /proc/PID/exe and the like. */
struct error *locate_path(struct context *context, const char *path, struct program_path *result);

/*
 * A path, or else a program on the PATH, or else a library that the loader knows; all as the
 * process @pid sees them, unless that is 0.
 */
struct error *locate_program(struct context *context, int pid, const char *name,
			     struct program_path *result);

/* Whether "ssl", "libssl" or "libssl.so.3" is @name, for a file such as "libssl.so.3.0.1". */
bool names_library(const char *name, const char *file_name);

#endif
