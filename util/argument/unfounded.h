/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_UNFOUNDED_H
#define PERF_ARGUMENT_UNFOUNDED_H

#include "util/dwarf/location.h"

/* Whether gcc names a register for @piece that on some path was last set to something else. */
bool is_unfounded(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		  const struct piece *piece);

#endif
