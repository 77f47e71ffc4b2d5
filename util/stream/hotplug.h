/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_HOTPLUG_H
#define PERF_STREAM_HOTPLUG_H

#include "util/base/context.h"

/* Notices the CPUs that come online, also those that were offline only between two looks. */
struct hotplug {
	VEC(struct watched_cpu) cpus;
};

void hotplug__begin(struct hotplug *hotplug, struct context *context);

/* If @on_online returns false, it is called for that CPU again the next time. */
void hotplug__check(struct hotplug *hotplug, bool (*on_online)(void *state, int cpu), void *state);

/* Those that are "possible" or "present", as in "0-3,8". NULL if the kernel does not say. */
const char *read_cpu_list(struct context *context, const char *name);

#endif
