/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RECOVER_LIVE_COPY_H
#define PERF_VALUE_RECOVER_LIVE_COPY_H

#include "util/dwarf/location.h"

/*
 * For @bits of a variable that have no location at the probe. If they have lost it only because the
 * code has reused their place, and it goes on with a copy, makes @piece that copy. At an entry,
 * the same for a member whose first location is a copy of an argument.
 */
bool locate_copy(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		 struct piece *piece);

#endif
