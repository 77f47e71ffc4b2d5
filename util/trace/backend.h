/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_BACKEND_H
#define PERF_TRACE_BACKEND_H

#include "util/stream/capture.h"
#include "util/stream/stream.h"
#include "util/trace/tracer-plan.h"

/*
 * A back end puts probes into the kernel for as long as this process wants them, and hands over
 * their hits in order of time, except those of this process. It neither prints nor waits.
 *
 *	start();
 *	while (has_events()) {
 *		wait for @fd, at most BACKEND_INTERVAL_MS;
 *		poll();
 *	}
 *	detach(), then remove();
 */
struct backend {
	const struct backend_ops *ops;

	/* Set by start(). */
	int fd;
	struct stream *stream;	 /* for hit-text.h, which turns a hit into text */
	struct capture *capture; /* has the losses, also after detach() */
	struct runtime *runtime; /* of BPF, with what the kernel has counted; else NULL */
};

/* A hit is handed over by the second poll after it happens. */
#define BACKEND_INTERVAL_MS 40

struct backend_ops {
	/*
	 * Adds all the probes of @plan or none, settles it, and starts the hits. A hit's
	 * source->index is the place of its meaning in the plan. remove() is due even if this
	 * fails.
	 */
	struct error *(*start)(struct backend *backend, struct tracer_plan *plan,
			       const struct ring_options *options, struct stream_handlers handlers);

	/* Without @takes_hits they wait in the kernel, and only what cannot wait is done. */
	struct error *(*poll)(struct backend *backend, bool takes_hits);

	/* False once no hit can come, as when the probed files have been overwritten. */
	bool (*has_events)(const struct backend *backend);

	/* Stops the hits, and hands over the last ones. */
	struct error *(*detach)(struct backend *backend);

	/* Removes any probes that it has added. */
	struct error *(*remove)(struct backend *backend);
};

#endif
