// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/hoist.h"

#include "util/place/line/bypass.h"

/* The head of a loop is its first line, or has a branch that leaves it. */
static bool is_in_body_of(const struct line_walk *walk, const struct line_loop *loop)
{
	bool has_earlier_line = false;

	vec_for_each(node, &loop->members) {
		int number = line_walk__effect_line(walk, *node);

		has_earlier_line |= number && number < walk->line.number;
		vec_for_each(next, &walk->flow->nodes[*node].successors) {
			if (number == walk->line.number &&
			    !flow_indexes__contain(&loop->members, *next))
				return false;
		}
	}
	return has_earlier_line;
}

/* A turn that was peeled off repeats the line's effect or, if it has none, a column. */
static bool may_be_whole_pass(const struct line_walk *walk, const struct occurrence *piece,
			      const struct line_loop *loop)
{
	bool has_effect = false, repeats_column = false;

	for (u32 node = 0; node < walk->flow->code.count; node++) {
		if (line_walk__effect_line(walk, node) != walk->line.number)
			continue;
		if (!flow_indexes__contain(&loop->members, node))
			return true;
		has_effect = true;
	}
	vec_for_each(other, &walk->ours) {
		repeats_column |=
			flow_indexes__contain(&loop->members, other->node) &&
			event_of(walk, other)->row->column == event_of(walk, piece)->row->column;
	}
	return has_effect ? line_walk__has_peeled_turn(walk, loop) : repeats_column;
}

static bool is_hoisted_from(const struct line_walk *walk, const struct occurrence *piece,
			    const struct line_loop *loop)
{
	bool *is_reached;
	ARENA(scratch);

	if (flow_indexes__contain(&loop->members, piece->node) || !is_in_body_of(walk, loop))
		return false;
	is_reached = arena__alloc(&scratch, walk->flow->node_count, sizeof(*is_reached));
	flow__reach(walk->flow, piece->node, is_reached);
	return is_reached[loop->head] && !may_be_whole_pass(walk, piece, loop);
}

bool line_walk__is_hoisted_piece(const struct line_walk *walk, const struct occurrence *piece)
{
	vec_for_each(loop, &walk->loops) {
		if (is_hoisted_from(walk, piece, loop))
			return true;
	}
	return false;
}
