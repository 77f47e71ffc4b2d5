/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_NAMED_TYPE_H
#define PERF_DWARF_NAMED_TYPE_H

#include "util/dwarf/frame.h"
#include "util/dwarf/type.h"

/* Types and enumerators by their names, which may be qualified: "ns::Box". */

struct wanted_name {
	/* DW_TAG_typedef also finds the classes of C++, and DW_TAG_structure_type too. */
	int tag;
	const char *name;
};

struct named_type {
	struct type type; /* of an enumerator, its enum; the die has no addr for void */
	u64 value;	  /* of an enumerator */
	bool is_found;
	bool is_enumerator;
	bool is_ambiguous;
};

/* As the source would find it at the frame. */
struct named_type find_name_at(struct frame *frame, struct wanted_name wanted);

/* Reads every unit. */
struct named_type find_name_anywhere(struct debuginfo *debuginfo, struct wanted_name wanted);

/* Makes @found ambiguous unless the two mean the same. */
void named_type__merge(struct named_type *found, struct named_type other);

struct named_type find_enumerator_of(struct type *enumeration, const char *name);

#endif
