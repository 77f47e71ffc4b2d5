/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_RELEASED_SLOT_H
#define PERF_VALUE_CHECK_RELEASED_SLOT_H

#include "util/dwarf/frame.h"

/* PRESENT unless the chain @expr starts in a slot that an epilogue has given up. */
enum absence doubt_released_slot(struct frame *frame, const struct expr *expr);

#endif
