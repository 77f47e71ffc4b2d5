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
 */
struct dropped_test {
	bool is_suspected;
	int line;	      /* or 0 */
	const char *function; /* of that line, if it is a caller */
};

/* Behind the test of @cause, which is named by the line of @shown. */
struct dropped_test find_dropped_test(struct followed_function *function, const struct cause *cause,
				      u32 shown);

#endif
