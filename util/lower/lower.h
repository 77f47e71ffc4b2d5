/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_LOWER_H
#define PERF_LOWER_LOWER_H

/*
 * The way to BPF: from a tree in the debug info's terms to one that a handler can work out from
 * the registers of one place. In a position-independent program, at the address 0x1130:
 *
 *	LOAD(ADD(IMAGE, 0x4010))	LOAD(ADD(CONTEXT HIT_ADDRESS, 0x2ee0))
 *	ENTRY 5				KEPT 0, which a probe on the function's entry has stored
 */

#include "util/expr/expr.h"
#include "util/place/place.h"

struct lowering {
	const struct probe_place *place;
	struct expr_pool *pool;
	bool is_after_return; /* the kernel's return probe, which hits in the caller */
	unsigned int unpopped; /* at an exit: what the return has yet to take off the stack */

	/* What stands for @expr as the call's entry works it out. NULL if none is at hand. */
	const struct expr *(*keep)(const struct lowering *lowering, const struct expr *expr);
	void *state;
};

/* Never fails: what cannot be had becomes an EXPR_ABSENT. NULL stays NULL. */
const struct expr *lower(const struct lowering *lowering, const struct expr *expr);

/* Why no hit can have @lowered; PRESENT if some may. */
enum absence certain_absence(const struct expr *lowered);

#endif
