/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_ROUTINE_USAGE_H
#define PERF_VALUE_ROUTINE_USAGE_H

#include "util/dwarf/location.h"
#include "util/source/tokens.h"

/* What the source of a function does to a variable. What a macro does to it is not seen. */
struct usage {
	struct line_numbers assignments; /* "n = ", "n.a[1] += " or "++n", but no declaration */
	bool is_address_taken;		 /* "&n", but not "&n->member" or "&n[1]" */
};

/* For those @bits of it. False unless the build's own source is there. */
bool read_usage(struct arena *arena, struct frame *frame, Dwarf_Die *variable,
		struct bit_range bits, struct usage *usage);

bool usage__assigns_between(const struct usage *usage, int first, int last);

#endif
