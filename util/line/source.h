/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LINE_SOURCE_H
#define PERF_LINE_SOURCE_H

#include "util/target.h"

/* The text of a source file. Line N is lines.items[N - 1], without its line ending. */
struct source {
	const char *path; /* where it was found */
	struct strings lines;
};

/* A file that a unit names, with the directory of compilation before it and "." and ".." gone. */
const char *source_path(struct arena *arena, Dwarf_Die *die_in_unit, const char *name);

/* The same for a path that the user gave. Leading ".." are dropped, to leave a tail. */
const char *source_path_tail(struct arena *arena, const char *path);

/*
 * Reads the file at a source_path(): under @root (-s) if that is not NULL, else where it was.
 * Only one that @is_needed is sought on a debuginfod server.
 */
struct error *source__read(struct target *target, const char *root, const char *path,
			   bool is_needed, struct source *source);

/* The last line of the function that starts at line @first and has code up to @last_code. */
int source__function_end(const struct source *source, int first, int last_code);

/* Whether the glob @pattern matches all of @line, white space in either aside. */
bool lazy_matches(const char *pattern, const char *line);

#endif
