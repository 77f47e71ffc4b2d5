/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_BLOCK_H
#define PERF_DWARF_BLOCK_H

#include "util/dwarf/frame.h"
#include "util/dwarf/line.h"

/*
 * Decides whether a line is inside a { } block, and so can see its variables. DWARF gives a block
 * addresses, not lines, and the address of a line can mislead:
 *
 *	3 { int n = f(); use(n); }
 *	4 n = 0;     may have no instruction, and so an address inside the block
 *
 * An optimizer also interleaves the instructions of blocks. So this goes by the lines that the
 * block's instructions come from, which mostly tell.
 */
enum membership {
	BLOCK_EXCLUDES,
	BLOCK_MAY_HOLD,
	BLOCK_HOLDS,
};

/* Whether the probe of @frame is inside @block, a lexical block that declares variables. */
enum membership block_membership(struct frame *frame, Dwarf_Die *block);

/* The line of @outer that the instruction at @row comes from. For inlined code, the call's line. */
int line_in_scope(Dwarf_Die *outer, struct line_row row);

#endif
