// SPDX-License-Identifier: GPL-2.0
/* Variables that other code may have assigned to through a pointer, unknown to the debug info. */
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/value/check/claim.h"

/* Of blocks. */
#define MAX_NESTING 64

static enum verdict unless_address_is_taken(const struct claim *claim)
{
	struct usage usage = {};
	ARENA(scratch);

	return read_usage(&scratch, claim->frame, claim->variable, claim->bits, &usage) &&
			       !usage.is_address_taken ?
		       VERDICT_HOLDS :
		       VERDICT_UNCHECKED;
}

/* Whether the frame's scope hands out the address of a slot of that size which no variable has. */
static bool addresses_nameless_slot(struct claim *claim)
{
	const struct routine *routine = claim->routine;
	struct stack_homes homes = {};
	bool has_homes = false;
	ARENA(scratch);

	for (u32 node = 0; node < routine->flow.code.count; node++) {
		const struct routine_step *step = &routine->steps[node];
		u64 pc = flow__address(&routine->flow, node);

		if (!step->is_in_frame || !step->effect.access.is_store ||
		    step->effect.access.size > type__size(&claim->type) ||
		    dwarf_haspc(&claim->frame->scope, pc) <= 0 ||
		    !routine__addresses(routine, step->offset, 1))
			continue;
		if (!has_homes)
			find_stack_homes(&scratch, claim->frame, &homes);
		has_homes = true;
		if (!stack_homes__cover(&homes, pc, step->offset))
			return true;
	}
	return false;
}

/* gcc copies an inlined parameter whose address is taken to a slot, and describes the original. */
enum verdict has_no_second_home(struct claim *claim)
{
	struct frame *frame = claim->frame;

	if (!is_on_line_of_c(claim) || dwarf_tag(claim->variable) != DW_TAG_formal_parameter ||
	    die__equal(&frame->scope, &frame->subprogram) || !is_from_gcc(&frame->subprogram) ||
	    (!claim->piece->is_tracked && claim->spot.kind == SPOT_SLOT))
		return VERDICT_HOLDS;
	if (claim__model(claim) && !addresses_nameless_slot(claim))
		return VERDICT_HOLDS;
	return unless_address_is_taken(claim);
}

static bool takes_pointer_to(Dwarf_Die *copy, const struct type *wanted)
{
	Dwarf_Die function = die__origin(copy);
	struct type type;

	die_for_each_child(parameter, &function) {
		if (dwarf_tag(&parameter) == DW_TAG_formal_parameter &&
		    type__of(&parameter, &type) &&
		    (type__class(&type) == TYPE_POINTER || type__class(&type) == TYPE_REFERENCE) &&
		    type__inner(&type, &type) && die__equal(&type.declared, &wanted->declared))
			return true;
	}
	return false;
}

static bool inlines_taker_of(Dwarf_Die *scope, const struct type *type, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_inlined_subroutine ?
			    takes_pointer_to(&child, type) :
			    tag == DW_TAG_lexical_block && depth < MAX_NESTING &&
				    inlines_taker_of(&child, type, depth + 1))
			return true;
	}
	return false;
}

static bool is_never_another_value(struct claim *claim)
{
	for (u32 node = 0; claim__model(claim) && node < claim->routine->flow.code.count; node++) {
		struct spot spot = claim__spot_before(claim, node);

		if (spot.kind && !spot__equal(spot, claim->spot))
			return false;
	}
	return true;
}

/*
 * clang may lose what an inlined callee stores through its parameter:
 *
 *	name = NULL;
 *	scan(&name);
 *	use(name);    <- the probe: name is said to be 0 all through the function
 */
enum verdict is_no_lost_output(struct claim *claim)
{
	struct frame *frame = claim->frame;

	if (!is_on_line_of_c(claim) || claim->spot.kind != SPOT_CONSTANT ||
	    is_from_gcc(&frame->subprogram) || !inlines_taker_of(&frame->scope, &claim->type, 0) ||
	    !is_never_another_value(claim))
		return VERDICT_HOLDS;
	return unless_address_is_taken(claim);
}
