/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_PATHS_H
#define PERF_REPLAY_PATHS_H

#include "util/replay/machine.h"

/*
 * All the ways through a function that agree with what was recorded of one call. Two machines run
 * side by side. One takes in the probes' registers, and so rules ways out. The other knows only the
 * code, and so can say where a word comes from and what a branch could have changed.
 *
 * Ways that meet in the same state share a fork, so loops end and the graph stays small.
 */

/* Which calls would be in the recording if they had been made. */
struct coverage {
	bool (*has_callee)(void *state, const struct code_body *body, const struct body_line *call);
	void *state;
	bool has_pointer_calls;
};

/* Out of a fork. */
struct way {
	u32 line;   /* NO_LINE to do what the instruction itself says */
	bool holds; /* its test */
};

struct arrival_at_fork {
	struct fork *from;
	struct way way;
};

enum fork_kind {
	FORK_ENTRY,
	FORK_BRANCH,
	FORK_THROW, /* a callee was left without a return */
	FORK_END,
};

struct fork {
	enum fork_kind kind;
	u32 line, step;
	struct replay_machine seen, coded; /* before the line runs; at the end, after */
	VEC(struct arrival_at_fork) arrivals;
	bool is_pending;
	const struct fork *walked_from; /* for whoever walks the graph */
};

struct paths {
	struct arena *arena;
	const struct machine_setting *setting;
	const struct invocation *call; /* NULL where the code alone is followed */
	const struct coverage *coverage;
	const bool *is_barred; /* if set, for each line: a way ends, unseen, at that fork */

	/* If set, a test of a constant other than the result goes both ways, but at these lines. */
	const bool *heeds_flag;

	VEC(struct fork *) ends;
	bool is_cut; /* there were too many */

	/* If set, the search stops once this is true of an end. */
	bool (*suffices)(void *state, const struct fork *end);
	void *state;

	struct idmap forks, variants;
	VEC(struct fork *) pending; /* afterwards, it has all the forks */
	size_t work;
	bool is_done;
};

/* Needs the first four members. */
void paths__replay(struct paths *paths);

/* Where the code alone could have led from @fork by any way but @taken. Needs the first two. */
void paths__imagine(struct paths *paths, const struct fork *fork, struct way taken);

/* The same by @way alone, even if constants rule that out. */
void paths__force(struct paths *paths, const struct fork *fork, struct way way);

/* Whether constants alone make the test at @fork come out as @holds. */
bool fork__is_decided(const struct fork *fork, bool holds);

#endif
