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

/*
 * Whether the @test of @comparison, which is put down to the line of @shown, may stand for another
 * line's too. It goes by the code and the debug info alone, and errs towards yes.
 */
bool may_stand_for_row(struct followed_function *function, u32 test, u32 comparison, u32 shown);

#endif
