/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TALLY_PLAN_H
#define PERF_TRACE_TALLY_PLAN_H

#include "util/trace/handler-filter.h"

/*
 * Has the kernel count the hits of a question. The hits of a point go through the ring instead if
 * only perf can tell their group, as for a program's stack, or only calls.h can pair them.
 */

/* Sets is_tallied in each point. @handlers go with the meanings, as do @roles below. */
void choose_tallied_points(struct tracer_plan *plan, const struct handler *handlers);

/* After give_filter() and give_columns(), and before lowering. */
void give_tallies(struct tracer_plan *plan, struct frames *frames, struct handler *handlers,
		  struct filter_role *roles);

/* Once they are lowered. */
struct error *finish_tallies(struct tracer_plan *plan, struct handler *handlers);

#endif
