/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_HANDLER_FILTER_H
#define PERF_TRACE_HANDLER_FILTER_H

#include "util/trace/frames.h"
#include "util/trace/tracer-plan.h"

/*
 * Gives --filter to the handlers of a plan. A hit that stands alone is simply dropped. The two
 * ends of a call must go or stay together:
 *
 *	count > 10	the entry keeps its answer in the call's frame, and the end heeds that
 *	ret < count	the entry holds its record there, and the end releases it or not
 *
 * That takes a function each of whose calls has a frame to itself, and ends at exits that nothing
 * else passes. For any other all hits are sent, each with its verdict, and paired by calls.h.
 */

/* What is left to do for one handler. */
struct filter_role {
	struct frame_opener *opener; /* for frames__lower() */
	bool closes_frame;
	bool heeds_entry;
};

/* Before lowering. @handlers, with the data that they show, and @roles go with the meanings. */
struct error *give_filter(struct tracer_plan *plan, struct frames *frames, struct handler *handlers,
			  struct filter_role *roles);

/* Once @handler is lowered. */
void filter_role__finish(const struct filter_role *role, struct handler *handler);

#endif
