/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_PARALLEL_H
#define PERF_BASE_PARALLEL_H

#include <pthread.h>

#include "util/base/progress.h"

#define MAX_WORKERS 16

/* Items that can be worked on in any order and at the same time. */
struct parallel_job {
	/* No two calls with the same @worker, which is below MAX_WORKERS, overlap. */
	void (*run)(void *shared, size_t worker, size_t item);
	void *shared;
	size_t count;
	u64 bytes; /* roughly what all items read: a small job is not worth a thread */
	struct progress *progress;
	const char *work;
};

/* Returns when all items are done. The calling thread is worker 0, and may be the only one. */
void parallel_job__run(const struct parallel_job *job);

/* One piece of work that goes on beside the caller's. All zeros is one that is over. */
struct side_task {
	void *(*run)(void *object);
	void *object;
	pthread_t thread;
	bool is_running;
};

/* If no thread can be had, the work is done before this returns. */
void side_task__start(struct side_task *task, void *(*run)(void *object), void *object);
void side_task__wait(struct side_task *task);

#endif
