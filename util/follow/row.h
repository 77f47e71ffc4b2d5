/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_ROW_H
#define PERF_FOLLOW_ROW_H

#include "util/follow/locate.h"

/*
 * A row of tests that end alike is one condition to a compiler, which it may take apart in another
 * way than the source does:
 *
 *	7 if (flags & 4)
 *	8	return -EINVAL;
 *	9 if (flags & 16)	test $20, under line 9 with gcc and line 7 with clang
 *	10	return -EINVAL;
 */
struct row_signs {
	bool may_be_mixed; /* the test may be another line's, or that too. It errs towards yes */
	u32 suspects;	   /* those lines, by row_bit() */
	int neighbour;	   /* the line of a test with which it may have changed places, or 0 */
	bool spans_a_call; /* one bound of a range may be an inlined callee's, and one its caller's
			    */
};

/* In lines, to either side. */
#define ROW_REACH 16

static inline u32 row_bit(int distance)
{
	return 1U << (ROW_REACH + distance);
}

/* Of the @test of @comparison, which is put down to the line of @shown. It needs no source. */
struct row_signs read_row(struct followed_function *function, u32 test, u32 comparison, u32 shown);

#endif
