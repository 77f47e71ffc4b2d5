/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_PLACE_BACK_H
#define PERF_PROBE_PLACE_BACK_H

#include "util/probe-place.h"

/*
 * Moves the site to the instruction before it, and records what that one sets. False, with nothing
 * changed, unless that falls into the site and no direct jump leads there. Jump tables are not
 * seen.
 */
bool probe_place__step_back(struct probe_place *place);

#endif
