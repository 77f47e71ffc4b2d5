/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KPROBE_HARM_H
#define PERF_KPROBE_HARM_H

#include "util/probe-place.h"

/*
 * Completes "it ..." if the kernel would accept a kprobe at @place and then crash, and is NULL
 * otherwise. Unless @is_explicit, it may move @place to an earlier instruction that does as well.
 */
const char *kprobe_obstacle(struct probe_place *place, bool is_explicit);

#endif
