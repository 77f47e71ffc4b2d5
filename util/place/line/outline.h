/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_OUTLINE_H
#define PERF_PLACE_LINE_OUTLINE_H

#include "util/place/line/body.h"
#include "util/source/text.h"

/* Which lines must run together with a given line, going by indentation. Used only for warnings. */
struct outline {
	int previous; /* by gcc's markers, the statement before it, unless that lies deeper; or 0 */
	int next;     /* by those, the statement after it; or 0 */
	int leading;  /* by those, a statement after which it must run; or 0 */
	int last_dependent; /* no line after it and up to here can run unless it has */
	bool is_nested;	    /* in @previous */
	bool is_in_loop;
	bool is_from_source; /* else it is from the columns of gcc's markers, and less sure */
};

/* @sources may be NULL. */
struct outline outline_of(struct sources *sources, struct body *body,
			  const struct function_copy *copy, struct source_line line);

#endif
