/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_DIE_H
#define PERF_DWARF_DIE_H

#include "util/dwarf/debuginfo.h"

/* Real code nests some dozens deep. Walks stop here, so that a damaged file cannot crash them. */
#define MAX_DIE_DEPTH 512

/*
 * A walk over children that is safe on damaged DWARF. A DIE may state where its next sibling is. If
 * that points among its own children, they are visited twice, and each such DIE doubles the time of
 * a walk. So a child that reaches past the stated end of its parent counts as damage, and a walk
 * meets each DIE once at most.
 */
struct die_children {
	Dwarf_Die child;
	Dwarf_Die next;	 /* what follows the child, if there is an @end */
	const void *end; /* NULL if the parent states none */
	int next_status;
	int status; /* as from libdw: 0 at a child, 1 past the last, -1 on damage */
};

struct die_children die__children(Dwarf_Die *parent);
void die_children__advance(struct die_children *children);

/* Skips to a @child that an earlier walk has met. */
void die_children__resume(struct die_children *children, Dwarf_Off child);

/* Declares @name, each child of @parent in turn. The outer loop runs once. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define die_for_each_child(name, parent)                                                   \
	for (struct die_children walk_##name = die__children(parent); !walk_##name.status; \
	     walk_##name.status = 1)                                                       \
		for (Dwarf_Die name = walk_##name.child; !walk_##name.status;              \
		     die_children__advance(&walk_##name), name = walk_##name.child)
/* NOLINTEND(bugprone-macro-parentheses) */

Dwarf_Die *die__first_child(Dwarf_Die *parent, Dwarf_Die *child);

static inline bool die__equal(const Dwarf_Die *a, const Dwarf_Die *b)
{
	return a->addr == b->addr;
}

/* These follow abstract origins and specifications. */
bool die__has_name(Dwarf_Die *die, const char *name);
bool die__number(Dwarf_Die *die, unsigned int attribute, u64 *value);
const char *die__text(Dwarf_Die *die, unsigned int attribute); /* NULL if there is none */
bool die__reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);

/* Strips typedefs and qualifiers; false for void. Unlike dwarf_peel_type(), enters type units. */
bool die__peel_type(Dwarf_Die *type, Dwarf_Die *result);

/* The DIE at the end of its chain of abstract origins, which all copies of a function share. */
Dwarf_Die die__origin(Dwarf_Die *die);
/* That, or the declaration that it completes, which lies in its class or namespace. */
Dwarf_Die die__declaration(Dwarf_Die *die);

/* The file that DW_AT_decl_file or DW_AT_call_file names, or NULL. */
const char *die__file(Dwarf_Die *die, unsigned int attribute);

/* A subprogram or an inlined copy of one. */
bool die__is_function(Dwarf_Die *die);

/* Whether it stands for instructions, unlike a declaration or an abstract origin. */
bool die__has_code(Dwarf_Die *die);

/* Where its code is entered: DW_AT_entry_pc, DW_AT_low_pc or the start of its first range. */
bool die__entry(Dwarf_Die *die, struct image_addr *entry);

/* False unless @die is a call site that names what it calls. */
bool call_site__callee(Dwarf_Die *die, Dwarf_Die *callee);

/* The address just behind its call. */
bool call_site__return_address(Dwarf_Die *site, Dwarf_Addr *address);

/* Of the file that holds it. */
bool die__is_big_endian(Dwarf_Die *die);

/* The section .debug_NAME of the file that holds @unit, or NULL. */
Elf_Data *unit_section(Dwarf_CU *unit, const char *name);

/* The path that has @number in the line table of @unit, or NULL. */
const char *unit_file(Dwarf_Die *unit, u64 number);

#endif
