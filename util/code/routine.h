/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_ROUTINE_H
#define PERF_CODE_ROUTINE_H

#include "util/code/effect.h"
#include "util/code/flow.h"

/*
 * On arm64 and ppc64le the stack pointer rests between prologue and epilogue. Where the CFA is
 * given by a frame pointer, slots that count from the stack pointer get offsets from here up.
 */
#define FROM_STACK_POINTER (1LL << 40)

/* What one instruction does. */
struct routine_step {
	struct effect effect;
	bool is_in_frame; /* its access, or the address that it takes, is at @offset from the CFA */
	s64 offset;
};

/* The model of one real function. A target builds it once, in time linear in its size. */
struct routine {
	struct target *target;
	Dwarf_Die subprogram;
	struct flow flow;
	struct routine_step *steps; /* one for each node */
	s64 lowest_exposed;	    /* no pointer reaches a stack slot below: see exposure.h */
	s64 lowest_vague;	    /* the same for addresses that are not constant */

	struct exposure *exposure; /* private to exposure.c */
	struct holdings *holdings; /* private to holding.c */
	struct holder_set *live;   /* private to uses.c: for each node, those that are still read */
	u8 *address_uses;	   /* the same: of the address in the frame that it takes */
	const void *lines_scope;   /* private to routine.c */
	int *lines;
};

/* For routine__get(). Leaves no steps if it fails. */
void routine__build(struct routine *routine, struct arena *arena);

/*
 * For each node, its line in @scope, the function or a copy inlined into it: 0 for none, or
 * OUTSIDE_SCOPE. It holds until another scope is asked for.
 */
const int *routine__lines(struct routine *routine, Dwarf_Die *scope);
#define OUTSIDE_SCOPE (-1)

/* Whether the code computes an address in those bytes of its frame, as no spill needs. */
bool routine__addresses(const struct routine *routine, s64 offset, u64 size);

static inline bool routine__is_call(const struct routine *routine, u32 node)
{
	return node < routine->flow.code.count &&
	       routine->flow.code.items[node].kind == INSTRUCTION_CALL;
}

/* A call, or a store through a pointer. */
static inline bool routine__may_store_unseen(const struct routine *routine, u32 node)
{
	const struct routine_step *step = &routine->steps[node];

	return routine__is_call(routine, node) ||
	       (step->effect.access.is_store && !step->is_in_frame);
}

/* How many bytes one of the step's copies takes up in memory. */
static inline unsigned int routine_step__stride(const struct routine_step *step)
{
	return step->effect.access.size / (step->effect.copies[1].size ? 2 : 1);
}

static inline bool routine_step__stores_to(const struct routine_step *step, s64 offset)
{
	return step->is_in_frame && step->effect.access.is_store &&
	       (u64)offset - step->offset < step->effect.access.size;
}

#endif
