/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_PENDING_STORE_H
#define PERF_VALUE_CHECK_PENDING_STORE_H

#include "util/value/check/pending-instructions.h"

/* PRESENT, unless an earlier statement has yet to store to the @size bytes @expr reads first. */
enum absence doubt_memory(struct frame *frame, const struct expr *expr, u64 size);

#endif
