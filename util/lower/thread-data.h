/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_THREAD_DATA_H
#define PERF_LOWER_THREAD_DATA_H

#include "util/lower/lowering.h"

/* Where the thread that hits has the byte @offset of the image's own storage. */
const struct expr *thread_data_address(const struct lowering *lowering, u64 offset);

/* The same for a variable that may be in another file. NULL if @name is not thread-local. */
const struct expr *thread_symbol_address(const struct lowering *lowering, const char *name);

#endif
