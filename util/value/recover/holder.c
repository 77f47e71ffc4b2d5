// SPDX-License-Identifier: GPL-2.0
/* When the model alone may say where a value is. */
#include "util/value/recover/holder.h"

#include "util/code/exposure.h"

/* A kernel patches its code. A jump table or an exception may lead anywhere. */
struct routine *frame__whole_routine(struct frame *frame, u32 *node)
{
	struct routine *routine =
		frame->target->kind == TARGET_PROGRAM ? frame__routine(frame, node) : NULL;

	if (!routine || routine->flow.nodes[routine->flow.code.count].predecessors.count ||
	    elf_file__section_data(routine->target->file, ".gcc_except_table"))
		return NULL;
	return routine;
}

/*
 * Only x86 needs slots. The others have registers to spare, and not all their ways to the stack are
 * known. A pointer into the middle of a variable also leads to its start.
 */
static bool is_spill_slot(const struct frame *frame, struct routine *routine, s64 offset, u64 size)
{
	struct stack_homes homes = {};
	ARENA(scratch);

	if (!frame->arch->call_pushes || routine__exposes(routine, offset, size))
		return false;
	find_stack_homes(&scratch, frame, &homes);
	vec_for_each(home, &homes) {
		if ((u64)offset - home->offset < home->size)
			return false;
	}
	return true;
}

bool locate_holder(const struct frame *frame, struct routine *routine, int holder, u64 size,
		   struct location *location)
{
	s64 offset;

	if (holder < REGISTER_COUNT) {
		*location =
			(struct location){ LOCATION_VALUE, expr__register(frame->pool, holder) };
		return holder < FIRST_FLOAT_REGISTER;
	}
	offset = routine__slot_offset(routine, holder);
	*location =
		(struct location){ LOCATION_MEMORY, expr__address(frame->pool, EXPR_CFA, offset) };
	return is_spill_slot(frame, routine, offset, size);
}
