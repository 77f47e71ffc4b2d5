// SPDX-License-Identifier: GPL-2.0
/*
 * A line has many rows in the line table, and to probe them all would count a pass many times. To
 * probe only the first would miss the copies that the compiler made. So every path through the
 * function is followed, and a row gets a probe if a pass through the line can begin there.
 *
 * A pass is over once both another line has run and a loop around the line has turned: another line
 * alone may be an operand on the next line, or an instruction scheduled early. Where gcc marks
 * statements it is also over when, after another line, the same statement comes again, as in an
 * unrolled loop. The head of a loop that turns N times so has N + 1 passes, as gcov counts too.
 */
#include "util/line/pass.h"

#include "util/base/string.h"

enum pass_state {
	OUTSIDE,
	INSIDE,
	AFTER_OTHER_LINE,
	AFTER_TURN,
	LOST, /* in an orphan, which may continue a pass */
	STATE_COUNT
};

struct path {
	enum pass_state state;
	bool was_hit; /* this pass has met a probe */
};

struct event {
	struct body_row *row;
	bool is_ours;	/* else it is another line of this function or of a caller */
	bool is_copied; /* the same statement also lies beyond another line */
	bool begins;	/* some pass begins here */
	bool continues; /* some pass that began earlier gets here */
	bool is_probed;
	bool is_next_turn; /* of a loop that is unrolled */
};

struct step {
	VEC(struct event) events;
	bool is_turn;
	bool may_be_unrolled;
	u32 paths_seen;
};

struct analysis {
	struct arena *arena;
	struct body *body;
	const struct flow *flow;
	struct function_copy *copy;
	struct source_line line;
	struct step *steps; /* one for each node */
	VEC(struct occurrence {
		u32 node;
		size_t index;
		size_t others_before;
	})
	ours;
	VEC(struct visit {
		u32 node;
		struct path path;
	})
	pending;
	unsigned int miscounts;
	bool is_in_loop;
};

static struct event *event_of(const struct analysis *analysis, const struct occurrence *occurrence)
{
	return &analysis->steps[occurrence->node].events.items[occurrence->index];
}

static bool is_our_row(const struct analysis *analysis, struct body_row *row)
{
	return source_line__equal(row->line, analysis->line) &&
	       body__owner(analysis->body, row) == analysis->copy;
}

static bool has_own_marker(const struct analysis *analysis)
{
	vec_for_each(row, &analysis->body->rows) {
		if (row->is_statement && !row->is_call && is_our_row(analysis, row))
			return analysis->body->has_markers;
	}
	return false;
}

static void add_event(struct analysis *analysis, u32 node, struct body_row *row, size_t *others)
{
	struct step *step = &analysis->steps[node];
	bool is_ours = is_our_row(analysis, row);

	if (!is_ours && !function_copy__is_within(analysis->copy, body__owner(analysis->body, row)))
		return;
	if (is_ours)
		vec__push(analysis->arena, &analysis->ours,
			  (struct occurrence){ node, step->events.count, *others });
	*others += !is_ours;
	vec__push(analysis->arena, &step->events, (struct event){ row, is_ours });
}

static void collect_events(struct analysis *analysis)
{
	struct body *body = analysis->body;
	const struct flow *flow = analysis->flow;
	bool needs_calls = !has_own_marker(analysis);
	struct body_row *covering = NULL;
	size_t next = 0, others = 0;

	for (u32 node = 0; node < flow->code.count; node++) {
		u64 address = flow__address(flow, node);

		for (; next < body->rows.count && body->rows.items[next].address <= address;
		     next++) {
			struct body_row *row = &body->rows.items[next];

			covering = row->is_call ? covering : row;
			if (row->address == address && row->is_statement &&
			    (!row->is_call || !body->has_markers ||
			     (needs_calls && is_our_row(analysis, row))))
				add_event(analysis, node, row, &others);
		}
		/* Without markers, a jump may enter a line in the middle of a row. */
		if (!body->has_markers && flow->nodes[node].is_jumped_to && covering &&
		    covering->is_statement && covering->address != address) {
			struct body_row *row = arena__new(body->arena, struct body_row);

			*row = (struct body_row){ address, 0, covering->line, covering->column,
						  true };
			add_event(analysis, node, row, &others);
		}
	}
}

static void find_copied_statements(struct analysis *analysis)
{
	vec_for_each(one, &analysis->ours) {
		struct event *event = event_of(analysis, one);

		for (size_t i = 0; i < analysis->ours.count && !event->is_copied; i++) {
			const struct occurrence *other = &analysis->ours.items[i];

			event->is_copied =
				other->others_before != one->others_before &&
				event_of(analysis, other)->row->column == event->row->column;
		}
	}
}

static bool has_our_event(const struct step *step)
{
	vec_for_each(event, &step->events) {
		if (event->is_ours)
			return true;
	}
	return false;
}

static void find_loops(struct analysis *analysis)
{
	const struct flow *flow = analysis->flow;
	bool *seen = arena__alloc(analysis->arena, flow->node_count, sizeof(*seen));
	struct flow_indexes members = {};

	vec_for_each(edge, &flow->back_edges) {
		bool has_line = false, has_call = false, has_vectors = false;

		members.count = 0;
		flow__loop(flow, edge, seen, &members);
		vec_for_each(node, &members) {
			has_line |= has_our_event(&analysis->steps[*node]);
			if (*node == flow->code.count)
				continue;
			has_call |= flow->code.items[*node].kind == INSTRUCTION_CALL;
			has_vectors |= flow->code.items[*node].moves_vector;
		}
		if (!has_line)
			continue;
		analysis->is_in_loop = true;
		analysis->steps[edge->head].is_turn = true;
		/* Compilers leave loops with calls alone, and gcc marks the turns that it unrolls.
		 */
		vec_for_each(node, &members) {
			analysis->steps[*node].may_be_unrolled |=
				analysis->body->is_optimized && !has_call &&
				(has_vectors || !analysis->body->has_markers);
		}
	}
}

static enum pass_state after_other_line(const struct analysis *analysis, enum pass_state state)
{
	if (state == AFTER_TURN || (state == LOST && analysis->body->has_markers))
		return OUTSIDE;
	return state == INSIDE ? AFTER_OTHER_LINE : state;
}

static enum pass_state after_turn(enum pass_state state)
{
	if (state == AFTER_OTHER_LINE)
		return OUTSIDE;
	return state == INSIDE ? AFTER_TURN : state;
}

static struct path take_step(struct analysis *analysis, struct step *step, struct path path)
{
	bool was_hit_here = false;

	if (step->is_turn)
		path.state = after_turn(path.state);
	vec_for_each(event, &step->events) {
		if (!event->is_ours) {
			path.state = after_other_line(analysis, path.state);
			continue;
		}
		if (path.state == OUTSIDE || (path.state == AFTER_OTHER_LINE && event->is_copied &&
					      analysis->body->has_markers)) {
			event->begins = true;
			event->is_next_turn |= path.state != OUTSIDE;
			path = (struct path){ INSIDE };
			analysis->miscounts |= was_hit_here ? MISCOUNT_UNROLLED : 0;
		} else {
			event->continues = true;
			path.state = path.state == LOST ? INSIDE : path.state;
			if (event->is_probed && path.was_hit && !was_hit_here)
				analysis->miscounts |= MISCOUNT_REPEATS;
		}
		path.was_hit |= event->is_probed;
		was_hit_here |= event->is_probed;
	}
	return path;
}

static void visit(struct analysis *analysis, u32 node, struct path path)
{
	u32 bit = 1U << (path.state + (path.was_hit ? STATE_COUNT : 0));

	if (analysis->steps[node].paths_seen & bit)
		return;
	analysis->steps[node].paths_seen |= bit;
	vec__push(analysis->arena, &analysis->pending, (struct visit){ node, path });
}

static void follow_paths(struct analysis *analysis, enum pass_state in_orphans)
{
	const struct flow *flow = analysis->flow;

	for (size_t i = 0; i < flow->node_count; i++)
		analysis->steps[i].paths_seen = 0;
	visit(analysis, flow->entry, (struct path){ OUTSIDE });
	if (!flow->nodes[flow->code.count].predecessors.count)
		visit(analysis, flow->code.count, (struct path){ in_orphans });
	while (analysis->pending.count) {
		struct visit now = analysis->pending.items[--analysis->pending.count];
		struct path path = take_step(analysis, &analysis->steps[now.node], now.path);

		vec_for_each(next, &flow->nodes[now.node].successors)
			visit(analysis, *next, path);
	}
}

/* Whether the pass that begins at @start runs, with no call or branch, into another's beginning. */
static bool leads_to_probe(const struct analysis *analysis, const struct occurrence *start)
{
	const struct flow *flow = analysis->flow;
	size_t index = start->index + 1;
	u32 node = start->node;

	for (size_t left = flow->node_count; left; left--, index = 0) {
		const struct step *step = &analysis->steps[node];

		for (; index < step->events.count; index++) {
			if (!step->events.items[index].is_ours)
				return false;
			if (step->events.items[index].is_probed)
				return true;
		}
		if (flow->nodes[node].leaves || flow->nodes[node].successors.count != 1 ||
		    flow->code.items[node].kind == INSTRUCTION_CALL)
			return false;
		node = flow->nodes[node].successors.items[0];
	}
	return false;
}

static bool choose_probes(struct analysis *analysis)
{
	bool found = false;

	vec_for_each(occurrence, &analysis->ours) {
		struct event *event = event_of(analysis, occurrence);

		event->is_probed = event->begins;
		found |= event->begins;
	}
	/* An unoptimized "while" opens with a jump to its test, which the later passes begin at. */
	vec_for_each(occurrence, &analysis->ours) {
		struct event *event = event_of(analysis, occurrence);

		if (event->is_probed) {
			event->is_probed = false;
			event->is_probed = !leads_to_probe(analysis, occurrence);
		}
	}
	return found;
}

/* 1 if a goto label after the line is at @address, -1 if only one before it is, else 0. */
static int label_order(const struct analysis *analysis, u64 address)
{
	const struct body *body = analysis->body;
	int order = 0;

	for (size_t i = 0; i < body->labels.count; i++) {
		if (body->label_addresses.items[i] != address ||
		    !streq_or_null(body->labels.items[i].file, analysis->line.file) ||
		    body->labels.items[i].number < analysis->copy->declared.number)
			continue;
		if (body->labels.items[i].number > analysis->line.number)
			return 1;
		order = -1;
	}
	return order;
}

static u64 end_of_block(const struct flow *flow, u32 node)
{
	while (node + 1 < flow->code.count && flow->nodes[node].successors.count == 1 &&
	       !flow->nodes[node + 1].is_jumped_to)
		node++;
	return flow__address(flow, node);
}

/*
 * A statement without code that ends a branch, or that comes just before a loop, has its marker at
 * the address where other paths join. It lies after the join if its line has code in the block that
 * follows, or if the next statement there is indented alike.
 */
static bool may_precede_join(const struct analysis *analysis, const struct occurrence *occurrence)
{
	const struct body_row *marker = event_of(analysis, occurrence)->row, *next = NULL;
	u64 end = end_of_block(analysis->flow, occurrence->node);
	struct body *body = analysis->body;
	int order = label_order(analysis, marker->address);

	if (order)
		return order > 0;
	vec_for_each(row, &body->rows) {
		if (row < marker || row->address > end)
			continue;
		if (is_our_row(analysis, row) && (row->is_call || !row->is_statement))
			return false;
		if (!next && row->is_statement && !row->is_call && !is_our_row(analysis, row) &&
		    function_copy__is_within(analysis->copy, body__owner(body, row)))
			next = row;
	}
	return !next || next->owner != analysis->copy || next->column != marker->column ||
	       next->line.number < marker->line.number;
}

static bool block_moves_vectors(const struct flow *flow, u32 node)
{
	u64 end = end_of_block(flow, node);

	for (; node < flow->code.count && flow__address(flow, node) <= end; node++) {
		if (flow->code.items[node].moves_vector)
			return true;
	}
	return false;
}

static unsigned int doubts_about(const struct analysis *analysis,
				 const struct occurrence *occurrence)
{
	const struct event *event = event_of(analysis, occurrence);
	const struct body *body = analysis->body;

	if (analysis->steps[occurrence->node].may_be_unrolled ||
	    (event->is_next_turn && block_moves_vectors(analysis->flow, occurrence->node)))
		return MISCOUNT_UNROLLED;
	/* Without markers, an unrolled statement looks like one that is scheduled in pieces. */
	if (!body->has_markers)
		return body->is_optimized && event->is_copied && event->continues ?
			       MISCOUNT_UNROLLED :
			       0;
	if (event->is_probed && analysis->flow->nodes[occurrence->node].is_join &&
	    may_precede_join(analysis, occurrence))
		return MISCOUNT_SHARED;
	return 0;
}

void choose_line_sites(struct body *body, const struct flow *flow, struct function_copy *copy,
		       struct source_line line, struct line_sites *sites)
{
	ARENA(scratch);
	struct analysis analysis = { &scratch, body, flow, copy, line };
	enum pass_state in_orphans = LOST;

	analysis.steps = arena__alloc(&scratch, flow->node_count, sizeof(*analysis.steps));
	collect_events(&analysis);
	find_copied_statements(&analysis);
	find_loops(&analysis);
	follow_paths(&analysis, in_orphans);
	if (!choose_probes(&analysis)) {
		in_orphans = OUTSIDE;
		follow_paths(&analysis, in_orphans);
		choose_probes(&analysis);
	}
	follow_paths(&analysis, in_orphans);
	*sites = (struct line_sites){ .miscounts = analysis.miscounts,
				      .is_in_loop = analysis.is_in_loop };
	vec_for_each(occurrence, &analysis.ours) {
		const struct event *event = event_of(&analysis, occurrence);

		sites->miscounts |= doubts_about(&analysis, occurrence);
		if (event->is_probed)
			vec__push(body->arena, &sites->rows, event->row);
	}
}
