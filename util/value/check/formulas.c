// SPDX-License-Identifier: GPL-2.0
/* Values that are worked out from others. The code cannot refute such a formula. */
#include <limits.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/value/check/claim.h"

static bool is_formula(const struct claim *claim)
{
	const struct expr *expr = claim->piece->location.expr;

	return claim->spot.kind == SPOT_COMPUTED &&
	       (expr->shift || expr__first_break(claim->frame->pool, expr));
}

/* For gcc a mask of 32 bits is merely how an unsigned int is extended. */
static bool is_masked(struct claim *claim)
{
	const struct expr *expr = claim->piece->location.expr;

	return expr->kind == EXPR_BITS && expr->width < claim->bits.size && !expr->is_signed &&
	       (!is_from_gcc(&claim->frame->subprogram) ||
		(claim->frame->line && expr->width != 32));
}

/*
 * An assignment that needs no instruction may be named too early or, without markers, be lost. At
 * an entry, only the caller of an inlined copy can have passed a formula.
 *
 *	use(n);	     <- the probe: n is said to be the low byte of its register
 *	n &= 0xff;
 */
enum verdict is_formula_current(struct claim *claim)
{
	struct frame *frame = claim->frame;
	bool is_doubtful;

	if (claim->piece->location.kind != LOCATION_VALUE || !is_written_in_c_or_cxx(&frame->scope))
		return VERDICT_HOLDS;
	if (frame->at_entry)
		is_doubtful = die__equal(&frame->scope, &frame->subprogram) &&
			      !is_from_gcc(&frame->subprogram);
	else
		is_doubtful = frame->line && !frame->has_markers;
	if (is_doubtful &&
	    (is_formula(claim) ||
	     (frame->at_entry && claim->spot.kind == SPOT_CONSTANT && claim->piece->is_tracked)))
		return unless_assigned(claim, 0, INT_MAX);
	return is_masked(claim) ?
		       unless_assigned(claim, frame->has_markers ? frame->line : 0, INT_MAX) :
		       VERDICT_HOLDS;
}

static bool is_formula_of_gcc(const struct claim *claim)
{
	return claim->spot.kind == SPOT_COMPUTED && claim->piece->location.kind == LOCATION_VALUE &&
	       is_from_gcc(&claim->frame->subprogram);
}

static bool may_load_bitfield(const struct claim *claim, const struct expr *expr)
{
	if (expr->kind == EXPR_LOAD)
		return expr_chain__is_static(expr__chain(expr->operands[0])) ||
		       (!claim->spot.has_slot && expr->number * 8 < claim->bits.size);
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (may_load_bitfield(claim, expr->operands[i]))
			return true;
	}
	return false;
}

/* gcc reads a bitfield together with its neighbours, and leaves out the mask. */
enum verdict reads_no_bitfield(struct claim *claim)
{
	return is_formula_of_gcc(claim) && may_load_bitfield(claim, claim->piece->location.expr) ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}

static bool has_twin_in(const struct claim *claim, struct frame frame, struct spot spot,
			Dwarf_Die *scope)
{
	die_for_each_child(other, scope) {
		int tag = dwarf_tag(&other);

		if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
		    !die__equal(&other, claim->variable) &&
		    spot__equal(spot, spot_in(frame, &other, claim->bits)))
			return true;
	}
	return false;
}

/* Whether another variable that the probe can see is at @spot in @frame. */
static bool has_twin(const struct claim *claim, struct frame frame, struct spot spot)
{
	struct dies scopes = {};
	ARENA(scratch);

	scopes_at(&scratch, &claim->frame->scope, claim->frame->pc, &scopes);
	vec_for_each(scope, &scopes) {
		if (scope > scopes.items && die__is_function(scope))
			break;
		if (has_twin_in(claim, frame, spot, scope))
			return true;
	}
	return false;
}

static bool has_several_inputs(struct spot spot)
{
	return spot.kind == SPOT_COMPUTED &&
	       __builtin_popcountll(spot.registers) + spot.has_slot > 1;
}

static bool shares_formula_elsewhere(struct claim *claim)
{
	for (u32 node = 0; claim__model(claim) && node < claim->routine->flow.code.count; node++) {
		struct frame there =
			frame_before(claim->frame, flow__address(&claim->routine->flow, node));
		struct spot spot = spot_in(there, claim->variable, claim->bits);

		if (has_several_inputs(spot) && spot.registers & claim->spot.registers &&
		    has_twin(claim, there, spot))
			return true;
	}
	return false;
}

/*
 * gcc may go on describing a copy by its original, after that has changed:
 *
 *	old = n;
 *	n = a ^ b;
 *	use(old);   <- the probe: both are said to be a ^ b, and then to be in its register
 */
enum verdict has_own_formula(struct claim *claim)
{
	bool is_mixed = is_formula_of_gcc(claim) && has_several_inputs(claim->spot);

	if (!claim->frame->line || !is_from_gcc(&claim->frame->subprogram) ||
	    (!is_mixed && claim->spot.kind != SPOT_REGISTER) ||
	    !has_twin(claim, *claim->frame, claim->spot))
		return VERDICT_HOLDS;
	return is_mixed || shares_formula_elsewhere(claim) ? VERDICT_UNCHECKED : VERDICT_HOLDS;
}
