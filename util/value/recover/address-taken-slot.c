// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a variable in its stack slot, its "home", after the debug info has lost it:
 *
 *	fill(&n);   n is in its slot from here on
 *	use(n);     <- the probe: the debug info has no location for n
 *
 * gcc ends a parameter's location at such a call, and clang ends any variable's at its next use.
 * The slot of a spill or of a copy must not be mistaken for the home, so the debug info, the code
 * and the source all have to agree.
 */
#include "util/value/recover/address-taken-slot.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/type.h"
#include "util/value/routine/routine.h"
#include "util/value/routine/usage.h"

struct home {
	struct frame *frame;
	const struct flow *flow;
	Dwarf_Die *variable;
	bool is_passed; /* a parameter of the real function, by gcc */
	u64 size;
	s64 offset; /* from the CFA */
};

/* Whether the code computes an address in the slot, which it never does for a spill. */
static bool is_addressed(const struct home *home, s64 slot)
{
	for (u32 node = 0; node < home->flow->code.count; node++) {
		struct effect effect =
			instruction__effect(&home->flow->code.items[node], home->frame->arch);
		struct frame there = frame_before(home->frame, flow__address(home->flow, node));
		s64 offset;

		if (effect.takes_address && !effect.access.is_vague &&
		    !(effect.changed & register_bit(there.arch->stack_pointer)) &&
		    access__frame_offset(&effect.access, &there, &offset) &&
		    (u64)offset - slot < home->size)
			return true;
	}
	return false;
}

static bool slot_during_call(const struct home *home, u32 node, s64 *slot)
{
	struct frame there = frame_before(home->frame, flow__address(home->flow, node));
	struct piece piece;

	return home->flow->code.items[node].kind == INSTRUCTION_CALL &&
	       !locate_piece(&there, home->variable, (struct bit_range){ 0, home->size * 8 },
			     &piece) &&
	       piece__frame_offset(&piece, &there, slot);
}

/* On ppc64le gcc may not name a parameter's slot at all, but the opening line stores it there. */
static bool slot_of_first_store(const struct home *home, u32 node, s64 *slot)
{
	struct frame there = frame_before(home->frame, flow__address(home->flow, node));
	struct effect effect = instruction__effect(&home->flow->code.items[node], there.arch);
	struct expr_chain chain;
	struct piece piece;

	if (!home->is_passed || !effect__stores_plainly(&effect) ||
	    effect.access.size != home->size || effect.copies[0].size != home->size ||
	    routine__lines(home->frame)[node] != routine__lines(home->frame)[home->flow->entry] ||
	    locate_piece(&there, home->variable, (struct bit_range){ 0, home->size * 8 }, &piece))
		return false;
	chain = expr__chain(piece.location.expr);
	return piece.location.kind == LOCATION_VALUE && expr_chain__is(chain, EXPR_REGISTER) &&
	       !chain.offset && !piece.location.expr->shift &&
	       register_of_chain(there.arch, chain) == effect.copies[0].from &&
	       access__frame_offset(&effect.access, &there, slot) && is_addressed(home, *slot);
}

/* Marks the nodes after which the variable is in its slot. False unless it has exactly one. */
static bool find_slot(struct home *home, bool *is_witness)
{
	bool is_found = false;

	for (u32 node = 0; node < home->flow->code.count; node++) {
		s64 slot;

		if (!slot_during_call(home, node, &slot) && !slot_of_first_store(home, node, &slot))
			continue;
		if (is_found ? slot != home->offset : !is_addressed(home, slot))
			return false;
		home->offset = slot;
		is_found = is_witness[node] = true;
	}
	return is_found;
}

static bool loses_slot(const struct home *home, u32 node)
{
	const struct arch *arch = home->frame->arch;

	return home->offset >= FROM_STACK_POINTER && node < home->flow->code.count &&
	       instruction__effect(&home->flow->code.items[node], arch).changed &
		       register_bit(arch->stack_pointer);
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

bool locate_at_home(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		    struct piece *piece)
{
	struct home home = { frame, .variable = variable };
	const char *name = dwarf_diename(variable);
	struct type type;
	bool *is_witness;
	ARENA(scratch);
	u32 probe;

	if (!frame->line || !name || !type__of(variable, &type) ||
	    !is_written_in_c_or_cxx(&frame->scope) || !is_address_taken(frame, name))
		return false;
	home.size = type__size(&type);
	home.is_passed = dwarf_tag(variable) == DW_TAG_formal_parameter &&
			 die__equal(&frame->scope, &frame->subprogram) &&
			 is_from_gcc(&frame->scope);
	home.flow = routine__flow(frame, &probe);
	if (!home.flow)
		return false;
	is_witness = arena__alloc(&scratch, home.flow->node_count, sizeof(bool));
	if (!find_slot(&home, is_witness) || !always_passes(&scratch, &home, probe, is_witness))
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
