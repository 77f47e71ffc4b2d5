/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_MOVED_PROBE_H
#define PERF_VALUE_CHECK_MOVED_PROBE_H

#include "util/expr/expr.h"
#include "util/place/place.h"

/* Why @expr is wrong for a probe that had to move to an earlier instruction, or PRESENT. */
enum absence doubt_moved_probe(const struct probe_place *place, const struct expr *expr);

#endif
