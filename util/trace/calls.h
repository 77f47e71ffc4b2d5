/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_CALLS_H
#define PERF_TRACE_CALLS_H

#include "util/trace/stream.h"

/*
 * Pairs the entry of a function with its return.
 *
 * Counting entries and returns would go wrong for good once one is absent, and they are: the kernel
 * skips returns beyond a depth, longjmp() skips them too, and filters hide entries. So both probes
 * record the stack pointer, and a return belongs only to an entry that it fits.
 */

#define MAX_STACK_SIZE (8U << 20)

/* How far the stack pointer at a return lies above that at the entry probe. */
struct stack_gap {
	u64 least;
	u64 most;
};

/* Where a hit is: in which thread, or goroutine, and how deep. */
struct stack_position {
	u64 owner;
	u64 pointer;
};

struct call {
	struct call *caller;
	const void *function;
	u64 stack_pointer;
	struct stack_gap gap;
	struct task task; /* as it was at the entry; its address space is not kept */
	struct hit entry;
};

/* All zeros but the last two is empty. */
struct calls {
	struct idmap by_owner; /* struct call_stack */

	/* @exit is NULL if no return was seen. */
	void (*on_call)(void *state, const struct call *call, const struct hit *exit);
	void *state;
};

void calls__enter(struct calls *calls, const void *function, struct stack_position position,
		  struct stack_gap gap, const struct hit *hit);

/* A return whose entry was not seen is dropped. */
void calls__leave(struct calls *calls, const void *function, struct stack_position position,
		  const struct hit *hit);

/* These give up on the calls under way: of one owner, or of all. */
void calls__abandon(struct calls *calls, u64 owner);
void calls__abandon_all(struct calls *calls);

#endif
