// SPDX-License-Identifier: GPL-2.0
/*
 * Where the compiler knows the outcome of a test, it sends that path around the line and keeps no
 * trace of the pass. Where it merges the tails of two paths, it keeps the lines of one. The sign of
 * either is a path that runs a line without the line that it depends on (outline.h).
 */
#include "util/place/line/bypass.h"

#include "util/base/string.h"

struct bypass_search {
	const struct line_walk *walk;
	int leader, last; /* the lines after the first, up to the second, depend on it */
	struct bypass found;
};

static bool block_has_our_event(const struct line_walk *walk, u32 node)
{
	u32 last = last_of_block(walk->flow, node);

	vec_for_each(occurrence, &walk->ours) {
		if (occurrence->node >= node && occurrence->node <= last)
			return true;
	}
	return false;
}

/* Gives whether the path has passed the leader, once it is past @node. */
static bool advance(struct bypass_search *search, u32 node, bool has_passed)
{
	const struct line_walk *walk = search->walk;
	bool is_ordered = walk->body->has_markers;

	vec_for_each(event, &walk->steps[node].events) {
		int number = event->row->line.number;

		if (event->row->owner != walk->copy ||
		    !streq_or_null(event->row->line.file, walk->line.file) || number > search->last)
			continue;
		if (number == search->leader)
			has_passed = true;
		else if (number < search->leader)
			has_passed &= !is_ordered;
		else if (has_passed)
			search->found.is_followed = true;
		else if (is_ordered || !block_has_our_event(walk, node))
			search->found.is_bypassed = true;
	}
	return has_passed;
}

struct bypass line_walk__find_bypass(const struct line_walk *walk, int leader, int last)
{
	const struct flow *flow = walk->flow;
	u8 *seen = arena__alloc(walk->arena, flow->node_count, sizeof(*seen));
	struct bypass_search search = { walk, leader, last };
	VEC(struct row_position {
		u32 node;
		bool has_passed;
	})
	pending = {};

	vec__push(walk->arena, &pending, (struct row_position){ flow->entry });
	while (pending.count) {
		struct row_position now = pending.items[--pending.count];
		bool has_passed = advance(&search, now.node, now.has_passed);

		vec_for_each(next, &flow->nodes[now.node].successors) {
			if (!(seen[*next] & 1U << has_passed))
				vec__push(walk->arena, &pending,
					  (struct row_position){ *next, has_passed });
			seen[*next] |= 1U << has_passed;
		}
	}
	return search.found;
}
