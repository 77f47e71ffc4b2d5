/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RECOVER_ADDRESS_TAKEN_SLOT_H
#define PERF_VALUE_RECOVER_ADDRESS_TAKEN_SLOT_H

#include "util/value/routine/spot.h"

/*
 * For a variable that has no location at the probe. If its address has been taken, and every path
 * to the probe passes a point at which it is in that stack slot, makes @piece that slot.
 */
bool locate_at_home(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		    struct piece *piece);

/* Appends the slots of the other parameters of the frame's scope and of its inlined copies. */
void find_parameter_homes(struct arena *arena, struct frame *frame, Dwarf_Die *ignored,
			  struct stack_homes *homes);

#endif
