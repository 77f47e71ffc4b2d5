/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_OFFERS_H
#define PERF_UI_OFFERS_H

#include "util/value/list.h"

/* What the browser and the shells' completion offer to choose from. */

/*
 * The sorted names that start with @prefix. With DWARF, a function goes by its name in the source,
 * even if it is only ever inlined or cloned. The running kernel has those of its modules too.
 */
void list_offered_functions(struct target *target, const char *prefix, struct strings *names);

/* One of those, with the escapes that a spec needs. */
const char *name_in_spec(struct arena *arena, const char *name);

/*
 * One list for a point that has several places: its variables or, unless @parent is NULL, the
 * members of that expression. What cannot be read at every place has a reason.
 */
struct error *list_at_all_places(const struct probe_places *places, bool at_return,
				 const char *parent, struct listed_variables *variables);

#endif
