/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SOURCE_STATEMENTS_H
#define PERF_SOURCE_STATEMENTS_H

#include "util/source/tokens.h"

struct line_edge {
	int from;
	int to;
	int skipped; /* the line that a shortcut goes around, or 0 */
};

DEFINE_VEC(line_edges, struct line_edge);

/* The order in which the lines of a C or C++ function can run, going by its text alone. */
struct statements {
	int first; /* the line that declares the function, which stands for its entry */
	int exit;  /* the line after its last, which stands for its return */

	struct line_edges edges; /* from a line to itself only if a whole loop lies on it */

	/* Ways that the text does not show, but that a macro or the compiler may take. */
	struct line_edges shortcuts;

	/* For each line from @first on, the line at which its statement starts, or 0. */
	int *starts;

	/* The words that run exactly once in each pass through their line, as a call may. */
	struct tokens run_once;

	struct tokens steps; /* where the third clause of each "for" starts */
};

/* False if the text is not understood. @name is the function's, to find where it calls itself. */
bool statements__parse(struct statements *statements, struct arena *arena,
		       const struct tokens *tokens, int first, const char *name);

/* Whether a way leads from line @from to line @to, and not over @barred, which may be 0. */
bool statements__reaches(const struct statements *statements, int from, int to, int barred);

/* Whether the statement at line @number has several ways out. */
bool statements__forks(const struct statements *statements, int number);

static inline int statements__start_of(const struct statements *statements, int line)
{
	return statements->first <= line && line < statements->exit ?
		       statements->starts[line - statements->first] :
		       0;
}

#endif
