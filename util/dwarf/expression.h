/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_EXPRESSION_H
#define PERF_DWARF_EXPRESSION_H

#include "util/dwarf/frame.h"

enum location_kind {
	LOCATION_MEMORY,  /* at the address @term */
	LOCATION_VALUE,	  /* @term itself */
	LOCATION_BYTES,	  /* the constant @bytes */
	LOCATION_POINTER, /* a pointer that exists nowhere, to byte @term.addend of @target */
};

/* Where a variable is, or one piece of it. */
struct location {
	enum location_kind kind;
	struct term term;
	Dwarf_Block bytes;
	Dwarf_Die target;
};

extern const char REASON_OPTIMIZED_OUT[];

/*
 * Runs an expression without pieces on terms instead of numbers. It is understood whole or not at
 * all. @attribute holds it, and is NULL for a frame base or an unwind rule.
 */
const char *evaluate_expression(struct frame *frame, Dwarf_Attribute *attribute, Dwarf_Op *ops,
				size_t count, struct location *location);

#endif
