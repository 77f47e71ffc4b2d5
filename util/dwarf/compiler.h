/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_COMPILER_H
#define PERF_DWARF_COMPILER_H

#include "util/dwarf/die.h"

/* Which compiler made a unit, and how. Nothing else reads DW_AT_producer. */

enum compiler {
	COMPILER_UNKNOWN,
	COMPILER_GCC,	/* or GNU as */
	COMPILER_CLANG, /* or rustc */
	COMPILER_GO,
};

enum compiler unit_compiler(Dwarf_Die *die_in_unit);

/* With LTO or without. */
bool is_from_gcc(Dwarf_Die *die_in_unit);

/* The 12 of gcc 12.2; 0 for other compilers. */
unsigned long gcc_release(Dwarf_Die *die_in_unit);

/* The 63 of rustc 1.63; 0 for other compilers. */
unsigned long rustc_release(Dwarf_Die *die_in_unit);

/* Only as far as the compiler has recorded its options. */
bool unit_has_option(Dwarf_Die *die_in_unit, const char *option);

bool is_optimized(Dwarf_Die *subprogram);

#endif
