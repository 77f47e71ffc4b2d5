/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_LOCATION_H
#define PERF_DWARF_LOCATION_H

#include "util/dwarf/expression.h"

/* Bits of an object, counted as they lie in memory. */
struct bit_range {
	u64 start, size;
};

/* The piece of a variable that holds some of its bits. */
struct piece {
	struct location location;
	u64 offset;	  /* of those bits in the piece */
	u64 size;	  /* of the piece, in bits */
	u64 shift;	  /* of the piece in its register */
	bool is_tracked;  /* the compiler vouches for this address, not just for the function */
	bool is_inferred; /* from where the variable was, before it lost its location */
};

/*
 * Takes the debug info at its word; entry.h knows better where a function begins. ABSENT_COMPUTED
 * means that @piece is set, but to more than a chain.
 */
enum absence locate_piece(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			  struct piece *piece);

#endif
