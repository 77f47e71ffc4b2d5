/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_DISTRIBUTION_H
#define PERF_TRACE_DISTRIBUTION_H

#include "util/base/vec.h"

/*
 * How some numbers are spread. Those that have the same sign, length and first two digits share a
 * bucket, so memory is bounded and a percentile is off by less than a tenth.
 */

/* Its numbers are in two's complement if the distribution is signed. */
struct bucket {
	u64 count, total;
	u64 least, most;
};

/* All zeros is empty. */
struct distribution {
	bool is_signed;
	struct bucket all;
	VEC(struct bucket) buckets; /* in order */
};

/* One line of a histogram. They start at 0, 1, 2, 5, 10, 20, 50 and so on, and below 0 likewise. */
struct bar {
	u64 first, last;
	u64 count;
};

DEFINE_VEC(bars, struct bar);

static inline struct bucket bucket__of(u64 number)
{
	return (struct bucket){ 1, number, number, number };
}

void distribution__add(struct distribution *distribution, struct arena *arena,
		       struct bucket bucket);
void distribution__clear(struct distribution *distribution);

/* These need a count. */
u64 distribution__mean(const struct distribution *distribution);
u64 distribution__percentile(const struct distribution *distribution, unsigned int percent);

/* From the first that is not empty to the last. */
struct bars distribution__bars(const struct distribution *distribution, struct arena *arena);

#endif
