/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_TEST_LINE_H
#define PERF_FOLLOW_TEST_LINE_H

#include "util/follow/locate.h"

/* A test is a comparison and a branch or a move, and the debug info may give each another line. */

/* The instruction by whose line @cause is named, or NO_LINE. */
u32 line_to_show(const struct invocation *call, const struct cause *cause);

/* Another line that the debug info has for that test; else 0. */
int other_line_of_test(struct followed_function *function, const struct cause *cause, u32 shown);

/* If the source shows that the line of @shown has no condition, the next that has one; else 0. */
int condition_behind_assignment(struct followed_function *function, u32 shown);

/* Whether the source shows that the statement of @shown tests nothing, or that it is of none. */
bool is_on_line_without_test(struct followed_function *function, u32 shown);

#endif
