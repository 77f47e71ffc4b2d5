/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_MOVED_PROBE_H
#define PERF_VALUE_CHECK_MOVED_PROBE_H

#include "util/expr/expr.h"
#include "util/place/place.h"

/* Why @expr would be wrong where the probe has had to step back to from the place it was meant for.
 */
enum absence doubt_moved_probe(const struct probe_place *place, const struct expr *expr);

#endif
