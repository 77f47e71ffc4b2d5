/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_COLUMNS_H
#define PERF_TRACE_COLUMNS_H

#include "util/bpf/handler.h"
#include "util/trace/tracer-plan.h"

/* Has @handler, with the data that it shows, read the plan's question. Sets @event->columns. */
struct error *give_columns(struct tracer_plan *plan, struct traced_event *event,
			   struct handler *handler, struct expr_pool *pool);

#endif
