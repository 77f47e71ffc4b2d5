/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_ROUTINE_USAGE_H
#define PERF_VALUE_ROUTINE_USAGE_H

#include "util/dwarf/location.h"
#include "util/source/tokens.h"

/* What the source of a function does to a variable. */
struct usage {
	struct line_numbers assignments; /* "n.a[1] += ", "++n", "SWAP(n, m)"; no declaration */
	bool is_address_taken;		 /* "&n", but not "&n->member" or "&n[1]" */
};

/* For those @bits of it. False unless the build's own source is there. */
bool read_usage(struct arena *arena, struct frame *frame, Dwarf_Die *variable,
		struct bit_range bits, struct usage *usage);

bool usage__assigns_between(const struct usage *usage, int first, int last);

/* The same for the memory that a frame is asked for, such as "p->n". */
struct memory_usage {
	struct line_numbers assignments; /* "q->n = "; if no member is asked for, "p[i] = " */
	struct line_numbers handovers;	 /* "f(p)" or "f(&p->a)" */
};

/* In @function, which is the frame's own or another of its real function. */
bool read_memory_usage(struct arena *arena, struct frame *frame, Dwarf_Die *function,
		       struct memory_usage *usage);

#endif
