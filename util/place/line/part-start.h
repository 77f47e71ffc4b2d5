/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_PART_START_H
#define PERF_PLACE_LINE_PART_START_H

#include "util/place/place.h"

/* Of one line's @places, drops those that go straight on to another, at the start of a ".part". */
void drop_places_before_parts(struct probe_places *places);

#endif
