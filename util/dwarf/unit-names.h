/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_UNIT_NAMES_H
#define PERF_DWARF_UNIT_NAMES_H

#include "util/dwarf/units.h"
#include "util/index/names.h"

/* The indexes that lead from a name to the units that have it. For search.c. */

/* Under this name are the units that the scanner cannot read, which may have any name. */
#define ANY_NAME ""

/* By the names of the functions that have code in a unit. */
struct index *units__index_functions(struct units *units);

/* By the last components of the paths in a unit's line table. */
struct index *units__index_files(struct units *units);

/* The units under @name in either of those, and the units that may have any name. */
struct numbers units_named(struct index *index, struct arena *arena, struct name_pattern name);

#endif
