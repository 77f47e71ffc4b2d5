/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_EVERY_LINE_H
#define PERF_FOLLOW_EVERY_LINE_H

#include "util/trace/tracer-plan.h"

/* Adds a probe on each line of the function that @spec names, with those arguments that it has. */
struct error *plan_every_line(struct tracer_plan *plan, struct targets *targets,
			      struct probe_options options, struct probe_spec spec);

/* The number in its file of the line that such a probe is for. */
int line_of_place(const struct probe_place *place);

#endif
