// SPDX-License-Identifier: GPL-2.0
/*
 * Holds a line against the block that it is in. gcc's markers are at the starts of statements, so
 * their columns show the blocks without the source.
 *
 *	1 if (ready) {              the parent
 *	2         if (verbose)      a sibling
 *	3                 report();
 *	4         count++;          the probed line
 *	5         done();
 *	6 }
 *
 * A path from line 2 to line 5 that does not pass line 4 has lost a pass. One that gets to line 4
 * without line 2 is in a tail that another path shares.
 */
#include "util/place/line/block.h"

#include <limits.h>
#include <sys/param.h>

#include "util/base/string.h"

/* Siblings that lie further back give mostly needless warnings. */
#define MAX_SIBLINGS 3

struct source_block {
	int column;
	int parent;	 /* 0 at the top of the function */
	int first, last; /* the lines around the probed one, as far as the nearest labels */
	int last_nested; /* the last line before the probed one that lies deeper; or 0 */
};

/* What a path has passed. */
enum {
	LED = 1,     /* the sibling, and not yet the probed line */
	WENT_ON = 2, /* and then some line that does not lie between the two */
};

struct sibling_search {
	const struct line_walk *walk;
	const struct source_block *block;
	int sibling;
	bool is_followed;  /* else the two are alternatives, as after "else" or "case" */
	bool is_overtaken; /* by a later line of the block */
	bool is_skipped;   /* a path returns, or comes to the sibling again */
	bool is_shared;
};

static bool is_marker(const struct line_walk *walk, const struct body_row *row)
{
	return row->is_statement && !row->is_call && streq_or_null(row->line.file, walk->line.file);
}

/* The last line before @number with a marker at @column or further left; or 0. */
static int line_before(const struct line_walk *walk, int number, int column)
{
	int found = 0;

	vec_for_each(row, body__rows_of(walk->body, walk->copy)) {
		if ((*row)->line.number < number && (*row)->column <= column &&
		    is_marker(walk, *row))
			found = MAX(found, (*row)->line.number);
	}
	return found;
}

static struct source_block block_of(const struct line_walk *walk)
{
	struct source_block block = { .column = INT_MAX, .last = INT_MAX };
	int ours = walk->line.number;

	vec_for_each(occurrence, &walk->ours)
		block.column = MIN(block.column, event_of(walk, occurrence)->row->column);
	block.parent = line_before(walk, ours, block.column - 1);
	block.first = block.parent + 1;
	vec_for_each(item, body__rows_of(walk->body, walk->copy)) {
		const struct body_row *row = *item;

		if (row->line.number > ours && row->column < block.column && is_marker(walk, row))
			block.last = MIN(block.last, row->line.number - 1);
		if (row->line.number < ours && row->column > block.column && is_marker(walk, row))
			block.last_nested = MAX(block.last_nested, row->line.number);
	}
	vec_for_each(label, &walk->body->labels) {
		if (!streq_or_null(label->file, walk->line.file))
			continue;
		if (label->number > ours)
			block.last = MIN(block.last, label->number - 1);
		else
			block.first = MAX(block.first, label->number);
	}
	return block;
}

/* If @node is a conditional branch of the walk's copy itself, and not of a callee, its line. */
static int branch_line(const struct line_walk *walk, u32 node)
{
	struct body_row *row;

	if (!walk->flow->code.items[node].is_conditional)
		return 0;
	row = own_row_at(walk, node);
	return row ? row->line.number : 0;
}

static unsigned int pass_event(struct sibling_search *search, u32 node, const struct event *event,
			       unsigned int state)
{
	const struct line_walk *walk = search->walk;
	int number = event->row->owner == walk->copy ? event->row->line.number : 0;

	if (event->is_ours) {
		search->is_followed |= state == LED;
		search->is_shared |=
			!state && event->is_probed &&
			walk->flow->nodes[first_of_block(walk->flow, node)].predecessors.count > 1;
		return WENT_ON;
	}
	if (number == search->sibling) {
		search->is_skipped |= state == (LED | WENT_ON);
		return LED;
	}
	if (!state || (search->sibling < number && number < walk->line.number))
		return state;
	search->is_overtaken |=
		state == LED && walk->line.number < number && number <= search->block->last;
	return state | WENT_ON;
}

static void follow_paths(struct sibling_search *search)
{
	const struct line_walk *walk = search->walk;
	const struct flow *flow = walk->flow;
	u8 *seen = arena__alloc(walk->arena, flow->node_count, sizeof(*seen));
	VEC(struct sibling_visit {
		u32 node;
		unsigned int state;
	})
	pending = {};

	vec__push(walk->arena, &pending, (struct sibling_visit){ flow->entry });
	while (pending.count) {
		struct sibling_visit now = pending.items[--pending.count];

		vec_for_each(event, &walk->steps[now.node].events)
			now.state = pass_event(search, now.node, event, now.state);
		search->is_skipped |=
			now.state & LED && now.node < flow->code.count && is_exit(flow, now.node);
		vec_for_each(next, &flow->nodes[now.node].successors) {
			if (!(seen[*next] & 1U << now.state))
				vec__push(walk->arena, &pending,
					  (struct sibling_visit){ *next, now.state });
			seen[*next] |= 1U << now.state;
		}
	}
}

static bool has_branch(const struct line_walk *walk, int first, int last)
{
	for (u32 node = 0; node < walk->flow->code.count; node++) {
		int number = branch_line(walk, node);

		if (first <= number && number <= last)
			return true;
	}
	return false;
}

/* The marker of a mere "return" or "goto" is often lost, so any branch may be one. */
static bool may_jump_away(const struct sibling_search *search)
{
	return has_branch(search->walk, search->sibling, search->walk->line.number - 1) ||
	       search->block->last_nested >= search->sibling;
}

/* A path that knows a test's outcome goes around it. The sibling before it tells more. */
static bool may_be_known_test(const struct sibling_search *search)
{
	return has_branch(search->walk, search->sibling, search->sibling) &&
	       line_before(search->walk, search->sibling, search->block->column) >=
		       search->block->first;
}

/* In a loop, gcc's copies of the test make that too common to mean much. */
static bool is_reached_around_its_test(const struct line_walk *walk,
				       const struct source_block *block)
{
	struct sibling_search search = { walk, block, block->parent };

	if (!block->parent || block->first != block->parent + 1 || walk->loops.count ||
	    !has_branch(walk, block->parent, block->parent))
		return false;
	follow_paths(&search);
	return search.is_followed && search.is_shared;
}

unsigned int line_walk__compare_with_siblings(const struct line_walk *walk)
{
	struct source_block block = block_of(walk);
	int sibling = walk->line.number;

	if (is_reached_around_its_test(walk, &block))
		return MISCOUNT_SHARED;
	for (int i = 0; i < MAX_SIBLINGS; i++) {
		struct sibling_search search = { walk, &block };

		search.sibling = sibling = line_before(walk, sibling, block.column);
		if (sibling < block.first)
			break;
		follow_paths(&search);
		if (!search.is_followed)
			break;
		if (search.is_overtaken || (search.is_skipped && !may_jump_away(&search)))
			return MISCOUNT_BYPASSED;
		if (search.is_shared && !may_be_known_test(&search))
			return MISCOUNT_SHARED;
	}
	return 0;
}

/* Whether every path from @branch meets a probe before it returns or comes there again. */
static bool always_hits(const struct line_walk *walk, u32 branch)
{
	const bool *is_unhit = line_walk__find_unhit(walk, branch);

	for (u32 node = 0; node < walk->flow->node_count; node++) {
		const struct flow_node *links = &walk->flow->nodes[node];

		if (is_unhit[node] && !is_dead_end(walk->flow, node) &&
		    (links->leaves || !links->successors.count ||
		     flow_indexes__contain(&links->successors, branch)))
			return false;
	}
	return true;
}

/* Of a branch that can never run, gcc may keep the last marker, right behind that of the test. */
static bool is_rest_of_dropped_branch(const struct line_walk *walk, int parent)
{
	vec_for_each(occurrence, &walk->ours) {
		const struct event *event = event_of(walk, occurrence);

		if (event->is_probed && occurrence->index &&
		    occurrence->index + 1 < walk->steps[occurrence->node].events.count &&
		    event[-1].row->line.number == parent &&
		    event[1].row->column < event->row->column)
			return walk->line.number > parent + 1;
	}
	return false;
}

bool line_walk__ignores_its_condition(const struct line_walk *walk)
{
	int parent = block_of(walk).parent;
	bool has_test = false;

	for (u32 node = 0; parent && node < walk->flow->code.count; node++) {
		if (branch_line(walk, node) != parent)
			continue;
		if (!always_hits(walk, node))
			return false;
		has_test = true;
	}
	return has_test || is_rest_of_dropped_branch(walk, parent);
}
