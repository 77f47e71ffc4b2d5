/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_DRIFT_H
#define PERF_PLACE_LINE_DRIFT_H

#include "util/place/line/walk.h"

/* The miscounts of a line that neither calls nor branches, and may have left the source's path. */
unsigned int line_walk__find_drift(const struct line_walk *walk);

#endif
