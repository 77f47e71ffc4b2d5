/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_EVENTS_H
#define PERF_TRACE_EVENTS_H

#include "util/base/context.h"
#include "util/base/error.h"

/* The probes and tracepoints that the running kernel offers. */

struct trace_event {
	const char *group;
	const char *name;
	const char *filter; /* in the kernel's syntax, or NULL */

	/* After trace_event__read() */
	const char *format;
	u64 id;
};

DEFINE_VEC(trace_events, struct trace_event);

/* Appends those that match the two globs, sorted. */
struct error *list_trace_events(struct context *context, const char *group, const char *name,
				struct trace_events *events);

/* Appends and reads those that match "GROUP:EVENT" and are not there yet. None is an error. */
struct error *select_trace_events(struct context *context, const char *pattern,
				  struct trace_events *events);

/* NULL if absent. */
const struct trace_event *find_trace_event(const struct trace_events *events, const char *group,
					   const char *name);

struct error *trace_event__read(struct trace_event *event, struct context *context);

/* The text of a file in tracefs; "" if it cannot be read. */
const char *read_tracefs_text(struct context *context, const char *name);

#endif
