/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_UNIT_SEARCH_H
#define PERF_DWARF_UNIT_SEARCH_H

#include "util/dwarf/unit-names.h"

/* Finds the units that have a function, by the cheapest means at hand. For search.c. */
struct unit_search {
	struct units *units;
	struct index *functions; /* of all names, once it is open */
	struct strmap answers;	 /* to single names, as numbers */
	size_t sift_count;
};

struct index *unit_search__index(struct unit_search *search);

/* The units with code of a function that matches, and those that only libdw can tell of. */
struct numbers unit_search__find(struct unit_search *search, struct arena *arena,
				 struct name_pattern name);

/* Does what is slow about that now. */
void unit_search__prepare(struct unit_search *search, struct name_pattern name);

/* Differs for any two patterns. */
static inline const char *name_pattern__key(struct arena *arena, struct name_pattern name)
{
	return arena__printf(arena, "%c%s", name.is_glob ? '*' : '=', name.text);
}

#endif
