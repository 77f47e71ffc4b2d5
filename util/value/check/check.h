/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_CHECK_H
#define PERF_VALUE_CHECK_CHECK_H

#include "util/dwarf/location.h"

/*
 * Why @piece cannot be believed at the probe, or PRESENT. If that is ABSENT_UNCHECKED and the frame
 * takes such values, it only notes that there has been one.
 */
enum absence check_piece(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			 const struct piece *piece);

#endif
