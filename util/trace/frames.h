/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_FRAMES_H
#define PERF_TRACE_FRAMES_H

/*
 * Lowers the trees of handlers, and plans the frames in which a call's entry keeps what they need
 * later: entry values, parameters at a return, the time. A frame is found by the stack pointer at
 * the entry, so each level of a recursion has its own.
 */

#include "util/bpf/handler.h"
#include "util/tracefs/probe.h"

/* A pool whose trees are for BPF. */
struct expr_pool *computing_pool(struct arena *arena, const struct arch *arch);

/* The tree of @operand, which is in the kernel's syntax, at @probe. */
struct error *read_raw_number(const struct probe *probe, struct expr_pool *pool,
			      const char *operand, const struct expr **number);

/* The handler that opens the frames of one function. */
struct frame_opener {
	const struct probe *probe;
	struct handler *handler;
	bool is_hidden; /* both were made here, and have no event and no data */
};

/* All zeros but the arena is empty. */
struct frames {
	struct arena *arena;

	/* Attach the hidden ones first, run them first at their sites, and detach them last. */
	VEC(struct frame_opener *) openers;
};

/*
 * Makes @handler, at the entry @probe, open frames. With @is_closed each way out must close them.
 * NULL if the stack pointer of the entry cannot be found there.
 */
struct frame_opener *frames__open_at(struct frames *frames, const struct probe *probe,
				     struct handler *handler, bool is_closed);

/*
 * Lowers the filter and the data of @handler, at the final @probe. With @opener the handler reads
 * that one's frames, and the caller may then turn FRAME_READS into FRAME_CLOSES. Without, a hidden
 * opener is planned if the trees need one.
 */
void frames__lower(struct frames *frames, const struct probe *probe, struct frame_opener *opener,
		   struct handler *handler);

#endif
