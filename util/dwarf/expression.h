/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_EXPRESSION_H
#define PERF_DWARF_EXPRESSION_H

#include "util/dwarf/frame.h"

enum location_kind {
	LOCATION_MEMORY,  /* at the address @expr */
	LOCATION_VALUE,	  /* @expr itself */
	LOCATION_BYTES,	  /* the constant @bytes */
	LOCATION_POINTER, /* a pointer that exists nowhere, to the byte @expr of @target */
};

/* Where a variable is, or one piece of it. */
struct location {
	enum location_kind kind;
	const struct expr *expr;
	Dwarf_Block bytes;
	Dwarf_Die target;
};

/*
 * Runs an expression without pieces. It is understood whole, or else gives an EXPR_ABSENT.
 * @attribute holds it, and is NULL for a frame base or an unwind rule. @bits is the size of
 * what it describes. False if it is empty.
 */
bool evaluate_expression(struct frame *frame, Dwarf_Attribute *attribute, Dwarf_Op *ops,
			 size_t count, u64 bits, struct location *location);

#endif
