// SPDX-License-Identifier: GPL-2.0
#include "util/code/address.h"

/* How many instructions in a row may add an offset to a pointer. */
#define MAX_DERIVATIONS 4

static struct address derive(struct routine *routine, u32 node, int holder, s64 offset, int depth);

static struct address address_of_step(struct routine *routine, u32 node, s64 more, int depth)
{
	const struct routine_step *step = &routine->steps[node];
	const struct memory_access *access = &step->effect.access;

	if (step->is_in_frame)
		return (struct address){ ADDRESS_FRAME, step->offset + more };
	if (access->is_vague)
		return (struct address){ ADDRESS_UNKNOWN, access->offset + more };
	if (access->base == NO_REGISTER)
		return (struct address){ ADDRESS_IMAGE, access->offset + more };
	return derive(routine, node, access->base, access->offset + more, depth);
}

/* The model forgets a slot that a pointer may reach, although it is only ever spilled to. */
static struct address address_by_spill(struct routine *routine, struct content base, s64 offset,
				       int depth)
{
	s64 slot = routine__slot_offset(routine, base.holder);

	for (u32 node = base.node; node--;) {
		struct copy copy = routine->steps[node].effect.copies[0];

		if (!routine_step__stores_to(&routine->steps[node], slot))
			continue;
		if (copy.size && copy.from < FIRST_FLOAT_REGISTER)
			return derive(routine, node, copy.from, offset, depth + 1);
		break;
	}
	return (struct address){};
}

static struct address derive(struct routine *routine, u32 node, int holder, s64 offset, int depth)
{
	const struct effect *maker;
	struct contents contents;
	struct content base;

	routine__contents(routine, node, &contents);
	base = contents.of[holder];
	maker = &routine->steps[base.node].effect;
	if (depth < MAX_DERIVATIONS && base.origin == ORIGIN_MADE && maker->takes_address &&
	    !maker->access.is_vague)
		return address_of_step(routine, base.node, offset, depth + 1);
	if (depth < MAX_DERIVATIONS && base.holder >= REGISTER_COUNT) {
		struct address spilled = address_by_spill(routine, base, offset, depth);

		if (spilled.kind == ADDRESS_FRAME)
			return spilled;
	}
	return (struct address){ ADDRESS_POINTER, offset, base };
}

struct address routine__address(struct routine *routine, u32 node, int holder, s64 offset)
{
	return derive(routine, node, holder, offset, 0);
}

struct address routine__accessed(struct routine *routine, u32 node)
{
	return address_of_step(routine, node, 0, 0);
}
