/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_DRIFT_H
#define PERF_PLACE_LINE_DRIFT_H

#include "util/place/line/walk.h"

/* Whether the line neither calls nor branches, and may have left the path that the source gives. */
bool line_walk__may_have_drifted(const struct line_walk *walk);

#endif
