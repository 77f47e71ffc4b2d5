/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_EVENTS_H
#define PERF_STREAM_EVENTS_H

#include "util/base/context.h"
#include "util/syntax/definition.h"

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

struct error *trace_event__read(struct trace_event *event, struct context *context);

/* The text of a file in tracefs; "" if it cannot be read. */
const char *read_tracefs_text(struct context *context, const char *name);

/* One place of an event that is a probe. */
struct event_site {
	struct definition definition;
	size_t event; /* its index */
	size_t line;  /* of kprobe_events or uprobe_events, from 0 */
};

DEFINE_VEC(event_sites, struct event_site);

struct event_sites find_event_sites(struct context *context, enum probe_kind kind,
				    const struct trace_events *events);

#endif
