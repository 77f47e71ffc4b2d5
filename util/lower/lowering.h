/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_LOWERING_H
#define PERF_LOWER_LOWERING_H

#include "util/expr/expr.h"
#include "util/place/place.h"

/* The moment at which a handler runs. */
struct lowering {
	const struct probe_place *place;
	struct expr_pool *pool;
	bool is_after_return;  /* the kernel's return probe, which hits in the caller */
	unsigned int unpopped; /* at an exit: what the return has yet to take off the stack */

	/* What stands for @expr as the call's entry works it out. NULL if none is at hand. */
	const struct expr *(*keep)(const struct lowering *lowering, const struct expr *expr);
	void *state;
};

static inline const struct expr *lowering__absent(const struct lowering *lowering,
						  enum absence reason)
{
	return expr__absent(lowering->pool, reason, NULL);
}

/* Why no hit can have @lowered; PRESENT if some may. */
enum absence certain_absence(const struct expr *lowered);

/* A 64-bit kernel may leave anything in the upper half of a 32-bit program's word. */
const struct expr *lower_word(const struct lowering *lowering, const struct expr *expr);

/* Within a few bytes of the place. */
const struct expr *kprobe_address(const struct lowering *lowering);

/* By how many bytes the place is above @address. Kernels and modules move by whole pages. */
const struct expr *slide_from(const struct lowering *lowering, u64 address);

#endif
