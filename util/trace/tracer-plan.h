/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACER_PLAN_H
#define PERF_TRACE_TRACER_PLAN_H

#include "util/probe-event.h"
#include "util/stream/loss.h"
#include "util/trace/distribution.h"
#include "util/trace/pairing.h"
#include "util/trace/question.h"
#include "util/trace/readers.h"

/* The probes of perf probe --trace, and what each of their events means. */

#define RESULT_ARGUMENT "ret"

/* One function or place to the user, however many events it takes. */
struct traced_point {
	const char *label;
	bool is_in_kernel;
	bool is_paired;	    /* a return probe times its calls */
	bool shows_returns; /* it is FUNC%return, whose entries only serve to pair */
	bool filters_results;
	struct traced_event *first_event; /* with BPF */
	bool is_tallied;		  /* the kernel counts its hits: see tally-plan.h */
	struct strings caveats; /* which calls it counts, if not exactly those that it names */

	u64 hits;
	struct distribution latency;
};

/* What the hits of one event mean; with BPF, those of one probe. */
struct traced_event {
	struct traced_point *point;  /* NULL for the unwinder's */
	const struct probe *probe;   /* the first */
	const struct probe *returns; /* what it is paired with, as pairing.h has it; or NULL */
	const struct definition *definition;
	struct pairing pairing;
	const struct hit_filter *filter; /* what the kernel cannot test; see tracer-filter.h */
	bool is_rejected; /* it brings the hits that the filter hides, since pairing needs all */

	/* For the same reason a BPF program may send all, with the filter's answer in a datum. */
	bool has_verdict;
	size_t verdict;

	struct column_sources *columns; /* if the plan has a question */
	struct traced_event *next_of_point;
};

#define for_each_event_of(event, point)                                     \
	for (struct traced_event * (event) = (point)->first_event; (event); \
	     (event) = (event)->next_of_point)

struct tracer_plan {
	struct context *context;
	bool computes;			 /* it is for the BPF engine */
	const char *filter;		 /* may be NULL */
	const struct term *test;	 /* the same for BPF, parsed */
	bool pairs_calls;		 /* --calls, or --summary for its latencies */
	bool shows_results;		 /* --calls */
	struct table_question *question; /* NULL unless BPF is to count */
	bool counts_lines; /* the summary needs every hit, so the kernel cannot count for a table */
	struct output_readers readers; /* their hits are left out, as perf's own are */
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

/* Whether it is on an entry whose calls' ends are seen, and whether @end is one of those. */
bool traced_event__is_entry(const struct traced_event *event);
bool traced_event__ends(const struct traced_event *end, const struct traced_event *entry);

/* Whether the function jumps back to @entry, which is then hit again in the same frame. */
bool traced_event__shares_frames(const struct traced_event *entry);

/* The group of the probes that last only as long as this process. */
const char *temporary_group(struct arena *arena);

struct error *tracer_plan__add(struct tracer_plan *plan, struct targets *targets,
			       const struct probe_options *options, const struct probe_spec *spec);

/* Once all are added and, for the events engine, have their final names. */
void tracer_plan__settle(struct tracer_plan *plan);

/* Whether @loss may have cost hits of @point. */
bool tracer_plan__is_affected(const struct tracer_plan *plan, const struct traced_point *point,
			      const struct loss *loss);

#endif
