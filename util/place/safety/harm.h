/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SAFETY_HARM_H
#define PERF_PLACE_SAFETY_HARM_H

#include "util/place/safety/obstacle.h"
#include "util/syntax/spec.h"

/*
 * The kernel accepts some probes that do damage or never fire. This says whether one at @place
 * would. Where the user gave no offset, it may move @place to a neighbouring instruction that does
 * as well.
 */
struct obstacle avoid_harm(struct probe_place *place, const struct probe_point *point);

#endif
