/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_WATCH_H
#define PERF_TRACE_WATCH_H

#include "util/stream/capture.h"
#include "util/stream/stream.h"

/*
 * Watches events that exist and hands over their hits, in order of time. It neither prints nor
 * blocks, and it leaves out the hits of this process.
 *
 *	watch__start(context, &events, &options, handlers, &watch);
 *	while (...) {
 *		poll() watch__fd(watch), for at most WATCH_INTERVAL_MS;
 *		watch__read(watch);
 *	}
 *	watch__stop(watch);
 *
 * A hit's source->index is the place of its event in @events. Only the group, the name and the
 * filter of each need be set. hit-text.h turns a hit into text.
 */
struct watch {
	struct capture capture;
	struct stream *stream;
	struct stream_handlers handlers;
	int own_pid;
};

/* A hit is handed over by the second read after it happens. */
#define WATCH_INTERVAL_MS 40

struct error *watch__start(struct context *context, const struct trace_events *events,
			   const struct ring_options *options, struct stream_handlers handlers,
			   struct watch **result);

int watch__fd(const struct watch *watch);
struct error *watch__read(struct watch *watch);

/* Hands over the last hits and closes the events, after which their probes can be removed. */
struct error *watch__stop(struct watch *watch);

#endif
