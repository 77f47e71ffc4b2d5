/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_CALLS_H
#define PERF_PLACE_LINE_CALLS_H

#include "util/place/place.h"

/* Warns if @entries, all those of a function's name, may miss or gain inlined calls. */
void warn_of_miscounted_calls(const struct probe_places *entries);

#endif
