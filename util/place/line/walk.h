/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_WALK_H
#define PERF_PLACE_LINE_WALK_H

#include "util/place/line/miscount.h"
#include "util/place/line/paths.h"
#include "util/source/text.h"

/*
 * One line of one copy of a function, laid over the control flow of the real function around it.
 * Each instruction is a "step", and each row of the line table at it is an "event": of our line, or
 * of another. walk.c collects the events, and pass.c chooses which of ours to probe.
 */

struct event {
	struct body_row *row;
	bool is_ours;	/* else it is another line of this function or of a caller */
	bool is_copied; /* the same statement occurs again, with another line between */
	bool begins;	/* some pass begins here */
	bool continues; /* some pass that began earlier gets here */
	bool is_probed;
	bool is_next_turn; /* of a loop that is unrolled */
};

struct step {
	VEC(struct event) events;
	bool is_turn;
	u32 paths_seen;
};

struct line_loop {
	u32 head;
	struct flow_indexes members; /* its instructions */
	bool has_call;		     /* compilers leave such loops alone */
};

struct line_walk {
	struct arena *arena;
	struct body *body;
	const struct flow *flow;
	struct function_copy *copy;
	struct source_line line;
	const struct function_copy *callee; /* if set, only this call on the line counts */

	struct step *steps; /* one for each node */
	VEC(struct occurrence {
		u32 node;
		size_t index;
		size_t others_before;
	})
	ours;
	size_t other_count;
	VEC(struct line_loop) loops; /* those that hold the line */
	unsigned int miscounts;
};

/* True if all of the callee lies in one straight run of code, so that no walk is needed. */
bool line_walk__find_plain_entry(const struct line_walk *walk, u64 *address);

/* These run in turn. The first fills in the steps, and the second marks the events to probe. */
void line_walk__collect(struct line_walk *walk);
void line_walk__choose(struct line_walk *walk);

/* For each node, whether a path from @start gets there with no hit. */
const bool *line_walk__find_unhit(const struct line_walk *walk, u32 start);

/* If @node is a call, a store or a branch of the walk's copy, its line; else 0. */
int line_walk__effect_line(const struct line_walk *walk, u32 node);

bool line_walk__may_be_unrolled(const struct line_walk *walk);

/* Without markers: whether the line calls a function that compilers put in place of a loop. */
bool line_walk__may_be_replaced_loop(const struct line_walk *walk);

/* Whether gcc has moved a marker of the line out of its branch, where it had no code. */
bool line_walk__has_left_its_branch(const struct line_walk *walk);

/* The miscounts that the code alone suggests. @sources may be NULL. */
unsigned int line_walk__guess(const struct line_walk *walk, struct sources *sources);

static inline struct event *event_of(const struct line_walk *walk,
				     const struct occurrence *occurrence)
{
	return &walk->steps[occurrence->node].events.items[occurrence->index];
}

static inline bool is_our_row(const struct line_walk *walk, struct body_row *row)
{
	return source_line__equal(row->line, walk->line) &&
	       body__owner(walk->body, row) == walk->copy;
}

/* The row of @node, if that has a line in the walk's copy itself, and not in a callee. */
static inline struct body_row *own_row_at(const struct line_walk *walk, u32 node)
{
	struct body_row *row;

	if (node == walk->flow->code.count)
		return NULL;
	row = body__row_at(walk->body, flow__address(walk->flow, node));
	return row && row->line.number && body__owner(walk->body, row) == walk->copy ? row : NULL;
}

#endif
