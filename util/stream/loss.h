/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_LOSS_H
#define PERF_STREAM_LOSS_H

#include "util/stream/events.h"

/* Why hits are absent from an answer. Files hold these numbers. */
enum loss_cause {
	LOSS_BUFFER,	  /* a ring buffer was full */
	LOSS_MISSED,	  /* the kernel skipped a kprobe */
	LOSS_SIZE,	  /* the hit was larger than the kernel allows */
	LOSS_EXEC,	  /* the kernel took the events from a task that changed its privileges */
	LOSS_CPU,	  /* a CPU came online */
	LOSS_THREAD,	  /* a thread started while we attached */
	LOSS_OVERWRITTEN, /* a probed file was opened for writing */
	LOSS_REPLACED,	  /* its path leads to another file */
	LOSS_UNKNOWN,
};

struct loss {
	enum loss_cause cause;
	u64 count;			 /* 0 if nobody knows */
	const char *message;		 /* NULL in the kernel's own record of a full buffer */
	const struct trace_event *event; /* NULL if it may be any */
};

DEFINE_VEC(losses, struct loss);

/* Adds one that cannot be counted yet, unless the same message is there. Valid until the next. */
__printf(4, 5) struct loss *losses__add(struct losses *losses, struct arena *arena,
					enum loss_cause cause, const char *format, ...);

/* One word. */
const char *loss__cause_name(const struct loss *loss);

/*
 * A loss travels as a PERF_RECORD_LOST, which any perf reads. In place of an event's ID ours has
 * this mark, and the message follows.
 */
#define LOSS_MARK 0x73736f6c00000000ULL

struct loss_body {
	u64 mark_and_cause;
	u64 count;
};

/* Of any PERF_RECORD_LOST. The message lies in @record. */
struct loss loss__parse(const void *record);

#endif
