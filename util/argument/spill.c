// SPDX-License-Identifier: GPL-2.0
/* LLVM gives a parameter whose address is taken only its slot, and in Rust printing one takes it.
 */
#include "util/argument/spill.h"

#include "util/argument/reader.h"
#include "util/base/string.h"
#include "util/code/store.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/line.h"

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

/* How far into @store, at @pc, the byte at @wanted from the CFA lies; or more than its size. */
static u64 offset_in_store(const struct frame *frame, struct image_addr pc,
			   const struct store *store, u64 wanted)
{
	struct term target = { TERM_REGISTER, store->base, .addend = store->offset };
	struct frame there = *frame;

	there.pc = pc;
	return store->base && frame__relate_to_cfa(&there, &target) ? wanted - target.addend :
								      ~0ULL;
}

static bool is_untouched(const struct instructions *code, const struct instruction *store,
			 const struct arch *arch, const char *name)
{
	for (const struct instruction *earlier = code->items; earlier < store; earlier++) {
		if (instruction__may_change(earlier, arch, name))
			return false;
	}
	return argument_number(arch, name);
}

bool trace_spill(struct frame *frame, u64 bit_count, struct piece *piece)
{
	struct reader *reader = (void *)((char *)frame - offsetof(struct reader, frame));
	struct term *term = &piece->location.term;
	struct instructions code = {};
	ARENA(scratch);

	if (piece->location.kind != LOCATION_MEMORY || term->base != TERM_CFA || term->load_count ||
	    error__ignore(decode_instructions(&scratch, reader->place.target, reader->place.site,
					      MAX_PROLOGUE_BYTES, &code)))
		return false;
	vec_for_each(instruction, &code) {
		struct image_addr pc = site__address(instruction->site);
		struct store store;
		const char *source;
		u64 offset, size;

		if (instruction->kind > INSTRUCTION_NOP)
			break;
		if (!instruction__store(instruction, frame->arch, &store))
			continue;
		offset = offset_in_store(frame, pc, &store, term->addend + piece->offset / 8);
		if (offset >= store.size)
			continue;
		size = store.sources[1] ? store.size / 2 : store.size;
		source = store.sources[offset / size];
		offset = offset % size * 8 + piece->offset % 8;
		if (!source || offset + bit_count > size * 8 || !is_part_of_prologue(frame, pc) ||
		    !is_untouched(&code, instruction, frame->arch, source))
			break;
		*piece = (struct piece){ { LOCATION_VALUE, { TERM_REGISTER, source } },
					 offset,
					 size * 8 };
		return true;
	}
	return false;
}
