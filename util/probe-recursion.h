/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_RECURSION_H
#define PERF_PROBE_RECURSION_H

#include "util/probe-place.h"

/* Warns of each function that @starts open whose calls of itself have become a loop. */
void warn_of_looped_recursion(const struct probe_places *starts);

#endif
