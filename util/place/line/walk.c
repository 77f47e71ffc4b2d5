// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/walk.h"

#include <sys/param.h>

#include "util/base/string.h"
#include "util/place/line/loop-test.h"

/* The one or two instructions that load an address may lie far from the copy that they are for. */
#define MAX_STRAY_LENGTH 2

static bool has_own_marker(const struct line_walk *walk)
{
	vec_for_each(row, &walk->body->rows) {
		if (row->is_statement && !row->is_call && is_our_row(walk, row))
			return true;
	}
	return false;
}

static void add_event(struct line_walk *walk, u32 node, struct body_row *row, bool is_ours)
{
	struct step *step = &walk->steps[node];

	if (!is_ours && !function_copy__is_within(walk->copy, body__owner(walk->body, row)))
		return;
	if (is_ours)
		vec__push(walk->arena, &walk->ours,
			  (struct occurrence){ node, step->events.count, walk->other_count });
	walk->other_count += !is_ours;
	vec__push(walk->arena, &step->events, (struct event){ row, is_ours });
}

static struct body_row *new_row(struct line_walk *walk, u32 node, struct source_line line,
				int column)
{
	struct body_row *row = arena__new(walk->arena, struct body_row);

	*row = (struct body_row){ flow__address(walk->flow, node), 0, line, column, true };
	return row;
}

static u32 count_instructions(const struct flow *flow, const struct code_range *range)
{
	u32 first, end;

	flow__find(flow, range->start, &first);
	flow__find(flow, range->end, &end);
	return end - first;
}

static bool is_long(const struct flow *flow, const struct code_range *range)
{
	return count_instructions(flow, range) > 4 * MAX_STRAY_LENGTH;
}

static bool has_long_run(const struct flow *flow, const struct function_copy *callee)
{
	vec_for_each(range, &callee->ranges) {
		if (is_long(flow, range))
			return true;
	}
	return false;
}

/*
 * Where the code of @copy begins. Unoptimized, an inlined one begins with the range that has its
 * first line; clang may load an operand of a later line long before that.
 */
static u64 start_of_copy(const struct line_walk *walk, const struct function_copy *copy)
{
	struct body *body = walk->body;
	const struct body_row *first = NULL;

	if (body->is_optimized || !copy->caller || copy->ranges.count < 2)
		return 0;
	vec_for_each(row, body__rows_of(body, copy)) {
		if ((*row)->line.number && (!first || (*row)->line.number < first->line.number) &&
		    streq_or_null((*row)->line.file, copy->declared.file))
			first = *row;
	}
	vec_for_each(range, &copy->ranges) {
		if (!first || first->address < range->end || is_long(walk->flow, range))
			return range->start;
	}
	return 0;
}

static bool is_stray(const struct line_walk *walk, const struct function_copy *callee,
		     const struct code_range *range, bool has_run)
{
	return range->end <= MAX(walk->body->prologue_end, start_of_copy(walk, callee)) ||
	       (has_run && count_instructions(walk->flow, range) <= MAX_STRAY_LENGTH);
}

bool line_walk__find_plain_entry(const struct line_walk *walk, u64 *address)
{
	const struct code_ranges *ranges = &walk->callee->ranges;
	const struct code_range *range = ranges->items;
	const struct flow *flow = walk->flow;
	bool has_run = has_long_run(flow, walk->callee);
	u32 first, end;

	while (range < ranges->items + ranges->count &&
	       is_stray(walk, walk->callee, range, has_run))
		range++;
	if (range == ranges->items + ranges->count || !walk->callee->called.number ||
	    !flow__find(flow, range->start, &first) || !flow->nodes[first].predecessors.count)
		return false;
	flow__find(flow, ranges->items[ranges->count - 1].end, &end);
	for (u32 node = first; node < end; node++) {
		if (flow->code.items[node].kind > INSTRUCTION_CALL ||
		    (node > first && flow->nodes[node].is_jumped_to))
			return false;
	}
	*address = range->start;
	return true;
}

/* For each node, the function inlined in the copy that it is part of; else NULL. */
static struct function_copy **map_callees(struct line_walk *walk)
{
	const struct flow *flow = walk->flow;
	struct function_copy **callees =
		arena__alloc(walk->arena, flow->node_count, sizeof(*callees));
	u32 node;

	vec_for_each(callee, &walk->body->copies) {
		bool has_run;

		if ((*callee)->caller != walk->copy || !(*callee)->called.number)
			continue;
		has_run = has_long_run(flow, *callee);
		vec_for_each(range, &(*callee)->ranges) {
			if (is_stray(walk, *callee, range, has_run))
				continue;
			flow__find(flow, range->start, &node);
			for (; node < flow->code.count && flow__address(flow, node) < range->end;
			     node++)
				callees[node] = *callee;
		}
	}
	return callees;
}

/* One extra node stands for all indirect jumps. It is part of any callee that has such a jump. */
static bool is_part_of(const struct flow *flow, struct function_copy *const *callees, u32 node,
		       const struct function_copy *callee)
{
	if (node < flow->code.count)
		return callees[node] == callee;
	vec_for_each(jump, &flow->nodes[node].predecessors) {
		if (callees[*jump] == callee)
			return true;
	}
	return false;
}

/*
 * Adds an event wherever control enters an inlined callee. Without markers, the DWARF gives only
 * the copy's lowest address, which may be padding or the end of a loop.
 */
static void add_call_event(struct line_walk *walk, struct function_copy *const *callees, u32 node)
{
	const struct function_copy *callee = callees[node];
	bool is_entered = node == walk->flow->entry;
	struct body_row *row;

	vec_for_each(before, &walk->flow->nodes[node].predecessors)
		is_entered |= !is_part_of(walk->flow, callees, *before, callee);
	if (!callee || !is_entered)
		return;
	row = new_row(walk, node, callee->called, callee->call_column);
	row->is_call = true;
	row->owner = walk->copy;
	add_event(walk, node, row, walk->callee ? callee == walk->callee : is_our_row(walk, row));
}

static void add_row_event(struct line_walk *walk, u32 node, struct body_row *row)
{
	add_event(walk, node, row,
		  !walk->callee && is_our_row(walk, row) &&
			  row->address >= start_of_copy(walk, walk->copy));
}

/*
 * A switch case that opens with a NOP looks like unreachable padding, but has a marker. Returns the
 * node after it that the indirect jump is taken to reach, or else @node.
 */
static u32 past_padding(const struct flow *flow, u32 node)
{
	u32 next = node;

	while (next + 1 < flow->code.count && next != flow->entry &&
	       !flow->nodes[next].predecessors.count)
		next++;
	vec_for_each(before, &flow->nodes[next].predecessors) {
		if (*before == flow->code.count)
			return next;
	}
	return node;
}

static void collect_events(struct line_walk *walk)
{
	struct body *body = walk->body;
	const struct flow *flow = walk->flow;
	struct function_copy **callees = body->has_markers ? NULL : map_callees(walk);
	bool needs_calls = !callees && !has_own_marker(walk);
	struct body_row *covering = NULL;
	size_t next = 0;

	for (u32 node = 0; node < flow->code.count; node++) {
		u64 address = flow__address(flow, node);

		for (; next < body->rows.count && body->rows.items[next].address <= address;
		     next++) {
			struct body_row *row = &body->rows.items[next];

			covering = row->is_call ? covering : row;
			if (row->address == address && row->is_statement &&
			    !is_copied_with_loop_test(body, &flow->nodes[node], row) &&
			    (!row->is_call || (needs_calls && is_our_row(walk, row))))
				add_row_event(walk, callees ? node : past_padding(flow, node), row);
		}
		if (!callees)
			continue;
		/*
		 * Without markers, a jump may enter a line in the middle of a row. Unoptimized,
		 * that is code of no line, such as the arguments of an inlined call.
		 */
		if (body->is_optimized && flow->nodes[node].is_jumped_to && covering &&
		    covering->is_statement && covering->address != address)
			add_row_event(walk, node,
				      new_row(walk, node, covering->line, covering->column));
		add_call_event(walk, callees, node);
	}
}

static void find_copied_statements(struct line_walk *walk)
{
	vec_for_each(one, &walk->ours) {
		struct event *event = event_of(walk, one);

		for (size_t i = 0; i < walk->ours.count && !event->is_copied; i++) {
			const struct occurrence *other = &walk->ours.items[i];

			event->is_copied = other->others_before != one->others_before &&
					   event_of(walk, other)->row->column == event->row->column;
		}
	}
}

void line_walk__collect(struct line_walk *walk)
{
	walk->steps = arena__alloc(walk->arena, walk->flow->node_count, sizeof(*walk->steps));
	collect_events(walk);
	find_copied_statements(walk);
}

const bool *line_walk__find_unhit(const struct line_walk *walk, u32 start)
{
	bool *is_probed = arena__alloc(walk->arena, walk->flow->node_count, sizeof(*is_probed));

	vec_for_each(occurrence, &walk->ours)
		is_probed[occurrence->node] |= event_of(walk, occurrence)->is_probed;
	return flow__reach_avoiding(walk->flow, walk->arena, start, is_probed);
}

int line_walk__effect_line(const struct line_walk *walk, u32 node)
{
	const struct instruction *instruction = &walk->flow->code.items[node];
	struct body_row *row = body__row_at(walk->body, flow__address(walk->flow, node));
	struct function_copy *copy;
	int number;

	if (!row)
		return 0;
	number = row->line.number;
	for (copy = body__owner(walk->body, row); copy && copy != walk->copy; copy = copy->caller)
		number = copy->called.number;
	/* Only the copy's own instructions are worth decoding. */
	if (copy && (instruction->is_conditional || instruction__jumps_indirectly(instruction) ||
		     stays_on_its_path(walk->body, instruction)))
		return number;
	return 0;
}
