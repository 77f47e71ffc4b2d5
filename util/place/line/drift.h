/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_DRIFT_H
#define PERF_PLACE_LINE_DRIFT_H

#include "util/place/line/walk.h"

/* Whether the line only computes, and nothing shows that its code is still where the source has it.
 */
bool line_walk__may_have_drifted(const struct line_walk *walk);

#endif
