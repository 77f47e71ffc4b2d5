/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_ROUTINE_USAGE_H
#define PERF_VALUE_ROUTINE_USAGE_H

#include "util/dwarf/frame.h"

/*
 * What the source of a frame's function says, by the look of its lines. Macros hide
 * from this, and the source may be missing, so finding nothing proves nothing.
 */

struct assignment {
	int line;
	const char *member;  /* the first after the name; NULL if there is none */
	bool is_of_part;     /* a member or an element */
	bool opens_line;     /* so nothing on its line makes it conditional */
	bool leads_to_probe; /* by the indentation, the probe's line is in the rest of its block */
};

DEFINE_VEC(assignments, struct assignment);

/* "name = ", "name.a[1] += " or "++name", but no declaration. */
void find_assignments(struct arena *arena, const struct frame *frame, const char *name,
		      struct assignments *assignments);

/* "&name", but not "a &name", "&&name", "&name->member" or "&name[1]". */
bool is_address_taken(const struct frame *frame, const char *name);

/* Whether a statement ends on @line or after it, and before the line of the probe. */
bool has_statement_ended(const struct frame *frame, int line);

#endif
