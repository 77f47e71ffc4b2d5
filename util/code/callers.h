/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_CALLERS_H
#define PERF_CODE_CALLERS_H

#include "util/code/instruction.h"

/* A direct call of a function, or a jump to it. */
struct direct_call {
	struct site site; /* of the instruction, or somewhere in it */
	struct site next; /* where it returns to; no section for a jump */
};

DEFINE_VEC(direct_calls, struct direct_call);

/*
 * Appends those from outside @function that lie within @distance bytes of it, without decoding
 * each caller. Returns whether there can be no others.
 */
bool find_direct_calls(struct arena *arena, struct target *target, const struct symbol *function,
		       u64 distance, struct direct_calls *calls);

/* All that leads to one piece of code in a program, found by reading the whole file. */
struct mentions {
	struct instructions branches; /* the direct calls and jumps */
	bool has_others; /* its address may be taken, stored or exported; true when in doubt */
};

/* Of the addresses from @first to @last, which are a function's one or two entries. */
void find_mentions(struct arena *arena, struct target *target, struct site first, struct site last,
		   struct mentions *mentions);

#endif
