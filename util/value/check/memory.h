/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_MEMORY_H
#define PERF_VALUE_CHECK_MEMORY_H

#include "util/dwarf/frame.h"

/* PRESENT if all the memory that the chain @expr reads has what the source has put there by now. */
enum absence doubt_memory(struct frame *frame, const struct expr *expr, u64 size);

#endif
