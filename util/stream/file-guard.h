/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_FILE_GUARD_H
#define PERF_STREAM_FILE_GUARD_H

#include "util/stream/loss.h"

/*
 * A uprobe stays at its offset when its file is overwritten, and would break an instruction of the
 * new program. A read lease makes the writer wait until we have closed the events on that file.
 */

struct file_guard {
	struct context *context;
	VEC(struct guarded_file *) files;
};

/* Fails if one of @events is a uprobe whose file has changed since it was added. */
struct error *check_events_are_fresh(struct context *context, const struct trace_events *events);

/* Takes the leases and makes that check. Call it before the events are opened. */
struct error *file_guard__open(struct file_guard *guard, struct context *context,
			       const struct trace_events *events);

/* Adds to @losses the files that changed. @close_event must take the breakpoints off at once. */
void file_guard__check(struct file_guard *guard, struct losses *losses,
		       void (*close_event)(void *state, size_t event), void *state);

/* Once the events are closed. */
void file_guard__close(struct file_guard *guard);

#endif
