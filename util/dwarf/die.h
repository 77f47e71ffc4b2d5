/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_DIE_H
#define PERF_DWARF_DIE_H

#include "util/dwarf/debuginfo.h"

/* Real code nests some dozens deep. Walks stop here, so that a damaged file cannot crash them. */
#define MAX_DIE_DEPTH 512

/* Declares @child, each child of @parent in turn. */
#define die_for_each_child(child, parent)                                                       \
	for (Dwarf_Die child, *more_##child = die__first_child(parent, &(child)); more_##child; \
	     more_##child = die__next_sibling(&(child))) /* NOLINT(bugprone-macro-parentheses) */

Dwarf_Die *die__first_child(Dwarf_Die *parent, Dwarf_Die *child);
Dwarf_Die *die__next_sibling(Dwarf_Die *die);

static inline bool die__equal(const Dwarf_Die *a, const Dwarf_Die *b)
{
	return a->addr == b->addr;
}

/* These follow abstract origins and specifications. */
bool die__has_name(Dwarf_Die *die, const char *name);
bool die__number(Dwarf_Die *die, unsigned int attribute, u64 *value);
bool die__reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);

/* Strips typedefs and qualifiers; false for void. Unlike dwarf_peel_type(), enters type units. */
bool die__peel_type(Dwarf_Die *type, Dwarf_Die *result);

/* The DIE at the end of its chain of abstract origins, which all copies of a function share. */
Dwarf_Die die__origin(Dwarf_Die *die);

/* The file that DW_AT_decl_file or DW_AT_call_file names, or NULL. */
const char *die__file(Dwarf_Die *die, unsigned int attribute);

/* The compiler and its options, or "". */
const char *unit_producer(Dwarf_Die *die_in_unit);
bool is_from_gcc(Dwarf_Die *die_in_unit);

/* A subprogram or an inlined copy of one. */
bool die__is_function(Dwarf_Die *die);

/* Whether it stands for instructions, unlike a declaration or an abstract origin. */
bool die__has_code(Dwarf_Die *die);

/* Where its code is entered: DW_AT_entry_pc, DW_AT_low_pc or the start of its first range. */
bool die__entry(Dwarf_Die *die, struct image_addr *entry);

#endif
