/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_CAPTURE_H
#define PERF_TRACE_CAPTURE_H

#include "util/trace/rings.h"

/* Events from their opening to their last record, with an account of what the kernel dropped. */
struct capture {
	struct context *context;
	struct trace_events events;
	struct ring_options options;
	struct record_sink sink;

	struct rings *rings;
	u64 *missed_before;
	u64 lost;
};

/* Needs the first three members. */
struct error *capture__open(struct capture *capture);

/* Tells the sink of the tasks that exist, with their mappings if wanted, and starts. */
struct error *capture__start(struct capture *capture, bool with_mappings);

/* One round. */
struct error *capture__read(struct capture *capture);

/* Reads the last round, notes lost events and missed probes, and closes the events. */
struct error *capture__finish(struct capture *capture);

/* "128" pages, or a size such as "4M", rounded up to a power of two. */
struct error *parse_buffer_size(const char *text, unsigned int *pages);

#endif
