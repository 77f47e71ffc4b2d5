/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_CLAIM_H
#define PERF_VALUE_CHECK_CLAIM_H

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/type.h"
#include "util/value/check/pending-instructions.h"
#include "util/value/routine/spot.h"
#include "util/value/routine/usage.h"

/* That some bits of a variable are at a spot, as the debug info of optimized code says. */
struct claim {
	struct frame *frame;
	Dwarf_Die *variable;
	struct type type;
	struct bit_range bits;
	const struct piece *piece;
	struct spot spot;

	struct routine *routine; /* set by claim__model() */
	u32 node;		 /* of the probe */
};

enum verdict {
	VERDICT_HOLDS,	   /* or the fault that was looked for does not occur in such code */
	VERDICT_UNCHECKED, /* it is of a kind that goes wrong, and nothing shows whether it has */
	VERDICT_REFUTED,
};

static inline bool is_on_line_of_c(const struct claim *claim)
{
	return claim->frame->line && is_written_in_c_or_cxx(&claim->frame->scope);
}

static inline bool is_parameter_at_inlined_entry(const struct claim *claim)
{
	const struct frame *frame = claim->frame;

	return !frame->line && dwarf_tag(claim->variable) == DW_TAG_formal_parameter &&
	       !die__equal(&frame->scope, &frame->subprogram);
}

static inline bool claim__is_aggregate(struct claim *claim)
{
	enum type_class class = type__class(&claim->type);

	return class == TYPE_RECORD || class == TYPE_ARRAY;
}

static inline bool claim__is_const(struct claim *claim)
{
	return type__has_qualifier(&claim->type, DW_TAG_const_type);
}

static inline bool is_scalar_of_gcc(struct claim *claim)
{
	return is_on_line_of_c(claim) && !claim__is_aggregate(claim) &&
	       is_from_gcc(&claim->frame->subprogram);
}

static inline bool claim__model(struct claim *claim)
{
	claim->routine = frame__routine(claim->frame, &claim->node);
	return claim->routine;
}

static inline const int *claim__lines(const struct claim *claim)
{
	return routine__lines(claim->routine, &claim->frame->scope);
}

static inline struct spot claim__spot_at(const struct claim *claim, u64 pc)
{
	return spot_in(frame_before(claim->frame, pc), claim->variable, claim->bits);
}

static inline struct spot claim__spot_before(const struct claim *claim, u32 node)
{
	return claim__spot_at(claim, flow__address(&claim->routine->flow, node));
}

/* What the spot has at the probe, if it is a register or a slot that the code reads. */
struct content claim__content(const struct claim *claim);

/* The node behind the next branch. */
u32 claim__end_of_run(const struct claim *claim);

/* Whether a loop starts at or before the probe's address. */
bool claim__follows_loop(const struct claim *claim);

/* Whether other code knows the slot's address, so that the variable has to be kept there. */
enum handout claim__handout(struct claim *claim);

/* Holds if the source shows that no line from @first to @last assigns to those bits. */
enum verdict unless_assigned(const struct claim *claim, int first, int last);

/* Holds if it shows that the variable's address is never taken. */
static inline enum verdict unless_address_taken(const struct claim *claim)
{
	return unless_assigned(claim, 1, 0);
}

/* How later code reads the spot's register while that has the variable, with its present value. */
struct register_reads {
	unsigned int widest; /* in bytes; 0 if nothing does */
	bool is_extended;
};

struct register_reads claim__register_reads(const struct claim *claim);

/* The queries about what the spot holds: contents.c. */
enum verdict is_set_in_time(struct claim *claim);
enum verdict is_noted_in_time(struct claim *claim);
enum verdict is_kept_by_copy(struct claim *claim);
enum verdict is_stored_before_copy(struct claim *claim);
enum verdict is_there_on_all_paths(struct claim *claim);
enum verdict is_whole(struct claim *claim);
enum verdict is_loaded_whole(struct claim *claim);
enum verdict is_spared_by_calls(struct claim *claim);
enum verdict has_kept_its_register(struct claim *claim);
enum verdict is_slot_intact(struct claim *claim);
enum verdict is_no_frame_address(struct claim *claim);
enum verdict is_stored_by_now(struct claim *claim);

/* Those about assignments that the debug info has missed or anticipated: assignments.c. */
enum verdict is_copy_current(struct claim *claim);
enum verdict is_not_named_ahead(struct claim *claim);
enum verdict is_set_before_call(struct claim *claim);
enum verdict is_up_to_date(struct claim *claim);
enum verdict is_not_hoisted(struct claim *claim);
enum verdict has_no_second_home(struct claim *claim);

/* Those about constants: constants.c. */
enum verdict is_constant_current(struct claim *claim);
enum verdict is_constant_complete(struct claim *claim);
enum verdict is_not_first_of_loop(struct claim *claim);
enum verdict is_constant_its_own(struct claim *claim);

/* Those about what gcc has not kept up to date: stale.c. */
enum verdict has_all_its_stores(struct claim *claim);
enum verdict has_register_to_itself(struct claim *claim);
enum verdict is_not_set_ahead(struct claim *claim);
enum verdict is_like_its_original(struct claim *claim);
enum verdict is_not_named_before_store(struct claim *claim);
enum verdict has_kept_its_slot(struct claim *claim);
enum verdict is_no_former_spill(struct claim *claim);
enum verdict has_no_successor(struct claim *claim);
enum verdict is_set_since_declaration(struct claim *claim);

/* Those about the turns of a loop: loops.c. */
enum verdict is_not_carried_elsewhere(struct claim *claim);
enum verdict is_of_this_turn(struct claim *claim);
enum verdict is_not_stepped_ahead(struct claim *claim);

/* Those about a struct that was taken apart: members.c. */
enum verdict has_spot_to_itself(struct claim *claim);
enum verdict has_no_sunk_assignment(struct claim *claim);
enum verdict points_at_a_variable(struct claim *claim);

/* Those about computed values: formulas.c. */
enum verdict is_formula_current(struct claim *claim);
enum verdict reads_no_bitfield(struct claim *claim);
enum verdict has_own_formula(struct claim *claim);

#endif
