// SPDX-License-Identifier: GPL-2.0
/*
 * An address in the frame exposes the variable that the debug info has there. If there is none, it
 * exposes the rest of the frame. That matters since clang mixes spill slots among such variables.
 */
#include "util/code/exposure.h"

#include <sys/param.h>

#include "util/dwarf/die.h"
#include "util/dwarf/type.h"

#define FROM_CFA (NO_REGISTER + 1) /* as a base */

struct frame_part {
	s64 start, end;
	const struct routine_step *taker; /* of the address; NULL for those that are not constant */
};

struct exposure {
	VEC(struct frame_part) parts;
};

/* The memory that a variable has, at some time. */
DEFINE_VEC(objects, struct memory_access);

static unsigned int frame_base_of(Dwarf_Die *subprogram)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation(dwarf_attr(subprogram, DW_AT_frame_base, &attribute), &ops, &count) ||
	    count != 1)
		return NO_REGISTER;
	if (ops->atom >= DW_OP_reg0 && ops->atom <= DW_OP_reg31)
		return ops->atom - DW_OP_reg0;
	return ops->atom == DW_OP_call_frame_cfa ? FROM_CFA : NO_REGISTER;
}

static void add_locations(struct arena *arena, Dwarf_Die *variable, unsigned int frame_base,
			  struct objects *objects)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute attribute;
	ptrdiff_t next = 0;
	struct type type;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &attribute) || !type__of(variable, &type))
		return;
	while ((next = dwarf_getlocations(&attribute, next, &base, &start, &end, &ops, &count)) >
	       0) {
		struct memory_access object = { MIN(type__size(&type), UINT32_MAX), frame_base };

		if (count != 1)
			continue;
		if (ops->atom >= DW_OP_breg0 && ops->atom <= DW_OP_breg31)
			object.base = ops->atom - DW_OP_breg0;
		else if (ops->atom != DW_OP_fbreg)
			continue;
		object.offset = (s64)ops->number;
		vec__push(arena, objects, object);
	}
}

static void add_objects(struct arena *arena, Dwarf_Die *scope, unsigned int frame_base, int depth,
			struct objects *objects)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			add_locations(arena, &child, frame_base, objects);
		else if (tag != DW_TAG_subprogram && depth < MAX_DIE_DEPTH)
			add_objects(arena, &child, frame_base, depth + 1, objects);
	}
}

/* No object of a function reaches into its caller's frame. */
static struct frame_part rest_from(s64 offset)
{
	return (struct frame_part){ offset, offset < 0 && offset != INT64_MIN ? 0 : INT64_MAX };
}

/* Variables that are never alive together may share an address. */
static struct frame_part part_exposed_by(const struct routine_step *step,
					 const struct objects *objects)
{
	const struct memory_access *access = &step->effect.access;
	struct frame_part part = { step->offset, step->offset };

	vec_for_each(object, objects) {
		u64 skipped = (u64)(object->base == FROM_CFA ? step->offset : access->offset) -
			      object->offset;

		if ((object->base != FROM_CFA && object->base != access->base) ||
		    skipped >= object->size)
			continue;
		part.start = MIN(part.start, step->offset - (s64)skipped);
		part.end = MAX(part.end, step->offset - (s64)skipped + object->size);
	}
	return part.start < part.end ? part : rest_from(step->offset);
}

static void find_exposure(struct routine *routine)
{
	struct arena *arena = routine->flow.arena;
	struct objects objects = {};
	ARENA(scratch);

	routine->exposure = arena__new(arena, struct exposure);
	vec__push(arena, &routine->exposure->parts, rest_from(routine->lowest_vague));
	add_objects(&scratch, &routine->subprogram, frame_base_of(&routine->subprogram), 0,
		    &objects);
	for (u32 node = 0; node < routine->flow.code.count; node++) {
		const struct routine_step *step = &routine->steps[node];
		struct frame_part part;

		if (!step->is_in_frame || !step->effect.takes_address)
			continue;
		part = part_exposed_by(step, &objects);
		part.taker = step;
		vec__push(arena, &routine->exposure->parts, part);
	}
}

bool routine__exposes(struct routine *routine, s64 offset, u64 size)
{
	s64 end = offset + (s64)size;

	if (end <= routine->lowest_exposed)
		return false;
	/* Elsewhere a slot may have two offsets: see FROM_STACK_POINTER. */
	if (!routine->target->arch->call_pushes)
		return true;
	if (!routine->exposure)
		find_exposure(routine);
	vec_for_each(part, &routine->exposure->parts) {
		if (offset < part->end && part->start < end)
			return true;
	}
	return false;
}

enum slot_state {
	SLOT_UNKNOWN_TO_OTHERS,
	SLOT_EXPOSED,
	SLOT_SET
};

/* It may count from another base: see FROM_STACK_POINTER. */
static bool may_store_directly(const struct routine *routine, u32 node, s64 offset)
{
	const struct routine_step *step = &routine->steps[node];
	const struct arch *arch = routine->target->arch;

	/* A push into the function's own slots only makes room. */
	if (arch->call_pushes && step->effect.changed == register_bit(arch->stack_pointer))
		return false;
	if (step->effect.changed == ALL_REGISTERS || routine_step__stores_to(step, offset))
		return true;
	if (!step->is_in_frame)
		return step->effect.access.is_store &&
		       step->effect.access.base == arch->stack_pointer;
	return step->effect.access.is_store &&
	       (step->offset >= FROM_STACK_POINTER) != (offset >= FROM_STACK_POINTER);
}

bool routine__may_have_set(struct routine *routine, u32 probe, s64 offset)
{
	const struct flow *flow = &routine->flow;
	ARENA(scratch);
	struct flow_indexes order = flow__forward_order(flow, &scratch);
	u8 *states = arena__alloc(&scratch, flow->node_count, sizeof(*states));

	if (!routine->exposure)
		find_exposure(routine);
	vec_for_each(part, &routine->exposure->parts) {
		if ((part->start <= offset && offset < part->end) ||
		    !routine->target->arch->call_pushes)
			states[part->taker ? part->taker - routine->steps : flow->entry] =
				SLOT_EXPOSED;
	}
	vec_for_each(node, &order) {
		u8 state = states[*node];

		/* One node stands for all indirect jumps, so the order says nothing of several. */
		if (!flow->nodes[*node].closed ||
		    (*node == flow->code.count && flow->nodes[*node].predecessors.count > 1))
			state = SLOT_SET;
		if (*node == probe)
			return state == SLOT_SET;
		if (may_store_directly(routine, *node, offset) ||
		    (state == SLOT_EXPOSED && routine__may_store_unseen(routine, *node)))
			state = SLOT_SET;
		vec_for_each(next, &flow->nodes[*node].successors)
			states[*next] = MAX(states[*next], state);
	}
	return true;
}
