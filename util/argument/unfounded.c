// SPDX-License-Identifier: GPL-2.0
/*
 * gcc follows structs by an older method than numbers. Where paths join, it keeps a register that
 * holds on any one of them. And it may name a struct by the register that passes its address, and
 * never take that back.
 */
#include "util/argument/unfounded.h"

#include "util/argument/routine.h"
#include "util/dwarf/die.h"
#include "util/dwarf/type.h"

struct claim {
	struct frame *frame;
	Dwarf_Die *variable;
	struct bit_range bits;
	const struct location *location;
};

static bool holds_at(const struct claim *claim, u64 pc)
{
	struct frame there = frame_before(claim->frame, pc);
	struct piece piece;

	return !locate_piece(&there, claim->variable, claim->bits, &piece) &&
	       piece.location.kind == claim->location->kind &&
	       piece.location.term.name == claim->location->term.name &&
	       piece.location.term.addend == claim->location->term.addend;
}

enum verdict {
	VERDICT_OPEN,
	VERDICT_FOUNDED,
	VERDICT_UNFOUNDED,
};

static enum verdict judge(const struct claim *claim, const struct instruction *instruction)
{
	const struct arch *arch = claim->frame->arch;
	struct effect effect = instruction__effect(instruction, arch);
	u64 pc = site__address(instruction->site).value;
	bool is_memory = claim->location->kind == LOCATION_MEMORY;

	if (effect.changed == ALL_REGISTERS)
		return VERDICT_FOUNDED;
	if (!(effect.changed & register_bit(register_from_name(arch, claim->location->term.name))))
		return VERDICT_OPEN;
	if (holds_at(claim, pc + instruction->length)) {
		if (!holds_at(claim, pc))
			return VERDICT_FOUNDED;
		/* gcc may know that the callee leaves the register alone. */
		if (instruction->kind == INSTRUCTION_CALL)
			return VERDICT_OPEN;
		return is_memory ? VERDICT_UNFOUNDED : VERDICT_FOUNDED;
	}
	/* It may be named only later, once the place that it was made from is gone. */
	if (instruction->kind != INSTRUCTION_CALL && !holds_at(claim, pc) &&
	    (effect.copies[0].size || is_memory))
		return VERDICT_FOUNDED;
	return VERDICT_UNFOUNDED;
}

bool is_unfounded(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		  const struct piece *piece)
{
	struct claim claim = { frame, variable, bits, &piece->location };
	const struct term *term = &piece->location.term;
	struct flow_indexes pending = {};
	const struct flow *flow;
	struct type type;
	ARENA(scratch);
	bool *is_seen;
	s64 offset;
	u32 node;

	if (!piece->is_tracked || frame->at_entry || term->base != TERM_REGISTER || term->load_count ||
	    !type__of(variable, &type) || type__class(&type) != TYPE_RECORD ||
	    piece->size != type__size(&type) * 8 || !is_from_gcc(&frame->subprogram) ||
	    piece__frame_offset(piece, frame, &offset))
		return false;
	flow = routine__flow(frame, &node);
	if (!flow)
		return false;
	is_seen = arena__alloc(&scratch, flow->node_count, sizeof(bool));
	vec__push(&scratch, &pending, node);
	while (pending.count) {
		node = pending.items[--pending.count];
		vec_for_each(before, &flow->nodes[node].predecessors) {
			enum verdict verdict;

			if (*before == flow->code.count || is_seen[*before])
				continue;
			is_seen[*before] = true;
			verdict = judge(&claim, &flow->code.items[*before]);
			if (verdict == VERDICT_UNFOUNDED)
				return true;
			if (verdict == VERDICT_OPEN)
				vec__push(&scratch, &pending, *before);
		}
	}
	return false;
}
