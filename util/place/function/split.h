/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_SPLIT_H
#define PERF_PLACE_FUNCTION_SPLIT_H

#include "util/place/place.h"

/*
 * Whether an inlined copy is only a function's split-off tail (see split.c) that gcc has inlined
 * back into its head. @outer may be NULL, but any scope that holds the copy saves time.
 */
bool is_inlined_tail(Dwarf_Die *copy, Dwarf_Die *outer);

enum inlined_call {
	INLINED_CALL,
	INLINED_TAIL, /* in its own head, or in that of another function */
	INLINED_CALL_OR_TAIL,
};

enum inlined_call classify_inlined_call(Dwarf_Die *copy, Dwarf_Die *outer);

/* The quick part of both tests. */
bool may_be_inlined_tail(Dwarf_Die *copy);

/*
 * Whether to probe @part, one of the @count @pieces that share its name. Warns of calls that go
 * unseen either way. With @bodies_only, inlined heads are not probed.
 */
bool should_probe_part(struct probe_place *part, struct probe_place *pieces, size_t count,
		       bool bodies_only);

#endif
