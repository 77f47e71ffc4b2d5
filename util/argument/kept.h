/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_KEPT_H
#define PERF_ARGUMENT_KEPT_H

#include "util/dwarf/frame.h"

/*
 * If @term is an argument register, and every path to the probe leaves a copy of what it held at
 * the entry in one register, makes it that register. Only for programs on ppc64le.
 */
bool trace_entry_value(const struct frame *frame, struct term *term);

#endif
