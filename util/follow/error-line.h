/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_ERROR_LINE_H
#define PERF_FOLLOW_ERROR_LINE_H

#include "util/follow/locate.h"

/*
 * An error that the source returns in one place only says which test has failed, whatever branch
 * the compiler has left:
 *
 *	3 error = start(size);	inlined, and its test for a size of 0 jumps to line 7
 *	4 if (error)
 *	5	return error;
 *	6 if (size < 3)
 *	7	return -EMSGSIZE;
 */

/* That return, unless the test that is named by @shown leads to it. Else the spot has no line. */
struct source_spot find_foreign_error(struct followed_function *function, const struct cause *cause,
				      u32 shown);

#endif
