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
