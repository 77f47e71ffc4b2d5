/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_BACKEND_H
#define PERF_TRACE_BACKEND_H

#include "util/stream/capture.h"
#include "util/stream/stream.h"
#include "util/tracefs/probe.h"

/*
 * A back end puts probes into the kernel for as long as this process wants them, and hands over
 * their hits in order of time, except those of this process. It neither prints nor waits.
 *
 *	check() each probe, then prepare() and attach();
 *	while (has_events()) {
 *		wait for @fd, at most BACKEND_INTERVAL_MS;
 *		poll();
 *	}
 *	detach(), then remove();
 */
struct backend {
	const struct backend_ops *ops;

	/* Set by attach(). */
	int fd;
	struct stream *stream;	 /* for hit-text.h, which turns a hit into text */
	struct capture *capture; /* has the losses, also after detach() */
};

/* A hit is handed over by the second poll after it happens. */
#define BACKEND_INTERVAL_MS 40

struct backend_ops {
	/* NULL if it can take @probe on this machine, or else why not. Changes nothing. */
	struct error *(*check)(struct backend *backend, const struct probe *probe);

	/* Adds all of @plan or none. The plan then has the events' final names. */
	struct error *(*prepare)(struct backend *backend, struct probe_plan *plan);

	/*
	 * Starts the hits. Each of @events needs only its group, its name and its filter, and a
	 * hit's source->index is the place of its event there.
	 */
	struct error *(*attach)(struct backend *backend, const struct trace_events *events,
				const struct ring_options *options,
				struct stream_handlers handlers);

	/* Without @takes_hits they wait in the kernel, and only what cannot wait is done. */
	struct error *(*poll)(struct backend *backend, bool takes_hits);

	/* False once no hit can come, as when the traced processes have ended. */
	bool (*has_events)(const struct backend *backend);

	/* Undoes attach(), and hands over the last hits. */
	struct error *(*detach)(struct backend *backend);

	/* Undoes prepare(), if that has succeeded. */
	struct error *(*remove)(struct backend *backend);
};

/* Temporary events of tracefs, read through perf's ring buffers. It can attach to any other too. */
struct error *tracefs_backend__open(struct context *context, struct backend **result);

#endif
