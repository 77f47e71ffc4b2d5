/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_DOUBT_H
#define PERF_FOLLOW_DOUBT_H

#include "util/follow/function.h"

/* Why the line of the branch that has decided may not be the source's deciding test. */
struct doubt {
	const char *note;    /* NULL if there is no doubt */
	bool is_of_function; /* the test may even be another function's */
};

/* Appends @sentence to *@note, which may be NULL. */
void add_note(struct arena *arena, const char **note, const char *sentence);

/*
 * @shown is the instruction by whose line the test is named. It follows from @cause.
 * The note may lie in @scratch.
 */
struct doubt doubt_test(struct arena *scratch, struct followed_function *function,
			const struct cause *cause, u32 shown);

#endif
