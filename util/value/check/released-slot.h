/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_RELEASED_SLOT_H
#define PERF_VALUE_CHECK_RELEASED_SLOT_H

#include "util/dwarf/frame.h"

/* PRESENT unless the chain @expr starts in a part of the kernel's stack that is no longer in use.
 */
enum absence doubt_released_slot(struct frame *frame, const struct expr *expr);

#endif
