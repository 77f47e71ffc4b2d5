// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a variable in its stack slot, its "home", after the debug info has lost it:
 *
 *	fill(&n);   n is in its slot from here on
 *	use(n);     <- the probe: the debug info has no location for n
 *
 * gcc ends a parameter's location at such a call, and clang ends any variable's at its next use.
 * The slot of a spill or of a copy must not be mistaken for the home, so the code has to take its
 * address, and it must be no other variable's.
 *
 * The home also overrules a place that is not to be trusted: gcc may say that such a parameter
 * keeps the value that it was called with, and clang may name the register of another number.
 */
#include "util/value/recover/address-taken-slot.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/type.h"
#include "util/value/routine/spot.h"

struct home {
	struct frame *frame;
	struct routine *routine;
	const struct flow *flow;
	Dwarf_Die *variable;
	bool is_passed; /* a parameter of the real function, by gcc */
	u64 size;
	s64 offset; /* from the CFA */
};

static bool slot_during_call(const struct home *home, u32 node, s64 *slot)
{
	struct frame there = frame_before(home->frame, flow__address(home->flow, node));
	struct piece piece;

	return routine__is_call(home->routine, node) &&
	       !locate_piece(&there, home->variable, (struct bit_range){ 0, home->size * 8 },
			     &piece) &&
	       piece__frame_offset(&piece, &there, slot);
}

/* Whether the debug info has the variable in a register with that @value, at @last or before. */
static bool was_passed_as(const struct home *home, u64 value, u32 last)
{
	for (u32 node = home->flow->entry; node <= last; node++) {
		struct frame there = frame_before(home->frame, flow__address(home->flow, node));
		struct spot named =
			spot_in(there, home->variable, (struct bit_range){ 0, home->size * 8 });
		struct contents contents;

		if (named.kind != SPOT_REGISTER && named.kind != SPOT_ENTRY)
			continue;
		routine__contents(home->routine, node, &contents);
		if (spot__value(named, home->routine, &contents) == value)
			return true;
	}
	return false;
}

/*
 * On ppc64le gcc may not name a parameter's slot at all, but the opening line stores it there. In a
 * kernel that comes behind the call of ftrace, which only seems to change the registers.
 */
static bool slot_of_first_store(const struct home *home, u32 node, s64 *slot)
{
	const struct routine_step *step = &home->routine->steps[node];
	struct effect effect = step->effect;
	const int *lines = routine__lines(home->routine, &home->frame->scope);
	struct spot stored = { SPOT_REGISTER, effect.copies[0].from };
	struct contents contents;

	if (!home->is_passed || !routine_step__stores_to(step, step->offset) ||
	    effect.access.size != home->size || effect.copies[0].size != home->size ||
	    stored.number >= REGISTER_COUNT || lines[node] != lines[home->flow->entry])
		return false;
	routine__contents(home->routine, node, &contents);
	*slot = step->offset;
	return routine__addresses(home->routine, *slot, home->size) &&
	       was_passed_as(home, spot__value(stored, home->routine, &contents), node);
}

static bool may_be_home(const struct home *home, u32 node, s64 slot)
{
	struct stack_homes others = {};
	ARENA(scratch);

	if (!routine__addresses(home->routine, slot, home->size))
		return false;
	find_stack_homes(&scratch, home->frame, &others);
	return !stack_homes__cover(&others, flow__address(home->flow, node), slot);
}

/* Marks the nodes after which the variable is in its slot. False unless it has exactly one. */
static bool find_slot(struct home *home, bool *is_witness)
{
	bool is_found = false;

	for (u32 node = 0; node < home->flow->code.count; node++) {
		s64 slot;

		if (!slot_during_call(home, node, &slot) && !slot_of_first_store(home, node, &slot))
			continue;
		if (is_found ? slot != home->offset : !may_be_home(home, node, slot))
			return false;
		home->offset = slot;
		is_found = is_witness[node] = true;
	}
	return is_found;
}

static bool loses_slot(const struct home *home, u32 node)
{
	return home->offset >= FROM_STACK_POINTER &&
	       home->routine->steps[node].effect.changed &
		       register_bit(home->frame->arch->stack_pointer);
}

/*
 * Whether every path to @probe passes a node that @is_settled. It searches backwards, and also from
 * the indirect jumps, which may lead anywhere.
 */
static bool always_passes(struct arena *arena, const struct home *home, u32 probe, bool *is_settled)
{
	const struct flow *flow = home->flow;
	struct flow_indexes pending = {};
	u32 indirect = flow->code.count;

	vec__push(arena, &pending, probe);
	if (flow->nodes[indirect].predecessors.count)
		vec__push(arena, &pending, indirect);
	while (pending.count) {
		u32 node = pending.items[--pending.count];

		if (node == flow->entry || !flow->nodes[node].predecessors.count)
			return false;
		vec_for_each(before, &flow->nodes[node].predecessors) {
			if (loses_slot(home, *before))
				return false;
			if (!is_settled[*before])
				vec__push(arena, &pending, *before);
			is_settled[*before] = true;
		}
	}
	return true;
}

/* clang may name the register that the line is about to assign to the variable. */
static bool is_assigned_from(const struct home *home, u32 node, const struct expr *named)
{
	const struct routine_step *step = &home->routine->steps[node];

	return step->is_in_frame && step->offset == home->offset && step->effect.copies[0].size &&
	       named->kind == EXPR_REGISTER &&
	       step->effect.copies[0].from ==
		       register_from_dwarf(home->frame->arch, named->number) &&
	       routine__lines(home->routine, &home->frame->scope)[node] >= home->frame->line;
}

/* The compiler may put off or drop a store to the home, but not beyond a call. */
static bool is_current(const struct home *home, u32 node, const struct expr *named)
{
	for (;
	     node < home->flow->code.count && home->flow->code.items[node].kind < INSTRUCTION_CALL;
	     node++) {
		const struct routine_step *step = &home->routine->steps[node];

		if (step->effect.access.is_store &&
		    (!step->is_in_frame || (u64)step->offset - home->offset < home->size))
			return is_assigned_from(home, node, named);
	}
	return routine__is_call(home->routine, node);
}

bool locate_at_home(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		    struct piece *piece)
{
	struct home home = { frame, .variable = variable };
	const struct expr *named = piece->location.expr;
	bool is_lost = !named || named->kind == EXPR_ENTRY;
	struct type type;
	bool *is_witness;
	ARENA(scratch);
	u32 probe;

	if (!frame->line ||
	    (!is_lost &&
	     (unit_compiler(&frame->subprogram) == COMPILER_GCC || !piece->is_tracked)) ||
	    !type__of(variable, &type) || !is_written_in_c_or_cxx(&frame->scope))
		return false;
	home.size = type__size(&type);
	home.is_passed = dwarf_tag(variable) == DW_TAG_formal_parameter &&
			 die__equal(&frame->scope, &frame->subprogram) &&
			 is_from_gcc(&frame->scope);
	home.routine = frame__routine(frame, &probe);
	if (!home.routine || home.routine->lowest_exposed == INT64_MAX)
		return false;
	home.flow = &home.routine->flow;
	is_witness = arena__alloc(&scratch, home.flow->node_count, sizeof(bool));
	if (!find_slot(&home, is_witness) || !always_passes(&scratch, &home, probe, is_witness) ||
	    (!is_lost && !is_current(&home, probe, named)))
		return false;
	*piece = (struct piece){ { LOCATION_MEMORY,
				   expr__address(frame->pool, EXPR_CFA, home.offset) },
				 bits.start,
				 home.size * 8 };
	if (home.offset >= FROM_STACK_POINTER)
		piece->location.expr = expr__add(
			frame->pool, expr__register(frame->pool, frame->arch->stack_pointer),
			home.offset - FROM_STACK_POINTER);
	return true;
}
