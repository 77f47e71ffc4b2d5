/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_MERGER_H
#define PERF_FOLLOW_MERGER_H

#include "util/follow/locate.h"

/*
 * Compilers join tests that end alike into one condition, and then branch on each part of it under
 * the line of only one:
 *
 *	7 if (a || b)		three branches have line 7
 *	8	return 0;
 *	9 if (c)		and none has line 9
 *	10	return 0;
 */
struct merger {
	bool is_suspected;
	int line;		/* that has lost a test, if the source tells */
	const char *callee;	/* inlined on the line, if the test may be that one's */
	bool may_test_a_result; /* of a call, whose failure may then be the cause */
	int earlier_line;	/* a second one that has lost a test, or 0 */
};

/* Whether the line of the instruction @shown has tests that are not its own. */
struct merger find_merger(struct followed_function *function, const struct cause *cause, u32 shown);

/* In a line of source, which may be NULL. A switch has INT_MAX. */
int count_conditions(const char *text);

/* False without the source. */
static inline bool has_no_condition(const struct located_line *located)
{
	return innermost(located)->text && !count_conditions(innermost(located)->text);
}

#endif
