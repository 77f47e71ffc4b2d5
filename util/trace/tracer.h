/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACER_H
#define PERF_TRACE_TRACER_H

#include "util/trace/backend.h"
#include "util/trace/tallies.h"

/* Turns the hits of a plan's events into what the user asked for: filtered, paired and counted. */
struct tracer {
	struct tracer_plan plan;
	struct backend *backend;
	struct calls calls;
	struct table table; /* if the plan has a question */
	struct tallies tallies;

	/* For each line to show. Only a call has an @end, and @hit is then its entry. */
	void (*on_line)(void *state, const struct hit *hit, const struct call_end *end);
	void (*on_lost)(void *state, const struct loss *loss);
	void *state;
};

/*
 * Gives the plan's probes to the back end and starts their hits. @tracer must stay where it is.
 * The back end's remove() is due afterwards, even if this fails.
 */
struct error *tracer__start(struct tracer *tracer, const struct ring_options *options);

/* Takes the last hits, and reports the calls that are still under way. */
struct error *tracer__stop(struct tracer *tracer);

/* " = ?  (ended by an exception)", for a call that has not returned. */
void format_missing_result(const struct call_end *end, struct strbuf *text);

#endif
