/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_VARIABLE_NAME_H
#define PERF_DWARF_VARIABLE_NAME_H

#include "util/dwarf/debuginfo.h"

/* What a user calls @variable inside @function; "" if it has no name. */
const char *variable_name(struct arena *arena, Dwarf_Die *function, Dwarf_Die *variable);

#endif
