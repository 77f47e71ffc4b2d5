/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LINE_WALK_H
#define PERF_LINE_WALK_H

#include "util/line/body.h"
#include "util/line/outline.h"

/* One line of one copy of a function, laid over the control flow of the real function around it. */

/* Why the hits may differ from the passes through the line. */
enum miscount {
	MISCOUNT_REPEATS = 1,  /* a pass can meet a probe again, or a second one */
	MISCOUNT_SHARED = 2,   /* other paths join at the probed instruction */
	MISCOUNT_UNROLLED = 4, /* one instruction may stand for several passes */
	MISCOUNT_BYPASSED = 8, /* some passes have left no trace */
	MISCOUNT_HOISTED = 16, /* it is marked before a test that decides whether it runs */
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
	bool is_in_loop;
	unsigned int miscounts;
};

/* These run in turn. The first fills in the steps, and the second marks the events to probe. */
void line_walk__collect(struct line_walk *walk);
void line_walk__choose(struct line_walk *walk);
void line_walk__doubt(struct line_walk *walk, const struct outline *outline);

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

#endif
