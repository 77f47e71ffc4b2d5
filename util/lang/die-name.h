/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LANG_DIE_NAME_H
#define PERF_LANG_DIE_NAME_H

#include "util/base/strbuf.h"
#include "util/dwarf/debuginfo.h"

/* The symbol that a function has or would have, or NULL if DWARF does not say. */
const char *die__linkage_name(Dwarf_Die *function);

/* Whether the unit that declares it is in Go. */
bool die__is_go(Dwarf_Die *function);

/* Adds the name of a subprogram or an inlined copy, as demangle() spells it, or in C its own. */
void die__format_function_name(Dwarf_Die *function, struct strbuf *name);

#endif
