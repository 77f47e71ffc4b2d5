/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_VARIABLE_H
#define PERF_DWARF_VARIABLE_H

#include "util/dwarf/debuginfo.h"

/* The parameter, local or global that @name means at @pc in @function, a subprogram or a copy. */
bool find_variable(struct arena *arena, Dwarf_Die *function, struct image_addr pc, const char *name,
		   Dwarf_Die *variable);

#endif
