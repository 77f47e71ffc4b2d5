/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_LEAF_H
#define PERF_CODE_LEAF_H

#include "util/code/instruction.h"

/* A function that calls no other, so that a compiler which sees it knows all that it does. */
struct leaf {
	bool may_store;
	u64 inputs; /* some of the registers that it reads before it sets them */
};

/* False unless @call leads straight to a small one. */
bool read_leaf(struct target *target, const struct instruction *call, struct leaf *leaf);

#endif
