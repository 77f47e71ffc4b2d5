/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RECOVER_PROLOGUE_SPILL_H
#define PERF_VALUE_RECOVER_PROLOGUE_SPILL_H

#include "util/dwarf/location.h"

/*
 * For a frame at an entry. If @piece is a stack slot into which the prologue stores
 * an untouched argument register, makes it that register.
 */
bool trace_spill(struct frame *frame, u64 bit_count, struct piece *piece);

#endif
