/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_PENDING_STORE_H
#define PERF_VALUE_CHECK_PENDING_STORE_H

#include "util/value/check/pending-instructions.h"

/* An earlier statement has yet to store to the @size bytes that @term reads first. */
const char *doubt_memory(struct frame *frame, const struct schedule *schedule,
			 const struct term *term, u64 size);

#endif
