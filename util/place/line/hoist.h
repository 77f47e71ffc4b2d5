/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_HOIST_H
#define PERF_PLACE_LINE_HOIST_H

#include "util/place/line/walk.h"

/* Whether @piece prepares, once, a value for all the passes in the loop that follows it. */
bool line_walk__is_hoisted_piece(const struct line_walk *walk, const struct occurrence *piece);

#endif
