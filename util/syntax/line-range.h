/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_LINE_RANGE_H
#define PERF_SYNTAX_LINE_RANGE_H

#include "util/syntax/spec.h"

/* What -L takes: FUNC[@SRC][:FIRST[+COUNT|-LAST]] or SRC[:FIRST[+COUNT|-LAST]] */
struct line_range {
	struct name_pattern function; /* its text is NULL for a file */
	const char *file;
	int first; /* from the function's first line, or in the file; 0 if not given */
	int last;  /* INT_MAX if not given */
};

struct error *line_range__parse(struct arena *arena, const char *text, struct line_range *range);

#endif
