// SPDX-License-Identifier: GPL-2.0
/* Mostly members of a struct that the compiler has taken apart, and whose debug info lags. */
#include <limits.h>
#include <sys/param.h>

#include "util/value/check/claim.h"

/* How many bytes of a struct are searched for a member's twin. */
#define MAX_TAKEN_APART 128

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

/* Whether the variable has had another spot, and no instruction has brought it to this one. */
static bool has_moved_by_itself(const struct claim *claim)
{
	u32 node = claim->node;

	while (node && spot__equal(claim->spot, claim__spot_before(claim, node - 1)))
		node--;
	if (!node || spot__is_written(claim->spot, claim->routine, node - 1))
		return false;
	while (node--) {
		struct spot earlier = claim__spot_before(claim, node);

		if (earlier.kind)
			return !spot__equal(earlier, claim->spot);
	}
	return false;
}

/* Two numbers often share a register, so only one that is derived from it or has joined is in
 * doubt. */
static bool may_have_false_twin(struct claim *claim)
{
	if (claim__is_aggregate(claim))
		return true;
	return !claim->frame->has_markers &&
	       (claim->spot.kind == SPOT_SLOT || claim->piece->location.expr->kind == EXPR_BITS ||
		(claim__model(claim) && claim__follows_loop(claim) && has_moved_by_itself(claim)));
}

/*
 * That the code reads a place shows nothing if another member or variable has that value:
 *
 *	s.end = s.start;
 *	s.start = 0;
 *	use(s.end);	   <- the probe: both are said to be in the register of s.end
 */
enum verdict has_spot_to_itself(struct claim *claim)
{
	u64 size = claim->bits.size;
	struct contents here;
	int holder;

	if (!is_on_line_of_c(claim) || !claim->piece->is_tracked || !spot__is_holder(claim->spot) ||
	    !may_have_false_twin(claim))
		return VERDICT_HOLDS;
	for (u64 start = 0; size && size == claim->piece->size &&
			    start < MIN(type__size(&claim->type), MAX_TAKEN_APART) * 8;
	     start += size) {
		if (start != claim->bits.start &&
		    spot__equal(claim->spot, spot_in(*claim->frame, claim->variable,
						     (struct bit_range){ start, size })))
			return unless_assigned(claim, 0, INT_MAX);
	}
	holder = claim__model(claim) ? spot__holder(claim->spot, claim->routine) : NO_HOLDER;
	if (holder == NO_HOLDER)
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &here);
	return is_anothers(claim->frame, claim->variable, claim->routine, &here, here.of[holder]) ?
		       unless_assigned(claim, 0, INT_MAX) :
		       VERDICT_HOLDS;
}

/* A mere copy is no assignment to it. */
static bool computes_with(const struct claim *claim, u32 node, struct content value)
{
	const struct routine_step *step = &claim->routine->steps[node];
	int slot = step->is_in_frame && !step->effect.access.is_store ?
			   routine__slot(claim->routine, step->offset) :
			   NO_HOLDER;
	struct contents contents;

	if (step->effect.copies[0].size * 8ULL >= MAX(claim->bits.size, 8ULL))
		return false;
	routine__contents(claim->routine, node, &contents);
	for (u64 rest = step->effect.needed; rest; rest &= rest - 1) {
		if (content__equal(contents.of[__builtin_ctzll(rest)], value))
			return true;
	}
	return slot != NO_HOLDER && content__equal(contents.of[slot], value);
}

/*
 * Nor does it show anything if the code that reads it is that of an earlier line:
 *
 *	s.n -= 5;   sunk to the next use
 *	other();    <- the probe: s is said to be where it was passed
 */
enum verdict has_no_sunk_assignment(struct claim *claim)
{
	bool is_at_risk = claim->piece->is_inferred ||
			  (claim__is_aggregate(claim) &&
			   dwarf_tag(claim->variable) == DW_TAG_formal_parameter);
	const struct flow *flow;
	struct contents here;
	const int *lines;
	bool *is_reached;
	ARENA(scratch);
	int holder;

	if (!is_on_line_of_c(claim) || !is_at_risk || !claim__model(claim) ||
	    claim__handout(claim) == HANDOUT_SURE)
		return VERDICT_HOLDS;
	holder = spot__holder(claim->spot, claim->routine);
	if (holder == NO_HOLDER)
		return VERDICT_HOLDS;
	flow = &claim->routine->flow;
	lines = claim__lines(claim);
	is_reached = arena__alloc(&scratch, flow->node_count, sizeof(*is_reached));
	flow__reach(flow, claim->node, is_reached);
	routine__contents(claim->routine, claim->node, &here);
	for (u32 node = claim->node; node < flow->code.count; node++) {
		if (is_reached[node] && lines[node] > 0 && lines[node] < claim->frame->line &&
		    computes_with(claim, node, here.of[holder]) &&
		    unless_assigned(claim, lines[node], lines[node]))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}
