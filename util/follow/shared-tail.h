/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_SHARED_TAIL_H
#define PERF_FOLLOW_SHARED_TAIL_H

#include "util/follow/locate.h"

/*
 * Compilers keep one copy of code that ends alike, under the lines of one of its sources:
 *
 *	3 if (!read_plain(data))	its call jumps to the test of line 6
 *	4	return BAD;
 *	6 if (!read_packed(data))
 *	7	return BAD;
 *
 * A test is that at @line or of @cause, and is named by the line of the instruction @shown.
 */

/* Whether the code can get there without entering the inlined function that it is said to be of. */
bool is_entered_sideways(struct followed_function *function, u32 line, u32 shown);

/* The line of the call whose result it has tested, if the test's line has another one; else 0. */
int line_of_other_call(struct followed_function *function, const struct cause *cause, u32 shown);

/* A line of the same function with the same text, and no test in the code; else 0. */
int line_of_lost_twin(struct followed_function *function, u32 shown);

/* A line whose test leads to that at @line in the code, but cannot in the source; else 0. */
int line_of_foreign_way_in(struct followed_function *function, u32 line, u32 shown);

/* How many of the spots of the instruction @call, from the outermost, are sure to have made it. */
size_t count_sure_spots_of_call(struct followed_function *function, u32 call);

#endif
