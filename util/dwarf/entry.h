/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_ENTRY_H
#define PERF_DWARF_ENTRY_H

#include "util/dwarf/location.h"
#include "util/dwarf/type.h"

/* Where the prologue of the function or inlined copy that @frame opens has ended. */
bool find_body(struct frame *frame, struct image_addr *body);

/*
 * As locate_piece(), but never a stack slot that a parameter has yet to be stored in, nor a place
 * that the frame's aids refute.
 * ABSENT_IN_PROLOGUE is the one reason that moving the probe to find_body() takes away.
 */
enum absence locate_variable(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			     struct piece *piece);

/* Which of the integer arguments a register brings, from 1; or 0. */
unsigned int argument_number(const struct arch *arch, u64 register_number);

/* Whether the function of the frame is not called as the platform's others are, as with ms_abi. */
bool has_other_convention(const struct frame *anywhere);

#endif
