/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_PACE_H
#define PERF_TRACE_PACE_H

#include <poll.h>

#include "util/base/interrupt.h"
#include "util/stream/snapshot.h"
#include "util/trace/workload.h"

/*
 * When to read the ring buffers, and when to stop: at a signal, at the end of the workload or of
 * all the processes, after a time, or when nobody reads our output any more.
 */
struct pace {
	struct arena *arena;
	struct workload *workload;
	struct interrupts interrupts;
	VEC(struct pollfd) watched;
	struct task_ids pids; /* 0 in place of one that has ended */
	u64 deadline;	      /* 0 for none */
};

/* From here to the end of the process, a signal only asks for an orderly stop. */
void pace__begin(struct pace *pace, struct arena *arena, struct workload *workload,
		 const struct task_ids *pids);

void pace__stop_after(struct pace *pace, u64 nanoseconds);
void pace__stop_when_closed(struct pace *pace, int output);

/* While it is set, a system call that blocks is interrupted after @milliseconds. 0 clears it. */
void limit_blocking(int milliseconds);

/* Waits until @buffers is readable, for at most @timeout_ms. False when it is time to stop. */
bool pace__wait(struct pace *pace, int buffers, int timeout_ms);

#endif
