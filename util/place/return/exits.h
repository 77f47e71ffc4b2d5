/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_RETURN_EXITS_H
#define PERF_PLACE_RETURN_EXITS_H

#include "util/code/region.h"

/* The instructions at which the calls of a program's function end. */

enum exit_kind {
	EXIT_RETURN,   /* a return instruction */
	EXIT_JUMP,     /* a tail call that cannot be followed */
	EXIT_FOLLOWED, /* one that can */
	EXIT_RESUMED,  /* the instruction after a call of the function, in a caller */
};

struct function_exit {
	enum exit_kind kind;
	struct site site;
	const struct exit_region *region; /* NULL for EXIT_RESUMED */

	/* Passing it need not end the call: it has a condition, or may be a switch. */
	bool is_uncertain;
	u32 condition;	    /* of such a return, for is_return_taken(); else 0 */
	const char *callee; /* of a jump to another file; NULL if it goes through a pointer */
	const struct exit_region *leads_to; /* of EXIT_FOLLOWED */
};

/* Code that a call runs in its own frame: the body, cold parts, and what it tail-calls. */
struct exit_region {
	struct region extent;
	struct site entered_at;
	bool is_own; /* it is part of the function, so that no other call passes its exits */
	struct instructions code;
	bool *is_reached; /* for each instruction */
};

struct function_exits {
	struct arena *arena;
	struct target *target;
	VEC(struct exit_region *) regions; /* the body comes first */
	VEC(struct function_exit) exits;
	VEC(struct function_exit) tail_calls; /* those of the kind EXIT_FOLLOWED, kept apart */
	bool reenters; /* a jump leads back to the entry, so calls can share a frame */
};

static inline bool exit_is_own(const struct function_exit *exit)
{
	return exit->region && exit->region->is_own;
}

static inline bool exit_is_at_entry(const struct function_exits *exits,
				    const struct function_exit *exit)
{
	return site__equal(exit->site, exits->regions.items[0]->entered_at);
}

/* Of the function that is entered at @entry. Fails if its own code cannot be read. */
struct error *find_exits(struct arena *arena, struct target *target, struct site entry,
			 struct function_exits *exits);

/* If a tail call cannot be followed, adds the places at which this file's own calls come back. */
void function_exits__add_callers(struct function_exits *exits);

/* Makes those tail callees the function's own that nothing else leads to. */
void function_exits__adopt_callees(struct function_exits *exits);

#endif
