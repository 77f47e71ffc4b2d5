/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_RECORDING_H
#define PERF_FOLLOW_RECORDING_H

#include "util/follow/net.h"

/*
 * Builds the tree of one call of the top function from its sightings. Calls are told apart by the
 * stack pointer, so those that an exception or longjmp() has ended are seen to be over.
 */
struct recording {
	struct arena arena;
	struct invocation *root;
	struct invocation *current; /* the innermost that is not over */
	VEC(struct invocation *) tops;
	u32 sightings, lines;
	u64 lost; /* to a full ring, by the time of the last line */
	unsigned int depth;
	bool is_cut; /* sightings were lost, and all later ones are left out */
	bool is_shown;
	u64 last_time;

	/* Of a call that longjmp() has left, which the tracer gives up only later. */
	struct recording *earlier;
};

/* The latest of each thread. All zeros but the net is empty. */
struct recordings {
	struct net *net;
	struct idmap by_thread;
	size_t sweep_at;
};

void recordings__take(struct recordings *recordings, const u8 *record, size_t size);

/* @head is that of any record of the thread. NULL if it has none. */
struct recording *recordings__of(const struct recordings *recordings,
				 const struct record_head *head);

/* The call of the top function that had just begun at @time, or NULL. Moves *@recording to it. */
struct invocation *recording__top_at(struct recording **recording, u64 time);

/* Whether the last sightings of @call are missing. The tracer knows if it @has_returned. */
bool recording__lacks_end(const struct recording *recording, const struct invocation *call,
			  bool has_returned);

void recordings__release(struct recordings *recordings);

#endif
