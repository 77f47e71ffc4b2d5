/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_HANDLER_H
#define PERF_BPF_HANDLER_H

#include "util/expr/datum.h"

/*
 * What the kernel does at each hit of one place:
 *
 *	1. If the place opens a frame, make that and work out the numbers that it keeps.
 *	2. Stop unless the filter holds.
 *	3. Read the data into a record.
 *	4. Send the record to perf, hold it in the frame, or count it.
 *	5. If the place closes a frame, forget that. This happens whatever the filter said.
 *
 * A frame is the kernel's memory of one call, from its entry to its end. It is found again by the
 * function, the owner and the position, so recursion and missed returns do not mix calls up.
 *
 * The trees must be lowered: their leaves are CONSTANT, REGISTER, IMAGE, CONTEXT, KEPT and ABSENT,
 * and none is THREAD_LOCAL. A RAW one may name a register, as "%flags" does.
 * Arithmetic is on 64 bits, whatever the target's word is.
 */

enum frame_use {
	FRAME_UNUSED,
	FRAME_OPENS,
	FRAME_READS,
	FRAME_CLOSES,
};

struct frame_access {
	enum frame_use use;
	bool is_closed; /* some handler closes it; else the oldest frames make room for new ones */
	u32 function;	/* any number that the function's handlers agree on */
	const struct expr *owner;    /* such as a goroutine; NULL for the thread */
	const struct expr *position; /* such as the stack pointer at the entry */

	/* Of FRAME_OPENS. EXPR_KEPT gives one of these, or the state in which it has failed. */
	VEC(const struct expr *) kept;
};

enum handler_action {
	ACTION_NONE,
	ACTION_SEND,
	ACTION_HOLD,	/* keeps the record in the frame that it opens, which must be is_closed */
	ACTION_RELEASE, /* sends the frame's record and then its own; neither if none is held */
	ACTION_TALLY,	/* counts the hit among those that have the same record: see tally.h */
};

struct tally_rule {
	size_t measures; /* the first of two data: the number to sum, and the one to spread */
	bool has_sum, has_signed_sum, has_spread;
	bool is_signed;	    /* the one to spread is */
	bool follows_entry; /* it counts only calls whose entry has been tallied */
};

struct handler {
	const struct arch *arch;  /* of the code at the place: it numbers the registers */
	const struct expr *id;	  /* comes back in the record; usually a constant */
	const struct expr *image; /* what EXPR_IMAGE stands for; may be NULL if that is unused */
	struct frame_access frame;
	const struct expr *filter; /* may be NULL; one that cannot be read does not hold */
	bool heeds_entry; /* the filter is the verdict of the entry, which counts its failures */
	struct data data;
	enum handler_action action;
	struct tally_rule tally;
	const struct handwritten *code; /* if not NULL, it stands for all but the ID: program.h */
};

/* Whether any of its trees has a node of @kind. */
bool handler__uses(const struct handler *handler, enum expr_kind kind);

#endif
