// SPDX-License-Identifier: GPL-2.0
/*
 * A scheduler may move the store of one statement behind the first instruction of the next. In
 *
 *	p->count = 1;
 *	use(p);		<- the probe
 *
 * the memory of p->count may still hold its old value.
 */
#include "util/value/check/pending-store.h"

#include "util/value/check/pending-instructions.h"
#include "util/value/routine/spot.h"

/* A frame that is realigned has two bases, at a distance that is not known. */
static bool may_set_by_other_base(const struct arch *arch, const struct memory_access *store,
				  struct expr_chain chain)
{
	return arch->call_pushes && store->base == arch->stack_pointer && chain.offset < 0 &&
	       register_of_chain(arch, chain) == arch->frame_pointer;
}

/* Where a global is reached through a register, any store off the stack may be it. */
static bool may_set_global(const struct arch *arch, const struct memory_access *store,
			   struct expr_chain chain)
{
	return !arch->names_globals && expr_chain__is_static(chain) &&
	       store->base != arch->stack_pointer;
}

/* Without markers, a probe may lie behind the calls of later lines. A loop's step rightly does. */
static bool follows_later_call(struct frame *frame)
{
	struct routine *routine;
	const int *lines;
	u32 node, last;

	if (!frame->line || !frame->schedule->run.count || !frame->arch->effects ||
	    has_statement_markers(frame))
		return false;
	routine = frame__routine(frame, &node);
	if (!routine)
		return false;
	lines = routine__lines(routine, &frame->scope);
	last = node + frame->schedule->run.count - 1;
	if (last < routine->flow.code.count && lines[last] == frame->line)
		return false;
	while (flow__step_back_in_block(&routine->flow, &node)) {
		if (lines[node] > frame->line && routine__is_call(routine, node))
			return true;
	}
	return false;
}

/* The checks of variables see to those. */
static bool is_stack_slot(const struct arch *arch, struct expr_chain chain)
{
	return chain.loads == 1 &&
	       (chain.kind == EXPR_CFA || register_of_chain(arch, chain) == arch->stack_pointer);
}

enum absence doubt_memory(struct frame *frame, const struct expr *expr, u64 size)
{
	struct expr_chain chain = expr__chain(expr);
	const struct schedule *schedule = frame->schedule;
	const struct arch *arch = frame->arch;

	if (!chain.loads || !schedule)
		return PRESENT;
	/* One call after all of the line's code may be that of which it is an argument. */
	if (schedule->overdue_calls + schedule->outlasts_call > 1)
		return ABSENT_AHEAD_OF_CALLS;
	if (chain.loads > 1)
		size = arch->pointer_size;
	for (size_t i = 0; i < schedule->before_call; i++) {
		struct effect effect = instruction__effect(&schedule->overdue.items[i], arch);

		if (effect__stores_plainly(&effect) &&
		    (access__overlaps(&effect.access, arch, chain, size) ||
		     may_set_by_other_base(arch, &effect.access, chain) ||
		     may_set_global(arch, &effect.access, chain)))
			return ABSENT_SET_LATER;
	}
	return !is_stack_slot(arch, chain) && follows_later_call(frame) ?
		       frame__take_unchecked(frame) :
		       PRESENT;
}
