/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACER_FILTER_H
#define PERF_TRACE_TRACER_FILTER_H

#include "util/trace/tracer-plan.h"

/* Gives the plan's filter, if any, to each event that records the fields that it names. */
struct error *apply_filter(struct tracer_plan *plan);

/* Whether a hit that the kernel has let through is to be shown. */
bool passes_filter(const struct tracer_plan *plan, struct stream *stream, const struct hit *hit);

#endif
