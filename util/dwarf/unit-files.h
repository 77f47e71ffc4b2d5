/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_UNIT_FILES_H
#define PERF_DWARF_UNIT_FILES_H

#include "util/dwarf/units.h"

/* Which units have to do with a source file. For search.c. */

/* Whether the line table of an open unit names a file that path_tail_matches() @path. */
bool units__has_file(struct units *units, u32 number, Dwarf_Die *unit, const char *path);

/* A flag for each unit: false only if it is not @path, and has nothing that is declared there. */
const bool *units__about_file(struct units *units, struct arena *arena, const char *path);

#endif
