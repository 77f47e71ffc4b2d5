/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_INVOCATION_H
#define PERF_REPLAY_INVOCATION_H

#include "util/replay/body.h"

/* What was recorded of one call. All views of a trace are made from a tree of these. */

#define SNAPSHOT_TEXTS 4
#define SNAPSHOT_TEXT_SIZE 48
#define SNAPSHOT_NO_TEXT 0xff /* in the last byte of one that could not be read */

/* The thread at one probe. */
struct snapshot_of_thread {
	u64 time;
	u64 registers[REPLAYED_REGISTERS], flags;
	u64 valid; /* a bit for each register that the probe could read */
	bool has_flags;
	const u8 *stack;			 /* from the stack pointer up */
	size_t stack_size, red_zone_size;	 /* from @stack on, and before it */
	const char (*texts)[SNAPSHOT_TEXT_SIZE]; /* at an entry: where the first arguments point */
};

/* One thing that a call did: it passed a probed line of its body, or made another call. */
struct call_step {
	u32 line;
	const struct snapshot_of_thread *snapshot;
	struct invocation *callee;
};

struct invocation {
	struct followed_function *function; /* NULL if only its caller was probed */
	struct invocation *caller;
	u32 called_at; /* the caller's line; NO_LINE if code without probes lies between */
	const char *called_from; /* that code, "?" if it has no name; or NULL */
	bool is_tail_call;
	bool is_over;
	bool has_failed; /* by the type of its result; set before its caller is replayed */

	const struct snapshot_of_thread *entry;
	const struct snapshot_of_thread *exit; /* NULL if its return was not seen */
	u64 position;			       /* the stack pointer at the entry */
	u64 bias;			       /* of a program: where it is loaded */
	VEC(struct call_step) steps;
	VEC(const struct passed_line *) lines; /* for --steps */

	/* What its own replay has shown, for that of its caller. */
	enum {
		RESULT_ITS_OWN,
		RESULT_ALWAYS,	/* it has no other */
		RESULT_PASSED,	/* it is what the register @passed brought */
		RESULT_RELAYED, /* the same, but by a test that has found a failure there */
	} result;
	u8 passed;
	const char *called_as; /* with a @result: the name in its caller's code, or NULL */
};

#endif
