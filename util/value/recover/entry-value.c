// SPDX-License-Identifier: GPL-2.0
/*
 * Compilers lose track of a parameter when they keep it with another width, or in another kind of
 * register. They then say only that it still has its value from the entry, of which the code may
 * well have a copy.
 */
#include "util/value/recover/entry-value.h"

#include "util/value/routine/spot.h"

/* A jump table or an exception may lead anywhere, even to code that is also reached normally. */
static bool has_hidden_paths(const struct routine *routine)
{
	return routine->flow.nodes[routine->flow.code.count].predecessors.count ||
	       elf_file__section_data(routine->target->file, ".gcc_except_table");
}

/*
 * Only x86 needs slots. The others have registers to spare, and not all their ways to the stack are
 * known. A pointer into the middle of a variable also leads to its start.
 */
static bool is_spill_slot(const struct frame *frame, const struct routine *routine, s64 offset,
			  u64 size)
{
	struct stack_homes homes = {};
	ARENA(scratch);

	if (!frame->arch->call_pushes || offset + (s64)size > routine->lowest_exposed)
		return false;
	find_stack_homes(&scratch, frame, &homes);
	vec_for_each(home, &homes) {
		if ((u64)offset - home->offset < home->size)
			return false;
	}
	return true;
}

const struct expr *trace_entry_value(const struct frame *frame, u64 dwarf_number)
{
	struct content wanted = { 0, register_from_dwarf(frame->arch, dwarf_number), ORIGIN_ENTRY };
	struct frame here = *frame;
	const struct expr *holder = NULL;
	struct routine *routine;
	struct contents contents;
	unsigned int size = 0;
	u32 probe;

	if (frame->target->kind != TARGET_PROGRAM || wanted.holder == NO_REGISTER)
		return NULL;
	routine = frame__routine(&here, &probe);
	if (!routine || has_hidden_paths(routine))
		return NULL;
	routine__contents(routine, probe, &contents);
	for (int i = 0; i < MAX_HOLDERS; i++) {
		unsigned int bytes = 1U << (31 - __builtin_clz(contents.of[i].bytes));

		if (!content__equal(contents.of[i], wanted) || bytes <= size)
			continue;
		if (i < FIRST_FLOAT_REGISTER)
			holder = expr__register(frame->pool, i);
		else if (i >= REGISTER_COUNT &&
			 is_spill_slot(frame, routine, routine__slot_offset(routine, i), bytes))
			holder = expr__load(frame->pool,
					    expr__address(frame->pool, EXPR_CFA,
							  routine__slot_offset(routine, i)),
					    bytes);
		else
			continue;
		size = bytes;
	}
	if (!holder || size == sizeof(u64))
		return holder;
	return expr__make(frame->pool,
			  (struct expr){ EXPR_ENTRY, .width = size * 8,
					 .number = arch__plain_register(frame->arch, dwarf_number),
					 .operands = { holder } });
}
