/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_COPIES_H
#define PERF_PLACE_LINE_COPIES_H

#include "util/place/line/body.h"
#include "util/place/place.h"

/* The miscounts that the code shows of those of a function's @entries that lie in @body. */
unsigned int find_entry_miscounts(struct body *body, const struct probe_places *entries);

#endif
