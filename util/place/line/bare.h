/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_BARE_H
#define PERF_PLACE_LINE_BARE_H

#include "util/code/flow.h"

/*
 * With only line tables (clang's -gline-tables-only, Rust's line-tables-only), LLVM writes no DIE
 * for a function in which nothing is inlined. Its symbol says where it lies.
 */
struct bare_function {
	Dwarf_Die unit;
	u64 entry;
	struct code_ranges ranges; /* in order */
};

/* Whether the compiler of @unit is one that leaves functions out. */
bool may_have_bare_functions(Dwarf_Die *unit);

/* False if the code at @address is not @unit's, has a DIE, or lies in no function's symbol. */
bool bare_function__find(struct bare_function *function, struct arena *arena, struct target *target,
			 Dwarf_Die *unit, u64 address);

/* What a DIE would call the function of @symbol: "area" for "shapes::Box::area(int)". */
const char *bare_function_name(struct arena *arena, const struct symbol *symbol);

/* Whether one of them is called @name. */
bool is_bare_function(struct target *target, struct name_pattern name);

#endif
