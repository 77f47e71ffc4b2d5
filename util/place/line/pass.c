// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses which rows of a line get a probe, so that each pass through the line gives one hit.
 *
 *	for (i = 0; i < n; i++)   Unoptimized, this line has rows for "i = 0", "i++", "i < n".
 *	        work(i);          A pass begins at the first two and runs on into the third,
 *	                          so only the first two are probed.
 *
 * To probe all rows would count a pass many times. To probe only the first would miss the copies
 * that the compiler made. So every path through the function is followed, and a row gets a probe if
 * a pass can begin there.
 *
 * A pass is over once another line has run and a loop around the line has turned. Another line
 * alone is not enough: it may be an operand on the next line, or an instruction scheduled early.
 * Where gcc marks statements, a pass is also over when the same statement comes again after another
 * line, as in an unrolled loop. So the head of a loop that turns N times has N + 1 passes, as in
 * gcov.
 */
#include "util/place/line/hoist.h"

enum pass_state {
	OUTSIDE,
	INSIDE,
	AFTER_OTHER_LINE,
	AFTER_TURN,
	LOST, /* in code that no known jump leads to; a pass may be under way */
	STATE_COUNT
};

struct path {
	enum pass_state state;
	bool was_hit; /* this pass has met a probe */
};

struct visit {
	u32 node;
	struct path path;
};

DEFINE_VEC(visits, struct visit);

static bool has_our_event(const struct step *step)
{
	vec_for_each(event, &step->events) {
		if (event->is_ours)
			return true;
	}
	return false;
}

static void find_loops(struct line_walk *walk)
{
	const struct flow *flow = walk->flow;

	flow_for_each_loop(found, flow, walk->arena) {
		struct line_loop loop = { found.edge->head };
		bool has_line = false;

		vec_for_each(node, &found.members)
			has_line |= has_our_event(&walk->steps[*node]);
		if (!has_line)
			continue;
		walk->steps[loop.head].is_turn = true;
		vec_for_each(node, &found.members) {
			if (*node == flow->code.count)
				continue;
			vec__push(walk->arena, &loop.members, *node);
			loop.has_call |= flow->code.items[*node].kind == INSTRUCTION_CALL;
		}
		vec__push(walk->arena, &walk->loops, loop);
	}
}

static void drop_hoisted_pieces(struct line_walk *walk)
{
	bool has_rest = false;
	size_t kept = 0;

	vec_for_each(occurrence, &walk->ours) {
		event_of(walk, occurrence)->is_ours =
			!line_walk__is_hoisted_piece(walk, occurrence);
		has_rest |= event_of(walk, occurrence)->is_ours;
	}
	vec_for_each(occurrence, &walk->ours) {
		/* Each piece may lead to a loop that has another. Then all stay, in doubt. */
		if (!has_rest) {
			event_of(walk, occurrence)->is_ours = true;
			walk->miscounts |= MISCOUNT_UNROLLED;
		}
		if (event_of(walk, occurrence)->is_ours)
			walk->ours.items[kept++] = *occurrence;
	}
	walk->ours.count = kept;
}

static enum pass_state after_other_line(const struct line_walk *walk, enum pass_state state)
{
	if (state == AFTER_TURN || (state == LOST && walk->body->has_markers))
		return OUTSIDE;
	return state == INSIDE ? AFTER_OTHER_LINE : state;
}

static enum pass_state after_turn(enum pass_state state)
{
	if (state == AFTER_OTHER_LINE)
		return OUTSIDE;
	return state == INSIDE ? AFTER_TURN : state;
}

static struct path take_step(struct line_walk *walk, struct step *step, struct path path)
{
	bool was_hit_here = false;

	if (step->is_turn)
		path.state = after_turn(path.state);
	vec_for_each(event, &step->events) {
		if (!event->is_ours) {
			path.state = after_other_line(walk, path.state);
			continue;
		}
		if (path.state == OUTSIDE || (path.state == AFTER_OTHER_LINE && event->is_copied &&
					      walk->body->has_markers)) {
			event->begins = true;
			event->is_next_turn |= path.state != OUTSIDE;
			path = (struct path){ INSIDE };
			walk->miscounts |= was_hit_here ? MISCOUNT_UNROLLED : 0;
		} else {
			event->continues = true;
			path.state = path.state == LOST ? INSIDE : path.state;
			if (event->is_probed && path.was_hit && !was_hit_here)
				walk->miscounts |= MISCOUNT_REPEATS;
		}
		path.was_hit |= event->is_probed;
		was_hit_here |= event->is_probed;
	}
	return path;
}

static void visit(struct line_walk *walk, struct visits *pending, u32 node, struct path path)
{
	u32 bit = 1U << (path.state + (path.was_hit ? STATE_COUNT : 0));

	if (walk->steps[node].paths_seen & bit)
		return;
	walk->steps[node].paths_seen |= bit;
	vec__push(walk->arena, pending, (struct visit){ node, path });
}

static void follow_paths(struct line_walk *walk, enum pass_state in_orphans)
{
	const struct flow *flow = walk->flow;
	struct visits pending = {};

	for (size_t i = 0; i < flow->node_count; i++)
		walk->steps[i].paths_seen = 0;
	visit(walk, &pending, flow->entry, (struct path){ OUTSIDE });
	if (!flow->nodes[flow->code.count].predecessors.count)
		visit(walk, &pending, flow->code.count, (struct path){ in_orphans });
	while (pending.count) {
		struct visit now = pending.items[--pending.count];
		struct path path = take_step(walk, &walk->steps[now.node], now.path);

		vec_for_each(next, &flow->nodes[now.node].successors)
			visit(walk, &pending, *next, path);
	}
}

/* Whether the pass that begins at @start runs straight into another probe of the line. */
static bool leads_to_probe(const struct line_walk *walk, const struct occurrence *start)
{
	const struct flow *flow = walk->flow;
	size_t index = start->index + 1;
	u32 node = start->node;

	for (size_t left = flow->node_count; left; left--, index = 0) {
		const struct step *step = &walk->steps[node];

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

static bool choose_probes(struct line_walk *walk)
{
	bool found = false;

	vec_for_each(occurrence, &walk->ours) {
		struct event *event = event_of(walk, occurrence);

		event->is_probed = event->begins;
		found |= event->begins;
	}
	/*
	 * An unoptimized "while" opens with a jump to its test, where later passes begin. The probe
	 * on the test sees the first pass too, so the one on the jump is dropped.
	 */
	vec_for_each(occurrence, &walk->ours) {
		struct event *event = event_of(walk, occurrence);

		if (event->is_probed) {
			event->is_probed = false;
			event->is_probed = !leads_to_probe(walk, occurrence);
		}
	}
	return found;
}

void line_walk__choose(struct line_walk *walk)
{
	enum pass_state in_orphans = LOST;

	find_loops(walk);
	if (body__is_vague(walk->body) && !walk->callee)
		drop_hoisted_pieces(walk);
	follow_paths(walk, in_orphans);
	if (!choose_probes(walk)) {
		in_orphans = OUTSIDE;
		follow_paths(walk, in_orphans);
		choose_probes(walk);
	}
	follow_paths(walk, in_orphans);
}
