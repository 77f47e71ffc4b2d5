// SPDX-License-Identifier: GPL-2.0
#include "util/value/check/stretch.h"

#include <sys/param.h>

#define MAX_STRETCH 512 /* instructions */

enum relation {
	UNRELATED,
	ALIKE,
	SAME
};

static bool overlaps(const struct watch *watch, s64 watched, s64 offset, u64 size)
{
	return (u64)watched - offset < size || (u64)offset - watched < watch->size;
}

static bool is_behind_pointer(struct address address)
{
	return address.kind == ADDRESS_POINTER || address.kind == ADDRESS_UNKNOWN;
}

static enum relation relation_of(const struct watch *watch, u32 node)
{
	const struct memory_access *access = &watch->routine->steps[node].effect.access;
	struct address address;

	if (!access->size || access->is_vague)
		return UNRELATED;
	address = routine__accessed(watch->routine, node);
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
	       (is_near || watch->has_other_pointer ? ALIKE : SAME);
}

bool watch__may_be_stored_by(const struct watch *watch, u32 node)
{
	return relation_of_store(watch, node);
}

static bool ends_stretch(const struct watch *watch, u32 node, enum stretch_kind kind)
{
	const struct memory_access *access = &watch->routine->steps[node].effect.access;

	if (routine__is_call(watch->routine, node))
		return kind != STRETCH_AHEAD || !watch->is_unset;
	return (access->is_store ? access->size >= watch->size : kind == STRETCH_UNREAD) &&
	       relation_of(watch, node) == SAME;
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
