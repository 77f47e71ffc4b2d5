// SPDX-License-Identifier: GPL-2.0
/*
 * Each query looks for one way in which compilers misplace a variable, and has a case in
 * tests/fixtures/misplaced.S. Only the code and the debug info can refute. The source can only
 * confirm what they leave unchecked, so a value that is given is the same with it and without.
 */
#include "util/value/check/check.h"

#include "util/value/check/claim.h"

static const struct {
	enum verdict (*ask)(struct claim *claim);
	enum absence if_refuted;
} queries[] = {
	{ is_set_in_time, ABSENT_SET_LATER },
	{ is_noted_in_time, ABSENT_PREVIOUS_VALUE },
	{ is_kept_by_copy, ABSENT_REUSED_REGISTER },
	{ is_stored_before_copy, ABSENT_SET_LATER },
	{ is_there_on_all_paths, ABSENT_NOT_HERE },
	{ is_no_frame_address, ABSENT_NOT_HERE },
	{ is_stored_by_now, ABSENT_NOT_STORED },
	/* These never refute. */
	{ is_copy_current },
	{ is_whole },
	{ is_loaded_whole },
	{ is_spared_by_calls },
	{ has_kept_its_register },
	{ is_slot_intact },
	{ is_not_named_ahead },
	{ is_constant_current },
	{ is_set_before_call },
	{ is_up_to_date },
	{ is_not_carried_elsewhere },
	{ has_spot_to_itself },
	{ has_no_sunk_assignment },
	{ points_at_a_variable },
	{ is_not_hoisted },
	{ is_formula_current },
	{ is_constant_complete },
	{ has_no_second_home },
	{ reads_no_bitfield },
	{ has_own_formula },
	{ has_all_its_stores },
	{ is_not_first_of_loop },
	{ has_register_to_itself },
	{ is_not_set_ahead },
	{ is_like_its_original },
	{ is_not_named_before_store },
	{ has_kept_its_slot },
	{ is_no_former_spill },
	{ is_of_this_turn },
	{ is_constant_its_own },
	{ is_not_stepped_ahead },
	{ has_no_successor },
	{ is_set_since_declaration },
};

/* A variable that is in a global's memory for a while is only a copy of that. */
static bool is_static(const struct piece *piece)
{
	struct expr_chain chain = expr__chain(piece->location.expr);

	return expr_chain__is_static(chain) &&
	       !(piece->is_tracked && (piece->location.kind == LOCATION_MEMORY || chain.loads));
}

enum absence check_piece(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			 const struct piece *piece)
{
	static const struct schedule nothing_overdue;
	struct claim claim = { frame, variable, .bits = bits, piece };
	bool is_unchecked = false;
	s64 offset;

	if (!frame->is_optimized || !frame->arch->effects || !type__of(variable, &claim.type) ||
	    is_static(piece))
		return PRESENT;
	frame->schedule = frame->schedule ?: &nothing_overdue;
	claim.spot = spot_of_piece(frame, piece);
	if (piece->is_tracked && piece__frame_offset(piece, frame, &offset)) {
		frame->spill.offset = offset;
		frame->spill.size = (piece->size + 7) / 8;
	}
	for (size_t i = 0; claim.spot.kind && i < ARRAY_SIZE(queries); i++) {
		enum verdict verdict = queries[i].ask(&claim);

		if (verdict == VERDICT_REFUTED)
			return queries[i].if_refuted;
		is_unchecked |= verdict == VERDICT_UNCHECKED;
	}
	return is_unchecked ? frame__take_unchecked(frame) : PRESENT;
}
