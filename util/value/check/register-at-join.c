// SPDX-License-Identifier: GPL-2.0
/*
 * gcc tracks structs by an older method than numbers, which has two faults. Where paths join, it
 * keeps a register that holds the struct on any one of them:
 *
 *	if (c) use(s);   loads s into %rdi
 *	next();          <- the probe: s is said to be in %rdi, also if c was false
 *
 * And it may locate a struct by the register that passes its address, and never take that back. So
 * each path is followed back from the probe to the instruction that last set the register.
 */
#include "util/value/check/register-at-join.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/type.h"
#include "util/value/routine/routine.h"

/* What the debug info says at the probe. */
struct claim {
	struct frame *frame;
	Dwarf_Die *variable;
	struct bit_range bits;
	enum location_kind kind;
	struct expr_chain chain; /* a register plus an offset */
	const struct flow *flow;
};

static bool holds_at(const struct claim *claim, u64 pc)
{
	struct frame there = frame_before(claim->frame, pc);
	struct expr_chain chain;
	struct piece piece;

	if (locate_piece(&there, claim->variable, claim->bits, &piece) ||
	    piece.location.kind != claim->kind)
		return false;
	chain = expr__chain(piece.location.expr);
	return chain.kind == EXPR_REGISTER && chain.number == claim->chain.number &&
	       chain.addend == claim->chain.addend;
}

enum verdict {
	VERDICT_OPEN,
	VERDICT_FOUNDED,
	VERDICT_UNFOUNDED,
};

static bool copies_variable(const struct claim *claim, struct copy copy, u64 pc)
{
	struct frame there = frame_before(claim->frame, pc);
	struct piece piece;

	if (locate_piece(&there, claim->variable, claim->bits, &piece))
		return false;
	if (piece.location.kind == LOCATION_MEMORY)
		return copy.from == IN_MEMORY;
	return copy.from == register_of_chain(there.arch, expr__chain(piece.location.expr));
}

/*
 * Whether the instruction at @node bears the claim out, refutes it, or leaves the register alone. A
 * path @is_suspect if the claim first appears where another path joins it.
 */
static enum verdict judge(const struct claim *claim, u32 node, bool is_suspect)
{
	const struct instruction *instruction = &claim->flow->code.items[node];
	const struct arch *arch = claim->frame->arch;
	struct effect effect = instruction__effect(instruction, arch);
	bool is_memory = claim->kind == LOCATION_MEMORY;
	bool is_call = instruction->kind == INSTRUCTION_CALL;
	u64 pc = flow__address(claim->flow, node);

	if (effect.changed == ALL_REGISTERS)
		return VERDICT_FOUNDED;
	if (!(effect.changed & register_bit(register_of_chain(arch, claim->chain))))
		return VERDICT_OPEN;
	/* gcc may know that a callee leaves the register alone. */
	if (holds_at(claim, pc))
		return is_call ? VERDICT_OPEN : is_memory ? VERDICT_UNFOUNDED : VERDICT_FOUNDED;
	if (holds_at(claim, pc + instruction->length) && !claim->flow->nodes[node + 1].is_join)
		return VERDICT_FOUNDED;
	/* The debug info may name a copy only later, once the original has been overwritten. */
	if (effect.copies[0].size && (!is_suspect || copies_variable(claim, effect.copies[0], pc)))
		return VERDICT_FOUNDED;
	return is_memory && !is_call && !is_suspect ? VERDICT_FOUNDED : VERDICT_UNFOUNDED;
}

static bool has_unfounded_path(const struct claim *claim, u32 probe)
{
	const struct flow *flow = claim->flow;
	ARENA(scratch);
	u8 *seen = arena__alloc(&scratch, flow->node_count, sizeof(*seen));
	VEC(struct join_visit {
		u32 node;
		bool is_suspect;
	})
	pending = {};

	vec__push(&scratch, &pending, (struct join_visit){ probe });
	while (pending.count) {
		struct join_visit visit = pending.items[--pending.count];
		const struct flow_indexes *predecessors = &flow->nodes[visit.node].predecessors;

		vec_for_each(before, predecessors) {
			enum verdict verdict;
			bool is_suspect;

			if (*before == flow->code.count)
				continue;
			is_suspect = visit.is_suspect ||
				     (predecessors->count > 1 &&
				      holds_at(claim, flow__address(flow, visit.node)) &&
				      !holds_at(claim, flow__address(flow, *before)));
			if (seen[*before] & 1 << is_suspect)
				continue;
			seen[*before] |= 1 << is_suspect;
			verdict = judge(claim, *before, is_suspect);
			if (verdict == VERDICT_UNFOUNDED)
				return true;
			if (verdict == VERDICT_OPEN)
				vec__push(&scratch, &pending,
					  (struct join_visit){ *before, is_suspect });
		}
	}
	return false;
}

bool is_unfounded(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		  const struct piece *piece)
{
	struct claim claim = { frame, variable, bits, piece->location.kind,
			       expr__chain(piece->location.expr) };
	struct type type;
	s64 offset;
	u32 probe;

	if (!piece->is_tracked || frame->at_entry || !expr_chain__is(claim.chain, EXPR_REGISTER) ||
	    !type__of(variable, &type) || type__class(&type) != TYPE_RECORD ||
	    piece->size != type__size(&type) * 8 || !is_from_gcc(&frame->subprogram) ||
	    piece__frame_offset(piece, frame, &offset))
		return false;
	claim.flow = routine__flow(frame, &probe);
	return claim.flow && has_unfounded_path(&claim, probe);
}
