/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_CHAINS_H
#define PERF_TRACE_CHAINS_H

#include "util/bpf/handler.h"
#include "util/trace/tracer-plan.h"

/*
 * Appends the data for the call chain of @event. One that starts in the kernel goes on into the
 * program only if it @leaves_kernel.
 */
void add_chains(struct handler *handler, const struct traced_event *event, bool leaves_kernel,
		struct expr_pool *pool);

#endif
