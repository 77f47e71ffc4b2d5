// SPDX-License-Identifier: GPL-2.0
/*
 * Where the compiler knows the outcome of a test, it sends that path around the line and keeps no
 * trace of the pass. Where it merges the tails of two paths, it keeps the lines of one. The sign of
 * either is a path that runs a line without the line that it depends on (outline.h).
 */
#include "util/place/line/bypass.h"

#include "util/base/string.h"

enum stage {
	NOT_PASSED,
	PASSED,	  /* the leader */
	FOLLOWED, /* and then a line that depends on it */
};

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

static enum stage advance(struct bypass_search *search, u32 node, enum stage stage)
{
	const struct line_walk *walk = search->walk;
	bool is_ordered = walk->body->has_markers;

	vec_for_each(event, &walk->steps[node].events) {
		int number = event->row->line.number;

		if (event->row->owner != walk->copy ||
		    !streq_or_null(event->row->line.file, walk->line.file)) {
			search->found.is_left |= stage == PASSED;
			continue;
		}
		if (number > search->last)
			continue;
		if (number == search->leader) {
			stage = PASSED;
		} else if (number < search->leader) {
			stage = is_ordered ? NOT_PASSED : stage;
		} else if (stage != NOT_PASSED) {
			search->found.is_followed = true;
			stage = FOLLOWED;
		} else if (is_ordered || !block_has_our_event(walk, node)) {
			search->found.is_bypassed = true;
		}
	}
	search->found.is_left |= stage == PASSED && is_exit(walk->flow, node);
	return stage;
}

struct bypass line_walk__find_bypass(const struct line_walk *walk, int leader, int last)
{
	const struct flow *flow = walk->flow;
	u8 *seen = arena__alloc(walk->arena, flow->node_count, sizeof(*seen));
	struct bypass_search search = { walk, leader, last };
	VEC(struct row_position {
		u32 node;
		enum stage stage;
	})
	pending = {};

	vec__push(walk->arena, &pending, (struct row_position){ flow->entry });
	while (pending.count) {
		struct row_position now = pending.items[--pending.count];
		enum stage stage = advance(&search, now.node, now.stage);

		vec_for_each(next, &flow->nodes[now.node].successors) {
			if (!(seen[*next] & 1U << stage))
				vec__push(walk->arena, &pending,
					  (struct row_position){ *next, stage });
			seen[*next] |= 1U << stage;
		}
	}
	return search.found;
}
