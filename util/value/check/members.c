// SPDX-License-Identifier: GPL-2.0
/* Mostly members of a struct that the compiler has taken apart, and whose debug info lags. */
#include <limits.h>
#include <sys/param.h>

#include "util/value/check/claim.h"

/* How many bytes of a struct are searched for a member's twin. */
#define MAX_TAKEN_APART 128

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

static bool is_mere_copy(const struct claim *claim, u32 node)
{
	return claim->routine->steps[node].effect.copies[0].size * 8ULL >=
	       MAX(claim->bits.size, 8ULL);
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
	struct content value;
	const int *lines;
	bool *is_reached;
	ARENA(scratch);

	if (!is_on_line_of_c(claim) || !is_at_risk || !claim__model(claim) ||
	    claim__handout(claim) == HANDOUT_SURE ||
	    spot__holder(claim->spot, claim->routine) == NO_HOLDER)
		return VERDICT_HOLDS;
	flow = &claim->routine->flow;
	lines = claim__lines(claim);
	is_reached = arena__alloc(&scratch, flow->node_count, sizeof(*is_reached));
	flow__reach(flow, claim->node, is_reached);
	value = claim__content(claim);
	for (u32 node = claim->node; node < flow->code.count; node++) {
		if (is_reached[node] && lines[node] > 0 && lines[node] < claim->frame->line &&
		    !is_mere_copy(claim, node) &&
		    routine__step_reads(claim->routine, node, value) &&
		    unless_assigned(claim, lines[node], lines[node]))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/*
 * A struct that is partly taken apart has no slot in the debug info. A pointer may still be said to
 * lead there, although the code stores only the members that some callee reads. And clang may give
 * the address of a pointer's spill slot for its value.
 */
enum verdict points_at_a_variable(struct claim *claim)
{
	struct piece target = { { LOCATION_MEMORY, claim->piece->location.expr } };
	struct stack_homes homes = {}, fitting = {};
	struct frame *frame = claim->frame;
	struct type pointee, type;
	ARENA(scratch);
	s64 offset;

	if (claim->piece->location.kind != LOCATION_VALUE || !type__is_address(&claim->type) ||
	    !type__inner(&claim->type, &pointee) || !piece__frame_offset(&target, frame, &offset) ||
	    (u64)offset < FROM_STACK_POINTER)
		return VERDICT_HOLDS;
	find_stack_homes(&scratch, frame, &homes);
	vec_for_each(home, &homes) {
		if (type__of(&home->variable, &type) &&
		    (!type__is_address(&type) || type__is_address(&pointee)))
			vec__push(&scratch, &fitting, *home);
	}
	/* It may also point just behind an array. */
	return stack_homes__cover(&fitting, frame->pc.value, offset) ||
			       (type__class(&pointee) != TYPE_RECORD &&
				stack_homes__cover(&fitting, frame->pc.value, offset - 1)) ?
		       VERDICT_HOLDS :
		       VERDICT_UNCHECKED;
}
