/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_SPEC_FILE_H
#define PERF_SYNTAX_SPEC_FILE_H

#include "util/base/error.h"
#include "util/base/vec.h"

struct spec_line {
	const char *text;
	size_t number;
};

DEFINE_VEC(spec_lines, struct spec_line);

/*
 * Finds the specs in a file that has one a line. A '#' that starts a word starts a comment. Blank
 * lines, CRLF and a byte order mark are fine. @text is terminated, and is cut in place.
 */
struct error *spec_file__split(struct arena *arena, const char *name, char *text, size_t size,
			       struct spec_lines *lines);

#endif
