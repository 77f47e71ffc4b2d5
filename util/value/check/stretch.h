/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_STRETCH_H
#define PERF_VALUE_CHECK_STRETCH_H

#include "util/code/address.h"
#include "util/code/uses.h"
#include "util/dwarf/frame.h"
#include "util/target/variable.h"

/* Some bytes that a probe reads, and that the function's own code may store to. */
struct watch {
	struct frame *frame;
	struct routine *routine;
	u32 probe;
	u32 first, last; /* of its basic block */

	struct address address;
	struct binding binding; /* if that is in the image */
	s64 displacement;	/* from the pointer that the probe follows */
	u64 size;
	bool is_private; /* a slot that has had no store, so that no callee knows of it */
	bool is_of_thread;
	bool has_other_pointer; /* the code does not use that one, so it may have a copy */
};

/* Whether the instruction at @node stores to them or, in the probe's block, to their like. */
bool watch__is_stored_by(const struct watch *watch, u32 node);

/* The same, but anywhere to their like: the same offset from a pointer that may be another. */
bool watch__may_be_stored_by(const struct watch *watch, u32 node);

/* False if the compiler can know that the callee leaves them alone. */
bool watch__may_be_seen_by(const struct watch *watch, u32 call);

bool watch__may_be_freed_by(const struct watch *watch, u32 node);

enum turn {
	TURN_BEFORE = 1,
	TURN_AFTER = 2,
	TURN_UNKNOWN = 4,
	TURN_EITHER = 8, /* it is on the line that calls the probe's inlined copy */
};

/* When the source comes to the instruction at @node, by the innermost function that has both. */
enum turn watch__turn(const struct watch *watch, u32 node);

enum stretch_kind {
	STRETCH_BEHIND,
	STRETCH_AHEAD,
	STRETCH_UNREAD, /* ahead, through a loop's next turn too, while nothing reads them */
};

/*
 * The instructions around the probe, up to a call that may see those bytes, a loop's next turn or a
 * store to them. The call or the store is among them.
 */
struct stretch {
	struct flow_indexes nodes;
	bool *has; /* for each node */
	bool meets_loop;
};

struct stretch watch__stretch(const struct watch *watch, struct arena *arena,
			      enum stretch_kind kind);

#endif
