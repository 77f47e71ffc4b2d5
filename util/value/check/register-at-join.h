/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_REGISTER_AT_JOIN_H
#define PERF_VALUE_CHECK_REGISTER_AT_JOIN_H

#include "util/dwarf/location.h"

/* Whether gcc names a register for @piece that on some path was last set to something else. */
bool is_unfounded(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		  const struct piece *piece);

#endif
