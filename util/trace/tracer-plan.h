/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACER_PLAN_H
#define PERF_TRACE_TRACER_PLAN_H

#include "util/probe-event.h"
#include "util/trace/calls.h"
#include "util/trace/events.h"
#include "util/trace/latency.h"

/* The probes of perf probe --trace, and what each of their events means. */

#define RESULT_ARGUMENT "ret"

/* One function or place to the user, however many events it takes. */
struct traced_point {
	const char *label;
	bool is_in_kernel;
	bool is_paired; /* a return probe times its calls */
	bool filters_results;

	u64 hits;
	struct latency latency;
};

enum event_role {
	ROLE_PLAIN,
	ROLE_ENTRY,
	ROLE_RETURN,
	ROLE_REJECTED_RETURN, /* one that the filter hides, with its entry */
};

struct traced_event {
	struct traced_point *point;
	const struct definition *definition;
	enum event_role role;
	const struct hit_filter *filter; /* what the kernel cannot test; see tracer-filter.h */
	struct stack_gap gap; /* of an entry */
	bool is_go;
};

struct tracer_plan {
	struct context *context;
	const char *group;
	bool pairs_calls;   /* --calls, or --summary for its latencies */
	bool shows_results; /* --calls */
	struct probe_plan probes;
	VEC(struct traced_spec *) specs;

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

struct error *tracer_plan__add(struct tracer_plan *plan, struct targets *targets,
			       const struct probe_options *options, const struct probe_spec *spec);

/* Once the probes have their final names. @filter may be NULL. */
struct error *tracer_plan__settle(struct tracer_plan *plan, const char *filter);

/* Of an entry or a return. The pointer is 0 where the function is inlined and cannot return. */
struct stack_position traced_event__position(const struct traced_event *event,
					     const struct hit *hit);

#endif
