// SPDX-License-Identifier: GPL-2.0
/* Constants that stay named after an assignment. The code cannot refute a constant. */
#include <limits.h>

#include "util/dwarf/die.h"
#include "util/value/check/claim.h"

#define MAX_LOOKAHEAD 64 /* instructions */

/* Whether the variable has a list of locations, and none is a register or a slot. */
static bool has_only_constants(struct claim *claim)
{
	if (!claim->piece->is_tracked)
		return false;
	for (u32 node = 0; claim__model(claim) && node < claim->routine->flow.code.count; node++) {
		if (spot__is_holder(claim__spot_before(claim, node)))
			return false;
	}
	return true;
}

/*
 * Without markers, a constant may stay named after its successor has been worked out:
 *
 *	n = 1;
 *	n = m;	  stored in a slot, which the debug info names only after the next loop
 *	use();	  <- the probe
 */
enum verdict is_constant_current(struct claim *claim)
{
	struct spot next = claim->spot;
	u32 node;

	if (!is_on_line_of_c(claim) || claim->spot.kind != SPOT_CONSTANT ||
	    !claim->piece->is_tracked || claim->frame->has_markers || !claim__model(claim))
		return VERDICT_HOLDS;
	for (node = claim->node + 1; spot__equal(next, claim->spot); node++) {
		if (node == claim->routine->flow.code.count || node == claim->node + MAX_LOOKAHEAD)
			return VERDICT_HOLDS;
		next = claim__spot_before(claim, node);
	}
	if (!spot__is_holder(next))
		return VERDICT_HOLDS;
	for (u32 between = claim->node; between + 1 < node; between++) {
		if (spot__is_written(next, claim->routine, between))
			return VERDICT_HOLDS;
	}
	return unless_assigned(claim, 0, claim->frame->line - 1);
}

/*
 * A constant may live on when the assignments after it are lost, and by gcc if those before it are:
 *
 *	name = NULL;
 *	scan(&name);
 *	use(name);    <- the probe: name is said to be 0
 */
enum verdict is_constant_complete(struct claim *claim)
{
	bool is_parameter = dwarf_tag(claim->variable) == DW_TAG_formal_parameter;
	bool is_gcc = is_from_gcc(&claim->frame->subprogram);

	if (!is_on_line_of_c(claim))
		return VERDICT_HOLDS;
	if (!is_parameter && dwarf_hasattr(claim->variable, DW_AT_const_value) &&
	    !claim__is_const(claim))
		return unless_assigned(claim, is_gcc ? claim->frame->line : 0, INT_MAX);
	if (!is_gcc && claim->spot.kind == SPOT_CONSTANT && has_only_constants(claim))
		return VERDICT_UNCHECKED;
	return is_parameter && claim->spot.kind == SPOT_CONSTANT && !claim->frame->at_entry &&
			       !claim->frame->has_markers ?
		       unless_assigned(claim, 0, INT_MAX) :
		       VERDICT_HOLDS;
}

/* A loop that declares the variable brings no value from an earlier turn. */
static bool is_named_from_head(struct claim *claim, const struct loop *loop)
{
	const int *lines = claim__lines(claim);
	int declared = 0;

	dwarf_decl_line(claim->variable, &declared);
	vec_for_each(node, &loop->members) {
		if (lines[*node] > 0 && lines[*node] <= declared)
			return false;
	}
	return spot__equal(claim->spot, claim__spot_before(claim, loop->edge->head));
}

/* A pointer to a number that lies in a register has nowhere to step. */
static bool points_at_lone_object(const struct claim *claim)
{
	Dwarf_Die target = claim->piece->location.target;
	struct type type;

	return claim->piece->location.kind == LOCATION_POINTER && type__of(&target, &type) &&
	       type__class(&type) != TYPE_ARRAY && type__class(&type) != TYPE_RECORD;
}

/*
 * If the code does without a variable of a loop, its first value may stay named:
 *
 *	for (i = 0; i < n; i++)
 *		*next++ = 0;	   <- the probe: i is said to be 0
 */
enum verdict is_not_first_of_loop(struct claim *claim)
{
	bool meets_loop = false;
	ARENA(scratch);

	if (claim->spot.kind != SPOT_CONSTANT || dwarf_tag(claim->variable) != DW_TAG_variable ||
	    !is_scalar_of_gcc(claim) || points_at_lone_object(claim) || !claim__model(claim))
		return VERDICT_HOLDS;
	flow_for_each_loop(loop, &claim->routine->flow, &scratch) {
		bool is_inside = loop.has[claim->node], is_from_head;

		if (loop.edge->head == claim->routine->flow.code.count ||
		    claim__lines(claim)[loop.edge->from] == OUTSIDE_SCOPE)
			continue;
		is_from_head = is_named_from_head(claim, &loop);
		if (is_inside && is_from_head)
			return VERDICT_UNCHECKED;
		meets_loop |= is_inside || (is_from_head && loop.edge->head < claim->node);
	}
	return meets_loop && has_only_constants(claim) ? VERDICT_UNCHECKED : VERDICT_HOLDS;
}

static bool takes_pointer_to(Dwarf_Die *copy, const struct type *wanted)
{
	Dwarf_Die function = die__origin(copy);

	die_for_each_child(child, &function) {
		struct type type;

		if (dwarf_tag(&child) == DW_TAG_formal_parameter && type__of(&child, &type) &&
		    type__is_address(&type) && type__inner(&type, &type) &&
		    die__equal(&type.die, &wanted->die) &&
		    !type__has_qualifier(&type, DW_TAG_const_type))
			return true;
	}
	return false;
}

/* Whether a call from the line @declared up to the probe is inlined, and may take the variable. */
static bool may_be_lent(const struct claim *claim, Dwarf_Die *scope, u64 declared, int depth)
{
	die_for_each_child(child, scope) {
		u64 line;

		if (dwarf_tag(&child) == DW_TAG_lexical_block ?
			    depth < MAX_DIE_DEPTH &&
				    may_be_lent(claim, &child, declared, depth + 1) :
			    dwarf_tag(&child) == DW_TAG_inlined_subroutine &&
				    die__number(&child, DW_AT_call_line, &line) &&
				    declared <= line && line < (u64)claim->frame->line &&
				    takes_pointer_to(&child, &claim->type))
			return true;
	}
	return false;
}

/*
 * A variable whose address only inlined calls take leaves memory late. Unlike gcc 12, clang
 * and gcc 16 keep no record of the stores that are gone by then:
 *
 *	at = 0;
 *	put(bytes, &at, 1);
 *	put(bytes, &at, 2);   <- the probe: at is said to be 0
 */
enum verdict is_constant_its_own(struct claim *claim)
{
	Dwarf_Die *subprogram = &claim->frame->subprogram;
	int declared = 0;

	if (claim->spot.kind != SPOT_CONSTANT || !claim->piece->is_tracked ||
	    !is_on_line_of_c(claim) || (is_from_gcc(subprogram) && gcc_release(subprogram) <= 12))
		return VERDICT_HOLDS;
	dwarf_decl_line(claim->variable, &declared);
	if (!may_be_lent(claim, &claim->frame->scope, declared, 0))
		return VERDICT_HOLDS;
	/* A reference takes the address unseen. */
	return is_written_in_c(&claim->frame->scope) ? unless_address_taken(claim) :
						       VERDICT_UNCHECKED;
}
