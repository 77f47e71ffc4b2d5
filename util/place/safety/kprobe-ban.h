/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SAFETY_KPROBE_BAN_H
#define PERF_PLACE_SAFETY_KPROBE_BAN_H

#include "util/place/safety/obstacle.h"

/*
 * The places where the kernel allows no kprobe. It gives the same error for all of them, so the
 * reason is worked out here.
 */

struct obstacle init_code_ban(const struct target *target);

/* By the tables in the target's own file, which are quick to read. */
struct obstacle ban_in_tables(const struct probe_place *place);

/*
 * By the lists in debugfs and tracefs, which take the kernel a tenth of a second to print. For a
 * running target without a file, and for a place that the kernel has refused.
 */
struct obstacle ban_in_kernel_lists(const struct probe_place *place, bool was_refused);

#endif
