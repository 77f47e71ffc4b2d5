/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_ROUTES_H
#define PERF_PLACE_LINE_ROUTES_H

#include "util/place/line/body.h"
#include "util/source/statements.h"

/*
 * The control flow of the source: that of one copy of a function, and of the callers that it is
 * inlined in. Each of those functions is a "level", and each of their lines a "stop". The "counted"
 * stop is the line to be probed. A "route" says how often that is passed between two stops:
 *
 *	1 if (bad)
 *	2         n = 0;   counted
 *	3 use(n);          the route from 1 to 3 has the counts 0 and 1
 */

enum {
	NO_STOP,
	START_STOP, /* before the outermost of the functions */
	END_STOP,   /* after it */
	FIRST_LINE_STOP
};

/* A set of counts, with a bit each for none, one, and more. */
#define MANY 2
#define COUNT_BIT(count) (1U << (count))

struct route_level {
	struct function_copy *copy;
	struct tokens tokens;
	struct statements statements;
	u32 first_stop;
	int call_line; /* the line that calls the next level inwards */
};

/*
 * The ways from one stop to another. Only those that pass the fewest visible stops count, since the
 * code would have shown the others. @unseen is how many they pass.
 */
struct route {
	u16 unseen;
	u8 counts;   /* of the passes through the counted stop */
	u8 possible; /* the same, with shortcuts; empty if there is no way at all */
};

struct route_arrival {
	u32 stop;
	unsigned int count;
};

DEFINE_VEC(arrivals, struct route_arrival);

struct routes {
	struct arena *arena;
	VEC(struct route_level) levels; /* from the copy outwards */
	VEC(struct stop {
		struct flow_indexes next;
		struct flow_indexes shortcuts;
		bool is_visible;		  /* the code shows when it is passed */
		struct route_search *searches[2]; /* from it: without shortcuts, and with them */
	})
	stops;
	u32 counted;
	bool has_lost_call; /* the text of a caller has a call that has left no trace */
	bool has_shortcuts;
	struct arrivals this_round; /* working memory */
};

/* False if the source of @copy is missing or not understood, or no statement starts at @line. */
bool routes__open(struct routes *routes, struct arena *arena, struct sources *sources,
		  struct body *body, struct function_copy *copy, struct source_line line);

/*
 * The stop that has been passed when the code is at @line of @copy: END_STOP if that is outside all
 * levels, NO_STOP if it is not known. @is_branch says that the code there is a branch.
 */
u32 routes__stop_at(const struct routes *routes, struct function_copy *copy,
		    struct source_line line, bool is_branch);

/* Whether @row of @copy is in the third clause of a "for", and so begins another turn. */
bool routes__is_step(const struct routes *routes, const struct function_copy *copy,
		     const struct body_row *row);

/* Whether a whole loop lies on the counted line. */
bool routes__counts_a_loop(const struct routes *routes);

/* Whether a later line leads back to the counted one. */
bool routes__counts_a_loop_head(const struct routes *routes);

/* How many loops lie around the counted line, in all levels. */
unsigned int routes__loop_depth(const struct routes *routes);

/* Whether each run of the copy passes the counted line. Ask before any stop's is_visible is set. */
bool routes__always_counts(struct routes *routes);

/* Whether the source can get from @from to the end, or back there, without a pass. */
bool routes__may_avoid_counted(const struct routes *routes, u32 from);

/* Set every stop's is_visible first. */
struct route routes__between(struct routes *routes, u32 from, u32 to);

static inline const struct function_copy *routes__outermost(const struct routes *routes)
{
	return routes->levels.items[routes->levels.count - 1].copy;
}

#endif
