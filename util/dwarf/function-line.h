/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_FUNCTION_LINE_H
#define PERF_DWARF_FUNCTION_LINE_H

#include "util/dwarf/line.h"

/*
 * Where a function, or the original of a copy, begins in the source; the file may be NULL. For one
 * that a system header declares, gcc gives only that place, so this goes by the parameters.
 */
struct source_line line_of_definition(Dwarf_Die *function);

#endif
