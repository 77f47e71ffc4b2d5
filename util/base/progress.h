/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_PROGRESS_H
#define PERF_BASE_PROGRESS_H

#include "util/base/compiler.h"

/*
 * How library code tells of long work. It may report as often as it likes, from the main thread:
 * the listener decides what to show. A NULL progress ignores everything.
 */
struct progress {
	/* @total is 0 if unknown, and @done then counts bytes. @work is NULL once it is over. */
	void (*listen)(struct progress *progress, const char *work, u64 done, u64 total);
};

/* @work reads like "Indexing vmlinux". */
static inline void progress__report(struct progress *progress, const char *work, u64 done,
				    u64 total)
{
	if (progress)
		progress->listen(progress, work, done, total);
}

static inline void progress__end(struct progress *progress)
{
	progress__report(progress, NULL, 0, 0);
}

#endif
