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
 * Appends those from outside @function that lie within @distance bytes of it, by searching the
 * bytes, which is far quicker than decoding them. Returns whether there can be no others.
 */
bool find_direct_calls(struct arena *arena, struct target *target, const struct symbol *function,
		       u64 distance, struct direct_calls *calls);

#endif
