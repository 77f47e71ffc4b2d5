/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_MENTION_H
#define PERF_CODE_MENTION_H

#include "util/code/instruction.h"

/* All that leads to one piece of code in a program, found by reading the whole file. */
struct mentions {
	struct instructions branches; /* the direct calls and jumps */
	bool has_others; /* its address may be taken, stored or exported; true when in doubt */
};

/* Of the addresses from @first to @last, which are a function's one or two entries. */
void find_mentions(struct arena *arena, struct target *target, struct site first, struct site last,
		   struct mentions *mentions);

#endif
