/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_GUARDS_H
#define PERF_FOLLOW_GUARDS_H

#include "util/source/tokens.h"

/* What the @tokens of a function say of its "if" statements. */

/* The lines of all conditions in the unbroken row of them that has line @number and one body. */
struct line_numbers find_like_guards(struct arena *arena, const struct tokens *tokens, int number);

/*
 * Whether the lines from @first to @last call @callee, or have a name that is anywhere set from it.
 * NULL stands for any function.
 */
bool may_name_a_result(const struct tokens *tokens, int first, int last, const char *callee);

/* As in "if (error < 0)" and "if (!item)". */
bool only_tests_for_failure(const struct tokens *tokens, int number);

#endif
