/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_MISSED_ASSIGNMENT_H
#define PERF_VALUE_CHECK_MISSED_ASSIGNMENT_H

#include "util/dwarf/location.h"

/* Whether the source assigns to these bits, and their location holds an older or a newer value. */
bool misses_assignment(struct frame *frame, Dwarf_Die *variable, struct bit_range bits);

#endif
