/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTED_H
#define PERF_VALUE_COMPUTED_H

#include "util/value/reader.h"

/* Why the @size bytes that the chain @expr reads are not to be believed at the reader's place. */
enum absence doubt_chain(struct reader *reader, const struct expr *expr, u64 size);

/* Why BPF cannot work out @expr at the reader's place, or would get a false value of @size. */
enum absence check_computed(struct reader *reader, const struct expr *expr, u64 size);

#endif
