/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACER_PLAN_H
#define PERF_TRACE_TRACER_PLAN_H

#include "util/probe-event.h"
#include "util/stream/events.h"
#include "util/trace/latency.h"
#include "util/trace/pairing.h"

/* The probes of perf probe --trace, and what each of their events means. */

#define RESULT_ARGUMENT "ret"

/* One function or place to the user, however many events it takes. */
struct traced_point {
	const char *label;
	bool is_in_kernel;
	bool is_paired;	    /* a return probe times its calls */
	bool shows_returns; /* it is FUNC%return, whose entries only serve to pair */
	bool filters_results;

	u64 hits;
	struct latency latency;
};

struct traced_event {
	struct traced_point *point; /* NULL for the unwinder's */
	const struct definition *definition;
	struct pairing pairing;
	const struct hit_filter *filter; /* what the kernel cannot test; see tracer-filter.h */
	bool is_rejected; /* it brings the hits that the filter hides, since pairing needs all */
};

struct tracer_plan {
	struct context *context;
	bool pairs_calls;   /* --calls, or --summary for its latencies */
	bool shows_results; /* --calls */
	struct probe_plan probes;
	VEC(struct traced_spec *) specs;
	struct target_list unwinders; /* the files in which the unwinder is probed */

	/* After tracer_plan__settle(); the first two run in parallel. */
	struct trace_events events;
	VEC(struct traced_event) meanings;
	VEC(struct traced_point *) points;
};

static inline const struct traced_event *meaning_of(const struct tracer_plan *plan,
						    const struct hit *hit)
{
	return &plan->meanings.items[hit->source->index];
}

/* The group of the probes that last only as long as this process. */
const char *temporary_group(struct arena *arena);

struct error *tracer_plan__add(struct tracer_plan *plan, struct targets *targets,
			       const struct probe_options *options, const struct probe_spec *spec);

/* Once the probes have their final names. @filter may be NULL. */
struct error *tracer_plan__settle(struct tracer_plan *plan, const char *filter);

#endif
