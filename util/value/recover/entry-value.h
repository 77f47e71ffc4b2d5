/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RECOVER_ENTRY_VALUE_H
#define PERF_VALUE_RECOVER_ENTRY_VALUE_H

#include "util/dwarf/frame.h"

/*
 * Finds a register or a stack slot in which every path to the probe leaves a copy of what the
 * register @dwarf_number held at the entry. Only in programs: a kernel patches its own code.
 */
const struct expr *trace_entry_value(const struct frame *frame, u64 dwarf_number);

#endif
