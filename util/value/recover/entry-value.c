// SPDX-License-Identifier: GPL-2.0
/*
 * Compilers lose track of a parameter when they keep it with another width, or in another kind of
 * register. They then say only that it still has its value from the entry, of which the code may
 * well have a copy.
 */
#include "util/value/recover/entry-value.h"

#include "util/value/recover/holder.h"

const struct expr *trace_entry_value(const struct frame *frame, u64 dwarf_number)
{
	struct content wanted = { 0, register_from_dwarf(frame->arch, dwarf_number), ORIGIN_ENTRY };
	struct frame here = *frame;
	const struct expr *holder = NULL;
	struct routine *routine;
	struct contents contents;
	unsigned int size = 0;
	u32 probe;

	routine = wanted.holder == NO_REGISTER ? NULL : frame__whole_routine(&here, &probe);
	if (!routine)
		return NULL;
	routine__contents(routine, probe, &contents);
	for (int i = 0; i < routine__holder_count(routine); i++) {
		unsigned int bytes = 1U << (31 - __builtin_clz(contents.of[i].bytes));
		struct location found;

		if (!content__equal(contents.of[i], wanted) || bytes <= size ||
		    !locate_holder(frame, routine, i, bytes, &found))
			continue;
		holder = found.kind == LOCATION_MEMORY ?
				 expr__load(frame->pool, found.expr, bytes) :
				 found.expr;
		size = bytes;
	}
	if (!holder || size == sizeof(u64))
		return holder;
	return expr__make(frame->pool,
			  (struct expr){ EXPR_ENTRY, .width = size * 8,
					 .number = arch__plain_register(frame->arch, dwarf_number),
					 .operands = { holder } });
}
