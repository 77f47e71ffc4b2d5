/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_PARALLEL_H
#define PERF_BASE_PARALLEL_H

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

#endif
