/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_MISSES_H
#define PERF_STREAM_MISSES_H

#include "util/stream/loss.h"
#include "util/stream/rings.h"

/* What kprobe_profile says of one event, over all its sites. */
struct profile {
	bool is_kprobe;
	u64 hits;
	u64 missed;
	unsigned int reads;	    /* the arguments that come from memory */
	unsigned long long_strings; /* those that may be of any length */
};

/* One for each of @events. */
struct profile *read_profiles(struct context *context, const struct trace_events *events);

/* Why the kernel misses hits. */
#define MISSED_BY_MAXACTIVE \
	"more calls were under way at once than the return probe's maxactive, or they came inside another probe"
#define MISSED_BY_NESTING "they came while it was handling another probe"

/* The hits of kprobes that never reach a ring buffer. The kernel counts them for all tasks only. */
struct misses {
	struct context *context;
	const struct trace_events *events;
	struct tally *tallies; /* for each event */
};

/* Call it before the events are enabled. */
void misses__begin(struct misses *misses, struct context *context,
		   const struct trace_events *events);

/* Call it after they are disabled, and before @rings is closed. */
void misses__report(struct misses *misses, const struct rings *rings, bool has_call_chains,
		    struct losses *losses);

void misses__close(struct misses *misses);

#endif
