// SPDX-License-Identifier: GPL-2.0
/*
 * If a parameter's address is taken, as printing it in Rust does, LLVM names only its stack slot,
 * which at the entry is not filled yet. The prologue shows which register to read instead:
 *
 *	sub $24,%rsp       <- the probe
 *	mov %edi,12(%rsp)  fills the slot, so the parameter is in %edi
 */
#include "util/value/recover/prologue-spill.h"

#include "util/dwarf/entry.h"
#include "util/dwarf/line.h"
#include "util/value/routine/spot.h"

#define MAX_PROLOGUE_BYTES 192

/* A store with a line of the body might be an assignment to the parameter. */
static bool is_part_of_prologue(struct frame *frame, struct image_addr pc)
{
	struct source_line opening, line;
	struct image_addr end;

	return (prologue_end(&frame->subprogram, frame->pc, &end) && pc.value < end.value) ||
	       !line_at(&frame->subprogram, pc, &line) ||
	       (line_at(&frame->subprogram, frame->pc, &opening) && opening.number == line.number);
}

/* How far into the store at @pc the byte at @wanted from the CFA lies; or more than its size. */
static u64 offset_in_store(const struct frame *frame, struct image_addr pc,
			   const struct effect *effect, u64 wanted)
{
	struct frame there = frame_before(frame, pc.value);
	s64 offset;

	if (!effect__stores_plainly(effect) ||
	    !access__frame_offset(&effect->access, &there, &offset))
		return ~0ULL;
	return wanted - offset;
}

bool trace_spill(struct frame *frame, u64 bit_count, struct piece *piece)
{
	struct target *target = frame->target;
	struct expr_chain slot = expr__chain(piece->location.expr);
	struct instructions code = {};
	struct site entry;
	u64 changed = 0;
	ARENA(scratch);

	if (piece->location.kind != LOCATION_MEMORY || !expr_chain__is(slot, EXPR_CFA) ||
	    !layout__code_at(&target->layout, frame->pc, &entry) ||
	    error__ignore(decode_instructions(&scratch, target, entry, MAX_PROLOGUE_BYTES, &code)))
		return false;
	vec_for_each(instruction, &code) {
		struct effect effect = instruction__effect(instruction, frame->arch);
		struct image_addr pc = site__address(instruction->site);
		u64 offset = offset_in_store(frame, pc, &effect, slot.offset + piece->offset / 8);
		u64 size = effect.access.size / (effect.copies[1].size ? 2 : 1);
		struct copy copy;

		if (instruction->kind > INSTRUCTION_NOP)
			break;
		changed |= effect.changed;
		if (offset >= effect.access.size)
			continue;
		copy = effect.copies[offset / size];
		offset = offset % size * 8 + piece->offset % 8;
		if (copy.from >= FIRST_FLOAT_REGISTER || offset + bit_count > copy.size * 8ULL ||
		    !is_part_of_prologue(frame, pc) || changed & register_bit(copy.from) ||
		    !argument_number(frame->arch, copy.from))
			break;
		*piece = (struct piece){ { LOCATION_VALUE, expr__register(frame->pool, copy.from) },
					 offset,
					 size * 8 };
		return true;
	}
	return false;
}
