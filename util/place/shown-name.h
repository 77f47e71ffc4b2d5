/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SHOWN_NAME_H
#define PERF_PLACE_SHOWN_NAME_H

#include "util/target/target.h"

/* The names of functions as they are shown. A probe accepts each of them. */

/* Whether --demangle or --demangle-kernel holds for @target. */
bool demangles(const struct target *target);

/* The name for @symbol, without C++ parameters unless @with_parameters. */
const char *shown_symbol_name(struct target *target, const char *symbol, bool with_parameters);

/* The name for a subprogram or an inlined copy; NULL if it has none. */
const char *shown_die_name(struct target *target, Dwarf_Die *function);

/* The sorted names of all functions that have a symbol. */
void list_functions(struct target *target, bool with_parameters, struct strings *names);

#endif
