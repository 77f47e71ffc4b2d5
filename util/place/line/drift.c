// SPDX-License-Identifier: GPL-2.0
/*
 * A compiler moves mere arithmetic to where it suits: out of a loop, or into the one branch that
 * uses the result. Calls, stores and branches stay on their paths. So without markers, such a line
 * is believed only beside the last "effect" that the source has before it, or the first after it.
 * A store moves too, but only from a loop to its end.
 */
#include "util/place/line/drift.h"

#include <limits.h>
#include <sys/param.h>

static bool block_has(const struct line_walk *walk, const int *lines, u32 node, int number)
{
	u32 last = last_of_block(walk->flow, node);

	for (node = first_of_block(walk->flow, node); node <= last; node++) {
		if (lines[node] == number)
			return true;
	}
	return false;
}

static bool opens_branch_of(const struct line_walk *walk, const int *lines, u32 node, int number)
{
	vec_for_each(before, &walk->flow->nodes[first_of_block(walk->flow, node)].predecessors) {
		if (lines[*before] == number && walk->flow->nodes[*before].successors.count > 1)
			return true;
	}
	return false;
}

/* Whether a loop without @node has the line @before and, unless 0, the line @after beside it. */
static bool is_left_out_of_loop(const struct line_walk *walk, const int *lines, u32 node,
				int before, int after)
{
	flow_for_each_loop(loop, walk->flow, walk->arena) {
		if (loop.has[node])
			continue;
		vec_for_each(member, &loop.members) {
			if (lines[*member] == before &&
			    (!after || block_has(walk, lines, *member, after)))
				return true;
		}
	}
	return false;
}

/* Whether the line @before, which leads to @node, runs again in a later loop that lacks ours. */
static bool is_only_in_peeled_turn(const struct line_walk *walk, const int *lines, u32 node,
				   int before)
{
	flow_for_each_loop(loop, walk->flow, walk->arena) {
		bool has_before = false, has_ours = false;

		if (loop.edge->head <= node)
			continue;
		vec_for_each(member, &loop.members)
			has_before |= lines[*member] == before;
		vec_for_each(occurrence, &walk->ours)
			has_ours |= loop.has[occurrence->node];
		if (has_before && !has_ours)
			return true;
	}
	return false;
}

static bool has_arithmetic_drifted(const struct line_walk *walk, const int *lines, u32 node,
				   int before, int after)
{
	if (before ? block_has(walk, lines, node, before) ||
			     opens_branch_of(walk, lines, node, before) :
		     first_of_block(walk->flow, node) == walk->flow->entry)
		return false;
	/* The last line of a loop's body and the first behind it have the same neighbours. */
	return (after != INT_MAX && !block_has(walk, lines, node, after)) ||
	       is_left_out_of_loop(walk, lines, node, before, 0);
}

unsigned int line_walk__find_drift(const struct line_walk *walk)
{
	int *lines = arena__alloc(walk->arena, walk->flow->node_count, sizeof(*lines));
	int before = 0, after = INT_MAX;
	bool has_store = false;

	for (u32 node = 0; node < walk->flow->code.count; node++) {
		lines[node] = line_walk__effect_line(walk, node);
		if (lines[node] < walk->line.number)
			before = MAX(before, lines[node]);
		else if (lines[node] > walk->line.number)
			after = MIN(after, lines[node]);
		else if (walk->flow->code.items[node].kind == INSTRUCTION_OTHER)
			has_store = true;
		else
			return 0;
	}
	vec_for_each(occurrence, &walk->ours) {
		u32 node = occurrence->node;

		if (!event_of(walk, occurrence)->is_probed)
			continue;
		if (has_store ? before && is_left_out_of_loop(walk, lines, node, before, after) :
				has_arithmetic_drifted(walk, lines, node, before, after))
			return MISCOUNT_HOISTED;
		if (!has_store && before && block_has(walk, lines, node, before) &&
		    is_only_in_peeled_turn(walk, lines, node, before))
			return MISCOUNT_UNROLLED;
	}
	return 0;
}
