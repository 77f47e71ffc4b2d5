/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACER_H
#define PERF_TRACE_TRACER_H

#include "util/trace/tracer-plan.h"

/* Turns the hits of a plan's events into what the user asked for: filtered, paired and counted. */
struct tracer {
	struct tracer_plan plan;
	struct stream *stream;
	struct calls calls;

	/* For each line to show. A call has an @end, and @hit is its entry; a plain hit has NULL.
	 */
	void (*on_line)(void *state, const struct hit *hit, const struct call_end *end);
	void (*on_lost)(void *state, const struct loss *loss);
	void *state;
};

/* What feeds @tracer, which must stay where it is. */
struct stream_handlers tracer__handlers(struct tracer *tracer);

/* Reports the calls that are still under way. */
void tracer__finish(struct tracer *tracer);

/* " = ?  (exception)", for a call that has not returned. */
void format_missing_result(const struct call_end *end, struct strbuf *text);

#endif
