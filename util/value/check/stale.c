// SPDX-License-Identifier: GPL-2.0
/* Spots of numbers and pointers that gcc has not kept in step with the source's statements. */
#include "util/code/exposure.h"
#include "util/dwarf/compiler.h"
#include "util/value/check/claim.h"

/* On any line if @line is 0. */
static bool is_stored_to(const struct claim *claim, int line)
{
	const int *lines = claim__lines(claim);

	for (u32 node = 0; node < claim->routine->flow.code.count; node++) {
		if ((!line || lines[node] == line) &&
		    routine_step__stores_to(&claim->routine->steps[node], claim->spot.slot))
			return true;
	}
	return false;
}

/*
 * A variable whose address is taken has one slot, and gcc drops the stores that nothing reads:
 *
 *	read_header(&at);
 *	while (more())
 *		use(bytes[at++]);   <- the probe: at is counted in a register
 */
enum verdict has_all_its_stores(struct claim *claim)
{
	struct usage usage = {};
	ARENA(scratch);
	int slot;

	if (claim->spot.kind != SPOT_SLOT || claim->piece->is_tracked || !is_scalar_of_gcc(claim) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	slot = spot__holder(claim->spot, claim->routine);
	if (slot == NO_HOLDER ||
	    (routine__reads(claim->routine, claim->node, slot) &&
	     routine__uses_byte(claim->routine, claim->node, claim->spot.slot)) ||
	    !(is_stored_to(claim, 0) || claim__handout(claim)))
		return VERDICT_HOLDS;
	if (!read_usage(&scratch, claim->frame, claim->variable, claim->bits, &usage))
		return VERDICT_UNCHECKED;
	vec_for_each(line, &usage.assignments) {
		if (!is_stored_to(claim, *line))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/* A register that the function never sets may be a global register variable. */
static bool is_ever_set(const struct claim *claim)
{
	for (u32 node = 0; node < claim->routine->flow.code.count; node++) {
		u64 changed = claim->routine->steps[node].effect.changed;

		if (changed != ALL_REGISTERS && changed & claim->spot.registers)
			return true;
	}
	return false;
}

/*
 * Where gcc gives up tracking, it names one register for a whole function. That may have had other
 * uses by the probe, or not have been set yet. A list of locations can name the caller's too.
 */
enum verdict has_register_to_itself(struct claim *claim)
{
	struct content content;
	const int *lines;
	int writes = 0;

	if (claim->spot.kind != SPOT_REGISTER ||
	    !(is_scalar_of_gcc(claim) ||
	      (is_parameter_at_inlined_entry(claim) && !claim->piece->is_tracked &&
	       is_from_gcc(&claim->frame->subprogram))) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	content = claim__content(claim);
	if (content.origin == ORIGIN_ENTRY && content.holder == claim->spot.number &&
	    claim->frame->arch->effects->kept_by_calls & claim->spot.registers)
		return !claim->piece->is_tracked || is_ever_set(claim) ? VERDICT_UNCHECKED :
									 VERDICT_HOLDS;
	if (content.origin == ORIGIN_ENTRY || claim->piece->is_tracked)
		return VERDICT_HOLDS;
	lines = claim__lines(claim);
	for (u32 node = 0; node < claim->node; node++)
		writes += lines[node] != OUTSIDE_SCOPE &&
			  instruction__falls_through(&claim->routine->flow.code.items[node]) &&
			  spot__is_written(claim->spot, claim->routine, node);
	return writes > 1 || (!writes && dwarf_tag(claim->variable) == DW_TAG_variable) ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}

/*
 * A line's marker may come behind its own assignment, or a later line's, within one block. That a
 * call or a pointer could have written to a slot is no sign of that.
 */
enum verdict is_not_set_ahead(struct claim *claim)
{
	struct contents contents;
	struct content content;
	u32 node;
	int holder;

	if (!spot__is_holder(claim->spot) || !is_on_line_of_c(claim) ||
	    (claim__is_aggregate(claim) && claim->spot.kind == SPOT_SLOT) ||
	    !claim->frame->has_markers || !claim__model(claim))
		return VERDICT_HOLDS;
	holder = spot__holder(claim->spot, claim->routine);
	node = claim->node;
	do {
		if (holder == NO_HOLDER || !flow__step_back_in_block(&claim->routine->flow, &node))
			return VERDICT_HOLDS;
	} while (!spot__is_written(claim->spot, claim->routine, node));
	routine__contents(claim->routine, node + 1, &contents);
	content = contents.of[holder];
	if (content.origin != ORIGIN_MADE ||
	    (content.holder >= REGISTER_COUNT && routine__is_call(claim->routine, content.node)) ||
	    claim__lines(claim)[content.node] < claim->frame->line)
		return VERDICT_HOLDS;
	while (node != content.node) {
		if (!flow__step_back_in_block(&claim->routine->flow, &node))
			return VERDICT_HOLDS;
	}
	return VERDICT_UNCHECKED;
}

static bool accesses_spot(const struct claim *claim, u32 node)
{
	return access__overlaps(&claim->routine->steps[node].effect.access, claim->frame->arch,
				expr__chain(claim->piece->location.expr), claim->bits.size / 8);
}

/*
 * A variable may be said to be in the memory that it was read from. That is false if a store to it
 * was dropped for a later one, or if only a conditional move reads it:
 *
 *	s->used = 0;
 *	n = s->used;
 *	s->used = n + 3;   <- the probe: n is said to be s->used, which was never cleared
 */
enum verdict is_like_its_original(struct claim *claim)
{
	const struct routine_step *steps;
	u32 node;

	if (claim->spot.kind != SPOT_COMPUTED || claim->piece->location.kind != LOCATION_MEMORY ||
	    !claim->piece->is_tracked || !is_from_gcc(&claim->frame->subprogram) ||
	    expr__chain(claim->piece->location.expr).loads || claim__is_aggregate(claim) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	steps = claim->routine->steps;
	for (node = claim->node; flow__step_back_in_block(&claim->routine->flow, &node);) {
		if (steps[node].effect.is_choice &&
		    (accesses_spot(claim, node) ||
		     expr_chain__is_static(expr__chain(claim->piece->location.expr))))
			return VERDICT_UNCHECKED;
	}
	for (node = claim->node;
	     node < claim__end_of_run(claim) && !routine__is_call(claim->routine, node); node++) {
		const struct effect *effect = &steps[node].effect;

		if (accesses_spot(claim, node))
			return effect->is_choice ||
					       (effect->access.is_store &&
						claim__lines(claim)[node] >= claim->frame->line) ?
				       VERDICT_UNCHECKED :
				       VERDICT_HOLDS;
	}
	return VERDICT_HOLDS;
}

/* The store of an earlier line may sink behind the probe, where the slot is named at once. */
enum verdict is_not_named_before_store(struct claim *claim)
{
	u32 before;

	if (claim->spot.kind != SPOT_SLOT || !claim->piece->is_tracked ||
	    !is_scalar_of_gcc(claim) || !claim__model(claim))
		return VERDICT_HOLDS;
	before = claim->node;
	return flow__step_back_in_block(&claim->routine->flow, &before) &&
			       !spot__equal(claim->spot, claim__spot_before(claim, before)) &&
			       !spot__is_written(claim->spot, claim->routine, before) &&
			       !routine__uses_byte(claim->routine, claim->node, claim->spot.slot) ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}

/*
 * gcc spills a value that no code needs any more, and at once gives its slot to another:
 *
 *	mov %rcx,8(%rsp)   n
 *	mov %rax,8(%rsp)   m
 *	call use           <- the probe: n is said to be in that slot, or in %rax
 */
enum verdict has_kept_its_slot(struct claim *claim)
{
	struct contents here, there;
	u64 value;

	if (!spot__is_holder(claim->spot) || !claim->piece->is_tracked ||
	    !is_from_gcc(&claim->frame->subprogram) || !claim__model(claim))
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &here);
	value = spot__value(claim->spot, claim->routine, &here);
	for (u32 node = 0; node < claim->node; node++) {
		const struct routine_step *step = &claim->routine->steps[node];
		struct spot slot = { SPOT_SLOT, .has_slot = true, step->offset };
		int holder = routine_step__stores_to(step, step->offset) ?
				     routine__slot(claim->routine, step->offset) :
				     NO_HOLDER;

		if (holder == NO_HOLDER || routine__exposes(claim->routine, step->offset, 1) ||
		    routine__reads(claim->routine, node + 1, holder) ||
		    spot__value(slot, claim->routine, &here) != value)
			continue;
		routine__contents(claim->routine, node + 1, &there);
		if (spot__value(slot, claim->routine, &there) != value)
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/* The first node of the probe's block from which the variable has @value. */
static u32 start_of_value(const struct claim *claim, u64 value)
{
	struct contents contents;
	u32 start = claim->node;

	for (u32 node = start; flow__step_back_in_block(&claim->routine->flow, &node);
	     start = node) {
		routine__contents(claim->routine, node, &contents);
		if (spot__value(claim__spot_before(claim, node), claim->routine, &contents) !=
		    value)
			break;
	}
	return start;
}

/*
 * gcc may name a spill slot ahead of its store, and so any register that has what it held before:
 *
 *	mov  8(%rsp),%rbx
 *	...                  n = m: n is said to be in %rbx from here on
 *	mov  %rcx,8(%rsp)    m
 */
enum verdict is_no_former_spill(struct claim *claim)
{
	struct contents contents;
	u64 value;
	u32 start;

	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    !claim->frame->has_markers || !claim__model(claim))
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &contents);
	value = spot__value(claim->spot, claim->routine, &contents);
	start = start_of_value(claim, value);
	if (!flow__step_back_in_block(&claim->routine->flow, &(u32){ start }) ||
	    spot__is_written(claim__spot_before(claim, start), claim->routine, start - 1))
		return VERDICT_HOLDS;
	routine__contents(claim->routine, start, &contents);
	for (u32 node = start; node < claim->routine->flow.code.count &&
			       claim->routine->flow.code.items[node].kind < INSTRUCTION_CALL;
	     node++) {
		const struct routine_step *step = &claim->routine->steps[node];
		struct spot slot = { SPOT_SLOT, .has_slot = true, step->offset };

		if (routine_step__stores_to(step, step->offset) &&
		    !routine__exposes(claim->routine, step->offset, 1) &&
		    spot__value(slot, claim->routine, &contents) == value)
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/* Those from which the variable gets its next value, if that happens before the next branch. */
static u64 registers_of_next_value(const struct claim *claim)
{
	for (u32 node = claim->node; node < claim__end_of_run(claim); node++) {
		const struct effect *effect = &claim->routine->steps[node].effect;
		struct spot next = claim__spot_before(claim, node);

		if (!spot__equal(next, claim->spot))
			return next.registers & claim->spot.registers ? 0 : next.registers;
		if (effect->changed & claim->spot.registers &&
		    node + 1 < claim->routine->flow.code.count &&
		    spot__equal(claim__spot_before(claim, node + 1), claim->spot))
			return effect->needed;
	}
	return 0;
}

/*
 * gcc may lose an assignment, and name its result only at the next one:
 *
 *	n += step;
 *	if (n > most)	<- the probe: n is said to be in the register that it came in
 *		n /= 10;
 */
enum verdict has_no_successor(struct claim *claim)
{
	struct contents here;

	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    !is_scalar_of_gcc(claim) || !claim->frame->has_markers || !claim__model(claim) ||
	    routine__uses(claim->routine, claim->node, (int)claim->spot.number))
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &here);
	for (u64 rest = registers_of_next_value(claim); rest; rest &= rest - 1) {
		struct content made = here.of[__builtin_ctzll(rest)];
		int line = claim__lines(claim)[made.node];

		if (made.origin == ORIGIN_MADE && line < claim->frame->line &&
		    routine__step_reads(claim->routine, made.node, here.of[claim->spot.number]) &&
		    !is_anothers(claim->frame, claim->variable, claim->routine, &here, made))
			return unless_assigned(claim, line, line);
	}
	return VERDICT_HOLDS;
}

/*
 * A first store is dropped if a callee overwrites it, and the slot has what an earlier turn left:
 *
 *	while (more()) {
 *		int n = 0;
 *		count(&n);   <- the probe
 */
enum verdict is_set_since_declaration(struct claim *claim)
{
	const int *lines;
	int declared = 0;

	if (claim->spot.kind != SPOT_SLOT || claim->piece->is_tracked || !is_scalar_of_gcc(claim) ||
	    dwarf_tag(claim->variable) != DW_TAG_variable ||
	    dwarf_decl_line(claim->variable, &declared) || !claim__model(claim))
		return VERDICT_HOLDS;
	lines = claim__lines(claim);
	for (u32 node = 0; node < claim->routine->flow.code.count; node++) {
		bool may_lie_between = !lines[node] || (declared <= lines[node] &&
							lines[node] < claim->frame->line);

		if (may_lie_between &&
		    (routine__may_store_unseen(claim->routine, node) ||
		     routine_step__stores_to(&claim->routine->steps[node], claim->spot.slot)))
			return VERDICT_HOLDS;
	}
	return VERDICT_UNCHECKED;
}
