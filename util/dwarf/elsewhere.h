/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_ELSEWHERE_H
#define PERF_DWARF_ELSEWHERE_H

#include "util/dwarf/debuginfo.h"

/* Variables that a unit uses, or could, and that only another unit describes. */

/*
 * ThinLTO describes a function that it imports from another file in a unit of its own, with no
 * variables beside it. This finds the unit of that file itself.
 */
bool find_home_unit(struct debuginfo *debuginfo, Dwarf_Die *imported, Dwarf_Die *home);

/* The function in @home of which @imported is a copy. It has the statics. */
bool find_home_function(Dwarf_Die *home, Dwarf_Die *imported, Dwarf_Die *function);

/*
 * A declaration or definition, in any unit, of the global whose symbol is @name and has @size.
 * The first search for a name may read every unit.
 */
bool find_external_variable(struct debuginfo *debuginfo, const char *name, u64 size,
			    Dwarf_Die *variable);

#endif
