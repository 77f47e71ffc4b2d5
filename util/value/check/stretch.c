// SPDX-License-Identifier: GPL-2.0
#include "util/value/check/stretch.h"

#include <sys/param.h>

#include "util/base/string.h"
#include "util/code/leaf.h"
#include "util/code/reference.h"
#include "util/dwarf/block.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/scope.h"

#define MAX_STRETCH 512 /* instructions */
#define MAX_GLOBAL_ARRAY (1 << 20)

enum relation {
	UNRELATED,
	ALIKE,	  /* the same offset from another pointer */
	POSSIBLE, /* an address that is worked out, and may be it */
	SAME,
};

static bool overlaps(const struct watch *watch, s64 watched, s64 offset, u64 size)
{
	return (u64)watched - offset < size || (u64)offset - watched < watch->size;
}

static bool is_behind_pointer(struct address address)
{
	return address.kind == ADDRESS_POINTER || address.kind == ADDRESS_UNKNOWN;
}

/* Where the pointer that @address counts from was loaded from; unknown if it was not. */
static struct address source_of_base(const struct watch *watch, struct address address)
{
	return address.kind == ADDRESS_POINTER && address.base.origin == ORIGIN_MADE &&
			       watch->routine->steps[address.base.node].effect.access.size ?
		       routine__accessed(watch->routine, address.base.node) :
		       (struct address){};
}

/* A library reaches its globals through the GOT. */
static struct address resolve(const struct watch *watch, struct address address)
{
	struct address slot =
		watch->binding.is_slot ? source_of_base(watch, address) : (struct address){};

	if (slot.kind != ADDRESS_IMAGE || (u64)slot.offset != watch->binding.address)
		return address;
	return (struct address){ ADDRESS_IMAGE, (u64)watch->address.offset - watch->binding.offset +
							address.offset };
}

/* Whether an access with an index goes to an array of which the watched bytes are an element. */
static bool is_same_array(const struct watch *watch, u32 node)
{
	const struct memory_access *access = &watch->routine->steps[node].effect.access;
	struct address start;

	if (access->size != watch->size)
		return false;
	/* Such a store may also be to a variable of the thread, whose address is not known. */
	if (access->base >= REGISTER_COUNT)
		return watch->address.kind == ADDRESS_IMAGE ?
			       (u64)watch->address.offset - access->offset < MAX_GLOBAL_ARRAY :
			       watch->is_of_thread;
	start = resolve(watch,
			routine__address(watch->routine, node, access->base, access->offset));
	if (!address__has_same_base(start, watch->address))
		return watch->address.kind == ADDRESS_UNKNOWN && !watch->displacement;
	return start.offset <= watch->address.offset &&
	       (u64)(watch->address.offset - start.offset) % watch->size == 0;
}

static bool is_made_of_constants(const struct watch *watch, struct address address)
{
	u32 maker = address.base.node;

	if (address.kind != ADDRESS_POINTER)
		return false;
	if (address.base.origin == ORIGIN_ENTRY)
		return !argument_number(watch->frame->arch, address.base.holder);
	return address.base.origin == ORIGIN_MADE && !routine__is_call(watch->routine, maker) &&
	       !watch->routine->steps[maker].effect.access.size;
}

/*
 * In a module, the loader has yet to fill in which global an instruction names. Where instructions
 * name none, the code works out the address of a global, or of its slot in the GOT.
 */
static bool may_be_global(const struct watch *watch, struct address address)
{
	if (watch->frame->arch->names_globals)
		return address.kind == ADDRESS_IMAGE && watch->frame->target->layout.is_relocatable;
	return is_made_of_constants(watch, address) ||
	       is_made_of_constants(watch, source_of_base(watch, address));
}

static enum relation relation_of(const struct watch *watch, u32 node)
{
	const struct memory_access *access = &watch->routine->steps[node].effect.access;
	struct address address;

	if (!access->size)
		return UNRELATED;
	if (access->is_vague)
		return is_same_array(watch, node) ? POSSIBLE : UNRELATED;
	address = resolve(watch, routine__accessed(watch->routine, node));
	if (watch->address.kind == ADDRESS_IMAGE && access->size >= watch->size &&
	    may_be_global(watch, address))
		return POSSIBLE;
	if (address__has_same_base(address, watch->address))
		return overlaps(watch, watch->address.offset, address.offset, access->size) ?
			       SAME :
			       UNRELATED;
	return is_behind_pointer(address) && is_behind_pointer(watch->address) &&
			       overlaps(watch, watch->displacement, access->offset, access->size) ?
		       ALIKE :
		       UNRELATED;
}

static enum relation relation_of_store(const struct watch *watch, u32 node)
{
	return watch->routine->steps[node].effect.access.is_store ? relation_of(watch, node) :
								    UNRELATED;
}

bool watch__is_stored_by(const struct watch *watch, u32 node)
{
	bool is_near = watch->first <= node && node <= watch->last;

	return relation_of_store(watch, node) >=
	       (is_near || watch->has_other_pointer ? ALIKE : POSSIBLE);
}

bool watch__may_be_stored_by(const struct watch *watch, u32 node)
{
	return relation_of_store(watch, node);
}

bool watch__may_be_freed_by(const struct watch *watch, u32 node)
{
	const struct instructions *code = &watch->routine->flow.code;
	const char *callee = node < code->count && is_behind_pointer(watch->address) ?
				     callee_name(watch->frame->target, &code->items[node]) :
				     NULL;

	/* The others are C++'s operators delete and delete[]. */
	return callee && (streq(callee, "free") || starts_with(callee, "_ZdlPv") ||
			  starts_with(callee, "_ZdaPv"));
}

enum turn watch__turn(const struct watch *watch, u32 node)
{
	struct line_row row = { flow__address(&watch->routine->flow, node) };
	struct frame *frame = watch->frame;
	struct dies scopes = {};
	u64 probed = frame->line;
	ARENA(scratch);

	line_at(&frame->scope, (struct image_addr){ row.address }, &row.line);
	scopes_between(&scratch, &frame->subprogram, &frame->scope, &scopes);
	vec__push(&scratch, &scopes, frame->scope);
	for (size_t i = scopes.count; i--;) {
		Dwarf_Die *scope = &scopes.items[i];
		u64 line;

		if (!die__is_function(scope) || dwarf_haspc(scope, row.address) <= 0) {
			die__number(scope, DW_AT_call_line, &probed);
			continue;
		}
		line = line_in_scope(scope, row);
		if (line == probed && i + 1 < scopes.count)
			return TURN_EITHER;
		if (line)
			return line < probed ? TURN_BEFORE : TURN_AFTER;
		break;
	}
	return TURN_UNKNOWN;
}

bool watch__may_be_seen_by(const struct watch *watch, u32 call)
{
	const struct instruction *instruction = &watch->routine->flow.code.items[call];
	struct leaf leaf;
	Dwarf_Die unit;

	if (!instruction->has_destination ||
	    !dwarf_diecu(&watch->frame->subprogram, &unit, NULL, NULL) ||
	    dwarf_haspc(&unit, instruction->destination.value) <= 0 ||
	    !read_leaf(watch->frame->target, instruction, &leaf))
		return true;
	for (u64 rest = leaf.inputs & ~watch->frame->arch->effects->kept_by_calls; rest;
	     rest &= rest - 1) {
		if (address__has_same_base(
			    routine__address(watch->routine, call, __builtin_ctzll(rest), 0),
			    watch->address))
			return true;
	}
	return false;
}

static bool ends_stretch(const struct watch *watch, u32 node, enum stretch_kind kind)
{
	const struct memory_access *access = &watch->routine->steps[node].effect.access;

	if (routine__is_call(watch->routine, node))
		return (kind != STRETCH_AHEAD || !watch->is_private) &&
		       watch__may_be_seen_by(watch, node);
	if (access->is_store)
		return access->size >= watch->size && relation_of(watch, node) == SAME;
	/* The load of an earlier line may belong to the very assignment whose store is dropped. */
	return kind == STRETCH_UNREAD && relation_of(watch, node) == SAME &&
	       watch__turn(watch, node) == TURN_AFTER;
}

static void add_neighbours(struct stretch *stretch, struct arena *arena, const struct flow *flow,
			   u32 node, enum stretch_kind kind)
{
	bool is_ahead = kind != STRETCH_BEHIND;

	vec_for_each(next,
		     is_ahead ? &flow->nodes[node].successors : &flow->nodes[node].predecessors) {
		bool turns = is_ahead ? flow__is_back_edge(flow, node, *next) :
					flow__is_back_edge(flow, *next, node);

		stretch->meets_loop |= turns;
		if (stretch->has[*next] || (turns && kind != STRETCH_UNREAD))
			continue;
		stretch->has[*next] = true;
		vec__push(arena, &stretch->nodes, *next);
	}
}

struct stretch watch__stretch(const struct watch *watch, struct arena *arena,
			      enum stretch_kind kind)
{
	const struct flow *flow = &watch->routine->flow;
	struct stretch stretch = { .has = arena__alloc(arena, flow->node_count, sizeof(bool)) };

	if (kind == STRETCH_BEHIND) {
		add_neighbours(&stretch, arena, flow, watch->probe, kind);
	} else {
		stretch.has[watch->probe] = true;
		vec__push(arena, &stretch.nodes, watch->probe);
	}
	for (size_t i = 0; i < MIN(stretch.nodes.count, MAX_STRETCH); i++) {
		if (!ends_stretch(watch, stretch.nodes.items[i], kind))
			add_neighbours(&stretch, arena, flow, stretch.nodes.items[i], kind);
	}
	return stretch;
}
