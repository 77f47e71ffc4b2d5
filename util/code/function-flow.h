/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_FUNCTION_FLOW_H
#define PERF_CODE_FUNCTION_FLOW_H

#include "util/code/flow.h"

/* Appends the addresses of @die that are code in @target, in order and without overlaps. */
void die_code_ranges(struct arena *arena, struct target *target, Dwarf_Die *die,
		     struct code_ranges *ranges);

/*
 * The flow of a real function, which its lines and its values share, so it must not be changed.
 * @subprogram may be cleared. It lasts at least as long as @arena.
 */
struct error *flow__of_function(struct flow *flow, struct arena *arena, struct target *target,
				Dwarf_Die subprogram, const struct code_ranges *ranges, u64 entry);

#endif
