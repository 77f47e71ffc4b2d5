/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_ROUTES_H
#define PERF_PLACE_LINE_ROUTES_H

#include "util/place/line/body.h"
#include "util/source/statements.h"

/*
 * The ways through the source of one copy of a function, and of the callers that it is inlined in.
 * A stop is one of their lines. One of them, the counted stop, is the line to be probed.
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
	int call_line; /* of the level before it */
};

/* The ways between two stops that lead through the fewest stops which would have been seen. */
struct route {
	u16 unseen;
	u8 counts;   /* of the passes through the counted stop */
	u8 possible; /* the same, with shortcuts; empty if there is no way at all */
};

struct routes {
	struct arena *arena;
	VEC(struct route_level) levels; /* from the copy outwards */
	VEC(struct stop {
		struct flow_indexes next;
		struct flow_indexes shortcuts;
		bool is_visible;      /* the code shows when it is passed */
		struct route *routes; /* to each stop, once they are asked for */
	})
	stops;
	u32 counted;
	bool has_lost_call; /* the text of a caller has a call that has left no trace */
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

/* Set every stop's is_visible first. */
struct route routes__between(struct routes *routes, u32 from, u32 to);

static inline const struct function_copy *routes__outermost(const struct routes *routes)
{
	return routes->levels.items[routes->levels.count - 1].copy;
}

#endif
