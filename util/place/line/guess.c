// SPDX-License-Identifier: GPL-2.0
/*
 * Guesses whether a line's probes miscount when audit.c cannot tell: the source is missing, or is
 * not C or C++. It looks for the traces that optimizations leave in the code and the line table,
 * and misses more than audit.c does.
 */
#include <limits.h>
#include <sys/param.h>

#include "util/base/string.h"
#include "util/place/line/block.h"
#include "util/place/line/bypass.h"
#include "util/place/line/drift.h"
#include "util/place/line/outline.h"

/* 1 if a goto label after the line is at @address, -1 if only one before it is, else 0. */
static int label_order(const struct line_walk *walk, u64 address)
{
	const struct body *body = walk->body;
	int order = 0;

	for (size_t i = 0; i < body->labels.count; i++) {
		if (body->label_addresses.items[i] != address ||
		    !streq_or_null(body->labels.items[i].file, walk->line.file) ||
		    body->labels.items[i].number < walk->copy->declared.number)
			continue;
		if (body->labels.items[i].number > walk->line.number)
			return 1;
		order = -1;
	}
	return order;
}

static u64 end_of_block(const struct flow *flow, u32 node)
{
	return flow__address(flow, last_of_block(flow, node));
}

/*
 * Whether a marker at a join may belong to only one of the paths that meet there. A statement
 * without code that ends a branch, or comes just before a loop, has its marker at such an address.
 * The marker is taken to follow the join only if its line has code in the next block.
 */
static bool may_precede_join(const struct line_walk *walk, const struct occurrence *occurrence)
{
	const struct body_row *marker = event_of(walk, occurrence)->row;
	u64 end = end_of_block(walk->flow, occurrence->node);
	struct body *body = walk->body;
	int order = label_order(walk, marker->address);

	if (order)
		return order > 0;
	vec_for_each(row, &body->rows) {
		if (row < marker || row->address > end)
			continue;
		if (is_our_row(walk, row) && body__has_code(body, row))
			return false;
	}
	return true;
}

bool line_walk__has_left_its_branch(const struct line_walk *walk)
{
	vec_for_each(occurrence, &walk->ours) {
		if (walk->body->has_markers && event_of(walk, occurrence)->is_probed &&
		    may_precede_join(walk, occurrence))
			return line_walk__ignores_its_condition(walk);
	}
	return false;
}

/* gcc's scheduler can move a marker up, in between an earlier line's marker and its branch. */
static bool is_hoisted(const struct line_walk *walk, const struct occurrence *occurrence)
{
	const struct body_row *marker = event_of(walk, occurrence)->row;
	u64 end = end_of_block(walk->flow, occurrence->node);
	struct body *body = walk->body;
	struct body_row *branch = body__row_at(body, end);
	u32 node;

	if (!flow__find(walk->flow, end, &node) || !walk->flow->code.items[node].is_conditional)
		return false;
	if (!branch || branch->line.number >= marker->line.number ||
	    body__owner(body, branch) != walk->copy)
		return false;
	for (const struct body_row *row = marker; row <= branch; row++) {
		if (row->is_statement && row->line.number < marker->line.number &&
		    streq(row->line.file, marker->line.file) &&
		    row->line.number >= walk->copy->declared.number)
			return false;
	}
	return true;
}

static unsigned int doubts_about(const struct line_walk *walk, const struct occurrence *occurrence)
{
	const struct event *event = event_of(walk, occurrence);

	/* Without markers, an unrolled statement looks like one that is scheduled in pieces. */
	if (!walk->body->has_markers)
		return event->is_copied && event->continues ? MISCOUNT_UNROLLED : 0;
	if (event->is_probed && is_hoisted(walk, occurrence))
		return MISCOUNT_HOISTED;
	if (event->is_probed && walk->flow->nodes[occurrence->node].is_join &&
	    may_precede_join(walk, occurrence))
		return MISCOUNT_SHARED;
	return 0;
}

/* The line of @row, if that is in the walk's own copy; else 0. */
static int number_in_copy(const struct line_walk *walk, struct body_row *row)
{
	return row && body__owner(walk->body, row) == walk->copy ? row->line.number : 0;
}

/* Whether the block of @node ends with a test of our line that closes a loop. */
static bool ends_turn(const struct line_walk *walk, u32 node)
{
	const struct flow *flow = walk->flow;
	u32 last = last_of_block(flow, node);
	struct body_row *row = body__row_at(walk->body, flow__address(flow, last));

	if (!flow->code.items[last].is_conditional || !row || !is_our_row(walk, row))
		return false;
	vec_for_each(edge, &flow->back_edges) {
		if (edge->from == last)
			return true;
	}
	return false;
}

/* The first and the last line of the walk's copy among @nodes. */
static struct line_span span_of(const struct line_walk *walk, const struct flow_indexes *nodes)
{
	struct line_span span = { INT_MAX, 0 };

	vec_for_each(node, nodes) {
		const struct body_row *row = own_row_at(walk, *node);

		if (!row)
			continue;
		span.first = MIN(span.first, row->line.number);
		span.last = MAX(span.last, row->line.number);
	}
	return span;
}

/* Whether the loops around our line have a later one, which the "while" of a "do" has not. */
static bool has_later_line_in_loop(const struct line_walk *walk)
{
	vec_for_each(loop, &walk->loops) {
		if (span_of(walk, &loop->members).last > walk->line.number)
			return true;
	}
	return false;
}

static bool opens_a_loop(const struct line_walk *walk)
{
	vec_for_each(loop, &walk->loops) {
		if (span_of(walk, &loop->members).first >= walk->line.number)
			return true;
	}
	return false;
}

/* The head of a loop comes behind the loop's body. If that is its only probe, one pass has none. */
static bool lacks_first_pass(const struct line_walk *walk)
{
	const struct occurrence *only = NULL;
	struct body_row *row;
	u64 start;

	vec_for_each(occurrence, &walk->ours) {
		if (event_of(walk, occurrence)->is_probed && only)
			return false;
		only = event_of(walk, occurrence)->is_probed ? occurrence : only;
	}
	if (!only)
		return false;
	if (ends_turn(walk, only->node) && has_later_line_in_loop(walk))
		return true;
	start = flow__address(walk->flow, first_of_block(walk->flow, only->node));
	row = body__row_at(walk->body, flow__address(walk->flow, only->node));
	for (; row && row >= walk->body->rows.items && row->address >= start; row--) {
		const struct body_row *ours = event_of(walk, only)->row;
		int number = number_in_copy(walk, row);

		if ((row->address < ours->address || row->view < ours->view) && number &&
		    number != walk->line.number && (row->is_statement || !walk->body->has_markers))
			return number > walk->line.number;
	}
	return false;
}

static bool is_bypassed(const struct line_walk *walk, const struct outline *outline)
{
	int last = outline->last_dependent;
	struct bypass bypass;

	/* The only marker left of a "for" may be that of its step, far to the right. */
	if (outline->next && opens_a_loop(walk))
		last = MAX(last, outline->next);
	if (outline->leading &&
	    line_walk__find_bypass(walk, outline->leading, walk->line.number).is_left)
		return true;
	bypass = line_walk__find_bypass(walk, walk->line.number, last);
	return bypass.is_bypassed && (outline->is_from_source || bypass.is_followed);
}

static bool has_instructions(const struct line_walk *walk)
{
	vec_for_each(row, body__rows_of(walk->body, walk->copy)) {
		if (is_our_row(walk, *row) && body__has_code(walk->body, *row))
			return true;
	}
	return false;
}

/*
 * Whether some path to a probe has not run the statement that leads up to it. Paths may meet there;
 * or the line is dead, as behind a call that never returns, and gcc has moved its marker on.
 */
static bool is_shared_tail(const struct line_walk *walk, const struct outline *outline)
{
	const struct flow *flow = walk->flow;
	bool follows_join = false;

	if (!outline->previous)
		return false;
	vec_for_each(occurrence, &walk->ours) {
		follows_join |=
			event_of(walk, occurrence)->is_probed &&
			flow->nodes[first_of_block(flow, occurrence->node)].predecessors.count > 1;
	}
	return ((follows_join && !outline->is_nested) || !has_instructions(walk)) &&
	       line_walk__find_bypass(walk, outline->previous, walk->line.number).is_bypassed;
}

/* All the code of a macro has one column, and its loop makes no passes. */
static bool holds_a_loop(const struct line_walk *walk, const struct line_loop *loop)
{
	struct line_span span = span_of(walk, &loop->members);
	int column = 0;

	if (span.first != walk->line.number || span.last != span.first)
		return false;
	vec_for_each(node, &loop->members) {
		const struct body_row *row = own_row_at(walk, *node);

		if (!row)
			continue;
		if (column && row->column != column)
			return true;
		column = row->column;
	}
	return false;
}

/*
 * Whether a probed marker heads a loop whose other markers are all of later lines, and none further
 * left. It is then that of a statement before the loop.
 */
static bool precedes_loop(const struct line_walk *walk, const struct line_loop *loop)
{
	u32 last = last_of_block(walk->flow, loop->head);
	const struct body_row *ours = NULL;

	vec_for_each(event, &walk->steps[loop->head].events)
		ours = event->is_probed ? event->row : ours;
	if (!ours || !walk->body->has_markers)
		return false;
	vec_for_each(node, &loop->members) {
		vec_for_each(event, &walk->steps[*node].events) {
			const struct body_row *row = event->row;

			if (row->owner != walk->copy || row->column < ours->column ||
			    (event->is_ours && row->column != ours->column) ||
			    (*node != loop->head && row->line.number <= ours->line.number))
				return false;
		}
	}
	/* That of a "while" has the loop's test. */
	return !walk->flow->code.items[last].is_conditional ||
	       line_walk__effect_line(walk, last) != ours->line.number;
}

unsigned int line_walk__guess(const struct line_walk *walk, struct sources *sources)
{
	unsigned int miscounts = 0;
	struct outline outline;

	vec_for_each(loop, &walk->loops) {
		if (holds_a_loop(walk, loop))
			return MISCOUNT_LOOP;
	}
	if (!walk->body->is_optimized)
		return 0;
	outline = outline_of(sources, walk->body, walk->copy, walk->line);
	vec_for_each(occurrence, &walk->ours)
		miscounts |= doubts_about(walk, occurrence);
	/* Without markers, a loop with no call may have lost its first test or its branches. */
	vec_for_each(loop, &walk->loops) {
		miscounts |= !walk->body->has_markers && !loop->has_call ? MISCOUNT_UNROLLED : 0;
		miscounts |= precedes_loop(walk, loop) ? MISCOUNT_SHARED : 0;
	}
	if (outline.is_from_source ? outline.is_in_loop && !walk->loops.count :
				     line_walk__may_be_replaced_loop(walk))
		miscounts |= MISCOUNT_UNROLLED;
	if (!walk->body->has_markers)
		miscounts |= line_walk__find_drift(walk);
	if (is_bypassed(walk, &outline) || lacks_first_pass(walk) ||
	    (!outline.is_from_source &&
	     (line_walk__is_test_bypassed(walk) ||
	      (!walk->body->has_markers && line_walk__is_lost_in_peeled_turn(walk)))))
		miscounts |= MISCOUNT_BYPASSED;
	if (is_shared_tail(walk, &outline))
		miscounts |= MISCOUNT_SHARED;
	if (!miscounts && walk->body->has_markers)
		return line_walk__compare_with_siblings(walk);
	return miscounts;
}
