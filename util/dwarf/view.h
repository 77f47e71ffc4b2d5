/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_VIEW_H
#define PERF_DWARF_VIEW_H

#include "util/dwarf/frame.h"

/*
 * A statement may become no instruction. Several statements then share an address, and a variable
 * has another value before each. gcc tells them apart by "views": the nth row of the line table at
 * one address is view n, and location lists begin and end at an address and a view.
 *
 *	n = 0;   0x1130, view 0
 *	n++;     0x1130, view 1: n is 0
 *	f(n);    0x1130, view 2: n is 1
 */

#define LAST_VIEW (~0ULL - 1)

/* Sets the views at which the inlined copy of @frame begins. */
void choose_views_of_copy(struct frame *frame);

bool is_location_list(Dwarf_Attribute *attribute);

/* Whether an entry of the location list of @variable starts just there. */
bool location_begins_at(Dwarf_Die *variable, struct image_addr pc, u64 view);

/* The expression in @attribute, the location of @variable, that holds in @frame. */
bool select_expression(const struct frame *frame, Dwarf_Die *variable, Dwarf_Attribute *attribute,
		       Dwarf_Op **ops, size_t *count);

/* The operations of a location, or of the entry of a list that covers @pc. */
bool operations_at(Dwarf_Attribute attribute, struct image_addr pc, Dwarf_Op **ops, size_t *count);

#endif
