// SPDX-License-Identifier: GPL-2.0
/* Spots that have the value of another turn of a loop. */
#include <limits.h>

#include "util/value/check/claim.h"

/* Whether a copy of @holder comes from @before to the loop at @head, which changes that copy. */
static bool seeds_register(struct routine *routine, u32 before, u32 head, int holder)
{
	struct contents entering, turning;

	routine__contents(routine, before, &entering);
	routine__run(routine, before, &entering);
	routine__contents(routine, head, &turning);
	for (int number = 0; number < REGISTER_COUNT; number++) {
		if (content__equal(entering.of[number], entering.of[holder]) &&
		    turning.of[number].origin == ORIGIN_JOINED && turning.of[number].node == head &&
		    routine__reads(routine, head, number))
			return true;
	}
	return false;
}

static bool is_written_in(const struct claim *claim, const struct flow_indexes *loop)
{
	vec_for_each(node, loop) {
		if (spot__is_written(claim->spot, claim->routine, *node))
			return true;
	}
	return false;
}

/*
 * A member that a loop changes may stay named where it was before the loop:
 *
 *	while (more())	   loads s.n into a register
 *		s.n *= 3;  <- the probe: s.n is said to be in its slot
 */
enum verdict is_not_carried_elsewhere(struct claim *claim)
{
	const struct flow *flow;
	ARENA(scratch);
	int holder;

	if (!is_on_line_of_c(claim) || !claim__is_aggregate(claim) ||
	    !spot__is_holder(claim->spot) || claim->frame->has_markers || !claim__model(claim))
		return VERDICT_HOLDS;
	holder = spot__holder(claim->spot, claim->routine);
	if (holder == NO_HOLDER)
		return VERDICT_HOLDS;
	flow = &claim->routine->flow;
	flow_for_each_loop(loop, flow, &scratch) {
		u32 head = loop.edge->head;

		if (head == flow->code.count || !loop.has[claim->node] ||
		    is_written_in(claim, &loop.members))
			continue;
		vec_for_each(before, &flow->nodes[head].predecessors) {
			if (*before < flow->code.count && !loop.has[*before] &&
			    seeds_register(claim->routine, *before, head, holder))
				return unless_assigned(claim, 0, INT_MAX);
		}
	}
	return VERDICT_HOLDS;
}

static bool line_has_code(const struct claim *claim)
{
	const int *lines = claim__lines(claim);

	for (u32 node = 0; node < claim->routine->flow.code.count; node++) {
		if (lines[node] == claim->frame->line)
			return true;
	}
	return false;
}

/*
 * A variable that a loop carries may be named with its next value as soon as that is made:
 *
 *	next = step(n);
 *	use(n);
 *	n = next;	<- the probe, with no code: n is said to be next already
 */
enum verdict is_of_this_turn(struct claim *claim)
{
	struct content value;
	ARENA(scratch);

	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    !is_on_line_of_c(claim) || !claim->frame->has_markers || !claim__model(claim) ||
	    line_has_code(claim))
		return VERDICT_HOLDS;
	value = claim__content(claim);
	flow_for_each_loop(loop, &claim->routine->flow, &scratch) {
		if (loop.has[claim->node] && value.origin == ORIGIN_MADE && loop.has[value.node] &&
		    routine__reads(claim->routine, loop.edge->head, (int)claim->spot.number))
			return unless_assigned(claim, claim->frame->line, claim->frame->line);
	}
	return VERDICT_HOLDS;
}

/* Whether a turn of @loop does not read @stepped, and reads @old for more than the step. */
static bool tests_old_value(const struct claim *claim, const struct loop *loop, struct content old,
			    struct content stepped)
{
	bool is_old_read = false;

	vec_for_each(node, &loop->members) {
		if (routine__step_reads(claim->routine, *node, stepped))
			return false;
		is_old_read |=
			*node != stepped.node && routine__step_reads(claim->routine, *node, old);
	}
	return is_old_read;
}

/*
 * Without markers, a step may move above the loop's test, and the code takes it back afterwards:
 *
 *	while (bytes[i])
 *		i++;
 *	use(i);	   <- the probe: i is said to be in the register that has one more
 */
enum verdict is_not_stepped_ahead(struct claim *claim)
{
	const struct effect *step;
	struct content stepped, old;
	struct contents contents;
	const struct flow *flow;
	const int *lines;
	ARENA(scratch);

	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    !is_on_line_of_c(claim) || claim->frame->has_markers || !claim__model(claim))
		return VERDICT_HOLDS;
	stepped = claim__content(claim);
	step = &claim->routine->steps[stepped.node].effect;
	if (stepped.origin != ORIGIN_MADE || step->access.size ||
	    __builtin_popcountll(step->needed) != 1)
		return VERDICT_HOLDS;
	routine__contents(claim->routine, stepped.node, &contents);
	old = contents.of[__builtin_ctzll(step->needed)];
	flow = &claim->routine->flow;
	lines = claim__lines(claim);
	flow_for_each_loop(loop, flow, &scratch) {
		u32 test = loop.edge->from;

		if (old.origin == ORIGIN_JOINED && old.node == loop.edge->head &&
		    loop.has[stepped.node] && !loop.has[claim->node] && test < flow->code.count &&
		    flow->code.items[test].is_conditional && lines[test] != lines[stepped.node] &&
		    tests_old_value(claim, &loop, old, stepped))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}
