/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_CAPTURE_H
#define PERF_STREAM_CAPTURE_H

#include "util/stream/escapes.h"
#include "util/stream/file-guard.h"
#include "util/stream/hotplug.h"
#include "util/stream/misses.h"
#include "util/stream/snapshot.h"

/*
 * One recording: opens the events, reads their records, and keeps account of every loss. Without
 * events it only follows the tasks, for hits that come another way.
 */
struct capture {
	struct context *context;
	struct trace_events events;
	struct ring_options options;
	struct record_sink sink;

	/* Optional: is told of a process that has lost its events. False if that costs no hits. */
	bool (*on_escape)(void *state, int pid);
	void *state;

	struct rings *rings;
	struct losses losses; /* each with its message; full buffers come as one, at the end */
	size_t losses_shown;  /* the caller's */

	size_t losses_sent;
	u64 overflowed;
	u64 next_guard_ms;
	bool with_mappings;
	struct kernel_images modules; /* that the sink knows of */
	u64 modules_seen_ns;
	struct file_guard files;
	struct hotplug cpus;
	struct escapes escapes;
	struct misses misses;
};

/* Needs the first three members. Refuses events that would do harm. */
struct error *capture__open(struct capture *capture);

/* For one that was opened and will not be finished. */
void capture__close(struct capture *capture);

/* Tells the sink of the tasks that exist, with their mappings if wanted, and starts. */
struct error *capture__start(struct capture *capture, bool with_mappings);

/*
 * Checks the probed files. capture__read() does this; between reads it must be called just as
 * often, since a writer of such a file is waiting for it.
 */
void capture__guard(struct capture *capture);

/* Reads one round: what each ring buffer holds now. */
struct error *capture__read(struct capture *capture);

/* Reads the last round, completes the losses, and closes the events. */
struct error *capture__finish(struct capture *capture);

/* "128" pages, or a size such as "4M", rounded up to a power of two. */
struct error *parse_buffer_size(const char *text, unsigned int *pages);

#endif
