/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_MARKERS_H
#define PERF_DWARF_MARKERS_H

#include "util/dwarf/line.h"

/*
 * Optimizing gcc marks where each statement begins, and says by views what each variable is there.
 * Only a function's own rows tell: with LTO the clones lack markers, and the others have them.
 */
bool has_statement_markers(Dwarf_Die *subprogram);

/* The same for the code from a function's @entry up to @end. */
bool line_table__has_markers(const struct line_table *table, u64 entry, u64 end);

#endif
