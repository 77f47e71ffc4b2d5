// SPDX-License-Identifier: GPL-2.0
/* Values that gcc works out from others. No instruction does that, so the code cannot refute it. */
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/value/check/claim.h"

static bool is_formula_of_gcc(const struct claim *claim)
{
	return claim->spot.kind == SPOT_COMPUTED && claim->piece->location.kind == LOCATION_VALUE &&
	       is_from_gcc(&claim->frame->subprogram);
}

static bool loads_global(const struct expr *expr)
{
	if (expr->kind == EXPR_LOAD)
		return expr_chain__is_static(expr__chain(expr->operands[0]));
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (loads_global(expr->operands[i]))
			return true;
	}
	return false;
}

/* gcc reads a bitfield of a global together with its neighbours, and leaves out the mask. */
enum verdict reads_no_bitfield(struct claim *claim)
{
	return is_formula_of_gcc(claim) && loads_global(claim->piece->location.expr) ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}

static bool has_twin_in(const struct claim *claim, Dwarf_Die *scope)
{
	die_for_each_child(other, scope) {
		int tag = dwarf_tag(&other);

		if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
		    !die__equal(&other, claim->variable) &&
		    spot__equal(claim->spot, spot_in(*claim->frame, &other, claim->bits)))
			return true;
	}
	return false;
}

/*
 * gcc may go on describing a copy by its original, after that has changed:
 *
 *	old = n;
 *	n = a ^ b;
 *	use(old);   <- the probe: both are said to be a ^ b
 */
enum verdict has_own_formula(struct claim *claim)
{
	struct frame *frame = claim->frame;
	struct dies scopes = {};
	ARENA(scratch);

	if (!is_formula_of_gcc(claim) || !frame->line ||
	    __builtin_popcountll(claim->spot.registers) + claim->spot.has_slot < 2)
		return VERDICT_HOLDS;
	scopes_at(&scratch, &frame->scope, frame->pc, &scopes);
	vec_for_each(scope, &scopes) {
		if (scope > scopes.items && die__is_function(scope))
			break;
		if (has_twin_in(claim, scope))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}
