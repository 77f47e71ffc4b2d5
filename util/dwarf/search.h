/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SEARCH_H
#define PERF_DWARF_SEARCH_H

#include "util/base/name-pattern.h"
#include "util/dwarf/debuginfo.h"

/* The questions that concern all units. Nothing else walks the whole of the DWARF. */

/* Appends each subprogram and inlined copy that has code and whose DW_AT_name matches. */
struct error *debuginfo__find_functions(struct debuginfo *debuginfo, struct name_pattern name,
					struct dies *found);

/* Appends each unit whose line table names a file that path_tail_matches() @path. */
struct error *debuginfo__find_units_with_file(struct debuginfo *debuginfo, const char *path,
					      struct dies *found);

/* The unit whose code holds @pc. */
bool debuginfo__unit_at(struct debuginfo *debuginfo, struct image_addr pc, Dwarf_Die *unit);

#endif
