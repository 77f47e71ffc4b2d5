/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SOURCE_TEXT_H
#define PERF_SOURCE_TEXT_H

#include "util/base/md5.h"
#include "util/base/strmap.h"
#include "util/target/target.h"

#define BLANKS " \t\v\f"

/* The text of a source file. Line N is lines.items[N - 1], without its line ending. */
struct source {
	const char *path; /* where it was found */
	struct strings lines;
	struct md5 md5;
	bool is_newer; /* than the target */
};

/* A file that a unit names, with the directory of compilation before it and "." and ".." gone. */
const char *source_path(struct arena *arena, Dwarf_Die *die_in_unit, const char *name);

/* The same for a path that the user gave. Leading ".." are dropped, to leave a tail. */
const char *source_path_tail(struct arena *arena, const char *path);

/*
 * Reads the file at a source_path(): under -s if that is given, else where it was compiled. A
 * debuginfod server is asked only if @is_needed.
 */
struct error *source__read(struct target *target, const char *path, bool is_needed,
			   struct source *source);

/* The files that have been read for their structure alone. */
struct sources {
	struct target *target;
	struct strmap by_path;
};

/* Those of @target, which last as long as it does. */
struct sources *target__sources(struct target *target);

/* It has no lines if the file is missing. It may have been edited: see trust.h. */
const struct source *sources__get(struct sources *sources, const char *path);

#endif
