/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_ENTRY_H
#define PERF_DWARF_ENTRY_H

#include "util/dwarf/location.h"
#include "util/dwarf/type.h"

/* The one reason that moving the probe to find_body() takes away. */
extern const char REASON_IN_PROLOGUE[];

/* Where the prologue of the function or inlined copy that @frame opens has ended. */
bool find_body(struct frame *frame, struct image_addr *body);

/* As locate_piece(), but never a stack slot that a parameter has yet to be stored in. */
const char *locate_variable(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			    struct piece *piece);

/* Which of the integer arguments a register brings, from 1; or 0. */
unsigned int argument_number(const struct arch *arch, const char *register_name);

#endif
