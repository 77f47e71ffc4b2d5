/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SAFETY_STEP_BACK_H
#define PERF_PLACE_SAFETY_STEP_BACK_H

#include "util/place/place.h"

/*
 * Moves the site to the instruction before it, and records what that one sets. False, with nothing
 * changed, unless that is the only way to the site.
 */
bool probe_place__step_back(struct probe_place *place);

#endif
