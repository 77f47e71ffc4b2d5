/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_BLOCK_H
#define PERF_DWARF_BLOCK_H

#include "util/dwarf/frame.h"
#include "util/dwarf/line.h"

/*
 * DWARF gives a block addresses, not lines. An optimizer interleaves the instructions of blocks,
 * and a statement without any sits at an address of another, so the address of a line does not say
 * which variables the line can see. The lines of the block's instructions mostly do.
 */
enum membership {
	BLOCK_EXCLUDES,
	BLOCK_MAY_HOLD,
	BLOCK_HOLDS,
};

/* Whether the probe of @frame is inside @block, a lexical block that declares variables. */
enum membership block_membership(struct frame *frame, Dwarf_Die *block);

/* The line of @outer that its instruction at @row is from: for inlined code, that of the call. */
int line_in_scope(Dwarf_Die *outer, struct line_row row);

#endif
