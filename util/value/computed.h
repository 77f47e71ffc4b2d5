/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTED_H
#define PERF_VALUE_COMPUTED_H

#include "util/value/reader.h"

/* Why BPF cannot work out @expr at the reader's place, or would get a false value of @size. */
enum absence check_computed(struct reader *reader, const struct expr *expr, u64 size);

#endif
