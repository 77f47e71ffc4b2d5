/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RECOVER_HOLDER_H
#define PERF_VALUE_RECOVER_HOLDER_H

#include "util/value/routine/spot.h"

/* As frame__routine(), but NULL unless the model has every path to the probe. */
struct routine *frame__whole_routine(struct frame *frame, u32 *node);

/* The low @size bytes of @holder. False if no probe can read it, or a pointer may change it. */
bool locate_holder(const struct frame *frame, struct routine *routine, int holder, u64 size,
		   struct location *location);

#endif
