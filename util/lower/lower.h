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

#include "util/lower/lowering.h"

/* Never fails: what cannot be had becomes an EXPR_ABSENT. NULL stays NULL. */
const struct expr *lower(const struct lowering *lowering, const struct expr *expr);

#endif
