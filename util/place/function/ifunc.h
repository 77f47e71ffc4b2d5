/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_IFUNC_H
#define PERF_PLACE_FUNCTION_IFUNC_H

#include "util/place/place.h"

/* Appends the entries of the functions among which the resolver at @ifunc chooses. */
struct error *find_implementations(struct target *target, const struct symbol *ifunc,
				   struct probe_places *places);

/* Whether @symbol is an IFUNC or another name for the resolver of one. */
bool is_resolver(struct target *target, const struct symbol *symbol);

/* Warns of other IFUNCs whose calls would hit @places, the implementations of @ifunc. */
void warn_of_shared_implementations(const struct symbol *ifunc, const struct probe_places *places);

#endif
