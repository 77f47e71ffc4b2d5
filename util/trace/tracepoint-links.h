/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACEPOINT_LINKS_H
#define PERF_TRACE_TRACEPOINT_LINKS_H

#include "util/stream/loss.h"
#include "util/trace/carriers.h"
#include "util/trace/task-guard.h"

/* The programs on tracepoints, one for each handler. Nothing is added to tracefs for them. */
struct tracepoint_links {
	const struct task_guard *guard;
	VEC(struct tracepoint_link) all;
};

/* Attaches each of @handlers that is at a tracepoint. Close it even if this fails. */
struct error *tracepoint_links__open(struct tracepoint_links *links, const struct task_guard *guard,
				     const struct placed_handlers *handlers);

void tracepoint_links__report(const struct tracepoint_links *links, struct losses *losses);
void tracepoint_links__close(struct tracepoint_links *links);

#endif
