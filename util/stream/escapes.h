/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_ESCAPES_H
#define PERF_STREAM_ESCAPES_H

#include "util/base/idmap.h"
#include "util/base/vec.h"

/*
 * Finds the traced processes that "escape": the kernel closes the events of a task that runs a
 * program with other privileges, and reports that as its exit. The order of the records tells the
 * two apart:
 *
 *	a true exit   COMM (exec), MMAP2, ..., EXIT
 *	an escape     COMM (exec), EXIT
 *	a takeover    EXIT, COMM (exec)
 *
 * The last is an exec by another thread than the first. The kernel may have swapped the two
 * threads' events, and then puts no breakpoints into the new program.
 */
struct process_exit {
	int pid;
	u64 time;
	char program[16]; /* set for an escape or a takeover */
	bool is_takeover;
};

DEFINE_VEC(process_exits, struct process_exit);

/* All zeros but @arena is empty. */
struct escapes {
	struct arena *arena;
	struct idmap histories;	      /* by process ID */
	struct process_exits recent;  /* read in this round */
	struct process_exits earlier; /* in the one before */
	struct process_exits found;
	u64 last_overflow; /* its time */
};

void escapes__release(struct escapes *escapes);

/* Takes each record, in any order within a round. */
void escapes__learn(struct escapes *escapes, const void *record);

/* An exit is judged a round after it was read. The list lasts until the next call. */
const struct process_exits *escapes__end_round(struct escapes *escapes);

#endif
