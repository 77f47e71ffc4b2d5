/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_STALE_H
#define PERF_ARGUMENT_STALE_H

#include "util/dwarf/location.h"

/* Whether the source assigns to these bits, and their location is out of step with that. */
bool misses_assignment(struct frame *frame, Dwarf_Die *variable, struct bit_range bits);

#endif
