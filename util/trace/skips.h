/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_SKIPS_H
#define PERF_TRACE_SKIPS_H

#include "util/stream/misses.h"
#include "util/trace/hooks.h"

/* The hits of kprobes for which no program has run. The kernel counts them for all tasks only. */
struct skips {
	const struct hooks *hooks;
	const struct profile *profiles; /* at the start; NULL if there is no kprobe */
	u64 *counts;			/* of skips, or of runs */
};

/* Both need the hooks armed. */
void skips__begin(struct skips *skips, const struct hooks *hooks);
void skips__report(const struct skips *skips, struct losses *losses);

#endif
