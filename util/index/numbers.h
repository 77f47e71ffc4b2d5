/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_INDEX_NUMBERS_H
#define PERF_INDEX_NUMBERS_H

#include "util/base/vec.h"

/* What an index leads to: the numbers of units, or of rows. */
DEFINE_VEC(numbers, u32);

void numbers__sort_unique(struct numbers *numbers);

#endif
