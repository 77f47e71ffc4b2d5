// SPDX-License-Identifier: GPL-2.0
/*
 * Where the compiler knows the outcome of a test, it sends that path around the line and keeps no
 * trace of the pass. Where it merges the tails of two paths, it keeps the lines of one. The sign of
 * either is a path that runs a line without the line that it depends on (outline.h).
 */
#include "util/place/line/bypass.h"

#include <limits.h>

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

static bool leads_to_a_hit(const struct line_walk *walk, u32 node)
{
	bool *is_reached = arena__alloc(walk->arena, walk->flow->node_count, sizeof(*is_reached));

	flow__reach(walk->flow, node, is_reached);
	vec_for_each(occurrence, &walk->ours) {
		if (event_of(walk, occurrence)->is_probed && is_reached[occurrence->node])
			return true;
	}
	return false;
}

bool line_walk__runs_without_a_hit(const struct line_walk *walk)
{
	const bool *is_unhit = line_walk__find_unhit(walk, walk->flow->entry);

	for (u32 node = 0; node < walk->flow->code.count; node++) {
		struct body_row *row = is_unhit[node] ? own_row_at(walk, node) : NULL;

		/* A call that is reached like that is mostly a tail which other lines share. */
		if (row && is_our_row(walk, row) && line_walk__effect_line(walk, node) &&
		    walk->flow->code.items[node].kind != INSTRUCTION_CALL &&
		    !leads_to_a_hit(walk, node))
			return true;
	}
	return false;
}

/* The line of the first effect in the block that starts at @node, or 0. */
static int first_effect_line(const struct line_walk *walk, u32 node)
{
	u32 last = last_of_block(walk->flow, node);
	int number = 0;

	while (!number && node <= last && node < walk->flow->code.count)
		number = line_walk__effect_line(walk, node++);
	return number;
}

bool line_walk__is_test_bypassed(const struct line_walk *walk)
{
	const struct flow *flow = walk->flow;
	int nearest = INT_MAX;
	u32 outcome = 0;

	for (u32 node = 0; node < flow->code.count; node++) {
		if (!flow->code.items[node].is_conditional ||
		    line_walk__effect_line(walk, node) != walk->line.number)
			continue;
		/* That of an inlined call leads to the next line, where other paths may meet. */
		if (walk->body->has_markers && !own_row_at(walk, node))
			continue;
		vec_for_each(next, &flow->nodes[node].successors) {
			int number = first_effect_line(walk, *next);

			if (number > walk->line.number && number < nearest) {
				nearest = number;
				outcome = *next;
			}
		}
	}
	return nearest != INT_MAX && line_walk__find_unhit(walk, walk->flow->entry)[outcome];
}

static bool is_same_place(const struct body_row *a, const struct body_row *b)
{
	return source_line__equal(a->line, b->line) && a->column == b->column;
}

/* The row of @node, if that is a call of the walk's own copy. */
static struct body_row *row_of_call(const struct line_walk *walk, u32 node)
{
	struct body_row *row = own_row_at(walk, node);

	return row && walk->flow->code.items[node].kind == INSTRUCTION_CALL ? row : NULL;
}

bool line_walk__has_peeled_turn(const struct line_walk *walk, const struct line_loop *loop)
{
	const struct flow *flow = walk->flow;
	bool *seen = arena__alloc(walk->arena, flow->node_count, sizeof(*seen));
	VEC(struct body_row *) calls = {};
	struct flow_indexes pending = {};

	vec_for_each(node, &loop->members) {
		struct body_row *row = row_of_call(walk, *node);

		seen[*node] = true;
		if (row)
			vec__push(walk->arena, &calls, row);
	}
	vec__push(walk->arena, &pending, loop->head);
	while (calls.count && pending.count) {
		u32 node = pending.items[--pending.count];

		vec_for_each(before, &flow->nodes[node].predecessors) {
			struct body_row *row = row_of_call(walk, *before);

			if (seen[*before])
				continue;
			seen[*before] = true;
			vec_for_each(call, &calls) {
				if (row && is_same_place(row, *call))
					return true;
			}
			if (!row)
				vec__push(walk->arena, &pending, *before);
		}
	}
	return false;
}

bool line_walk__is_lost_in_peeled_turn(const struct line_walk *walk)
{
	vec_for_each(loop, &walk->loops) {
		bool is_only_in_loop = true;

		vec_for_each(occurrence, &walk->ours)
			is_only_in_loop &= flow_indexes__contain(&loop->members, occurrence->node);
		if (is_only_in_loop && line_walk__has_peeled_turn(walk, loop))
			return true;
	}
	return false;
}
