/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_DROPPED_H
#define PERF_FOLLOW_DROPPED_H

#include "util/follow/locate.h"

/*
 * A compiler drops a test on a way on which an earlier one has told its outcome:
 *
 *	1 while (*at == ' ')	a byte that is neither a blank nor 0 jumps from here to line 4
 *	2	at++;
 *	3 if (*at)
 *	4	goto refuse;
 *
 * Returns the line of a test that may have been dropped behind that of @cause, or 0.
 */
int find_dropped_test(struct followed_function *function, const struct cause *cause, u32 shown);

#endif
