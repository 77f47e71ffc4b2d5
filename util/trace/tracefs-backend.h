/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TRACEFS_BACKEND_H
#define PERF_TRACE_TRACEFS_BACKEND_H

#include "util/trace/backend.h"

/* The events engine: tracefs fetches the values, and perf's ring buffers bring them. */
struct error *tracefs_backend__open(struct context *context, struct backend **result);

/* The two halves of start(), for events that are no part of a plan. */

/* Adds all of @plan or none. The plan then has the events' final names. */
struct error *tracefs_backend__prepare(struct backend *backend, struct probe_plan *plan);

/*
 * Each of @events needs only its group, its name and its filter, and a hit's source->index is the
 * place of its event there.
 */
struct error *tracefs_backend__attach(struct backend *backend, const struct trace_events *events,
				      const struct ring_options *options,
				      struct stream_handlers handlers);

#endif
