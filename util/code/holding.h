/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_HOLDING_H
#define PERF_CODE_HOLDING_H

#include "util/code/routine.h"

/*
 * Follows values through the registers and stack slots of a function, its "holders". A value is
 * known by where it arose, and keeps that name when it is copied:
 *
 *	movslq %edi,%rbx   %rbx has 4 bytes of the value that entered in %rdi
 *	call   g           %rdi has one that was made here
 *
 * Registers have their numbers from effect.h. The slots that the code reads follow them.
 */
#define MAX_HOLDERS 256
#define NO_HOLDER (-1)

struct content {
	u32 node;  /* where it arose */
	u8 holder; /* and in which */
	u8 origin;
	u8 bytes; /* how many of the low ones are still its own */
	u8 width; /* how many the last write to this holder has set, on the path with the fewest */
};

enum origin {
	ORIGIN_ENTRY,
	ORIGIN_MADE,   /* by the instruction */
	ORIGIN_JOINED, /* paths that bring different ones meet there */
};

struct contents {
	struct content of[MAX_HOLDERS];
};

/* NULL if the function is too large, or has an instruction that is not known. */
struct routine *routine__get(struct target *target, Dwarf_Die *subprogram);

/* What each holder has before @node runs. */
void routine__contents(struct routine *routine, u32 node, struct contents *contents);

/* Turns those into what they have afterwards. */
void routine__run(struct routine *routine, u32 node, struct contents *contents);

/* For a pass that runs all nodes in order: where a block opens, it loads what that starts with. */
void routine__reach_node(struct routine *routine, u32 node, struct contents *contents);

/* Some bytes of a value. */
struct portion {
	struct content of;
	unsigned int first, count;
};

static inline bool content__equal(struct content a, struct content b)
{
	return a.node == b.node && a.holder == b.holder && a.origin == b.origin;
}

static inline bool portion__covers(struct portion whole, struct portion part)
{
	return content__equal(whole.of, part.of) && whole.first <= part.first &&
	       part.first + part.count <= whole.first + whole.count;
}

/* What a right shift by whole bytes has made is a portion of its operand. Else it is of itself. */
struct portion routine__portion(struct routine *routine, struct content content);

int routine__holder_count(struct routine *routine);

/* The holder that starts at @offset from the CFA, or NO_HOLDER; and the reverse. */
int routine__slot(struct routine *routine, s64 offset);
s64 routine__slot_offset(const struct routine *routine, int holder);

unsigned int routine__slot_size(const struct routine *routine, int holder);

/* The instruction that has made @content, if that is an address in the frame; else NULL. */
static inline const struct routine_step *routine__address_taker(const struct routine *routine,
								struct content content)
{
	const struct routine_step *step = &routine->steps[content.node];

	return content.origin == ORIGIN_MADE && step->is_in_frame && step->effect.takes_address ?
		       step :
		       NULL;
}

#endif
