/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_HARM_H
#define PERF_PROBE_HARM_H

#include "util/probe-place.h"
#include "util/syntax/spec.h"

/*
 * The kernel puts a uprobe wherever it is told to. This completes "it ..." if one at @place would
 * damage the program or never fire, and is NULL otherwise. Where the user gave no offset, it may
 * move @place to a later instruction that does as well.
 */
const char *uprobe_obstacle(struct probe_place *place, const struct probe_point *point);

#endif
