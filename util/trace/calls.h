/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_CALLS_H
#define PERF_TRACE_CALLS_H

#include "util/stream/stream.h"

/*
 * Pairs the entry of a function with its exit.
 *
 * Counting entries and exits would go wrong for good once one is absent, and they are: the kernel
 * skips returns beyond a depth, and exceptions and longjmp() pass none. Nor does each exit belong
 * to a call: those of a tail callee hit for its other callers too. So all the probes record the
 * stack pointer and the return address, and an exit belongs only to an entry that it fits.
 */

#define MAX_STACK_SIZE (8U << 20)

/* How far the stack pointer at an exit lies above what the entry probe records. */
struct stack_gap {
	u64 least;
	u64 most;
};

/* Where a hit is: in which thread, or goroutine, how deep, and called from where. */
struct stack_position {
	u64 owner;
	u64 pointer;
	u32 return_address; /* its low bits, above which arm64 keeps a signature; 0 if unknown */
};

/* What holds for each hit of an event on entries. */
struct arrival {
	const void *function;
	struct stack_gap gap;
	bool is_loop_head;   /* a hit in the frame of an open call is only another turn */
	bool may_vanish;     /* its calls can end unseen, as by longjmp(), and keep to one stack */
	bool owns_its_frame; /* an earlier call with the same stack pointer must be over */
};

enum ending {
	ENDED_UNSEEN,
	ENDED_BY_RETURN,
	ENDED_BY_TAIL_CALL,
	ENDED_BY_EXCEPTION,
};

/* The same for an event on exits. */
struct departure {
	const void *function;
	enum ending ending;
	const char *callee; /* of a tail call; NULL if it goes through a pointer */
	bool is_uncertain;  /* the call may still return, so this counts only if it does not */
	bool is_shared;	    /* calls of other functions pass it too */
	bool is_at_entry;   /* the same instruction, whose two hits come in either order */
};

struct call {
	struct call *caller;
	const struct arrival *arrival;
	struct stack_position position;
	struct task task; /* as it was at the entry; its address space is not kept */
	struct hit entry;

	const struct departure *departure; /* the last that it has passed, or NULL */
	u64 thrown_from;		   /* the stack pointer of the last throw below it, or 0 */
};

struct call_end {
	enum ending ending;
	const struct hit *exit; /* of a return; else NULL */
	const char *callee;
};

/* All zeros but the last two is empty. */
struct calls {
	struct idmap by_owner; /* struct call_stack */

	void (*on_call)(void *state, const struct call *call, const struct call_end *end);
	void *state;
};

void calls__enter(struct calls *calls, const struct arrival *arrival,
		  struct stack_position position, const struct hit *hit);

/* False if it belongs to no entry that was seen. */
bool calls__leave(struct calls *calls, const struct departure *departure,
		  struct stack_position position, const struct hit *hit);

/* A thread that execs takes the ID of its process, but keeps its stack in the kernel. */
bool calls__find_former_owner(const struct calls *calls, const struct departure *departure,
			      struct stack_position *position, const struct hit *hit);

/* The unwinder starts at one position and lands at another. The calls in between are over. */
void calls__throw(struct calls *calls, struct stack_position position);
void calls__land(struct calls *calls, struct stack_position position);

/* These give up on the calls under way: of one owner, or of all. */
void calls__abandon(struct calls *calls, u64 owner);
void calls__abandon_all(struct calls *calls);

#endif
