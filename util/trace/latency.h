/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_LATENCY_H
#define PERF_TRACE_LATENCY_H

#include "util/base/error.h"
#include "util/base/strbuf.h"

/* Buckets start at 0, 1, 2, 5, 10, 20, 50... nanoseconds. */
#define LATENCY_BUCKETS 46

/* All zeros is empty. */
struct latency {
	u64 count;
	u64 total;
	u64 least;
	u64 most;
	u64 buckets[LATENCY_BUCKETS];
};

void latency__add(struct latency *latency, u64 nanoseconds);
u64 latency_bucket_start(unsigned int bucket);

/* "312ns", "4.1us", "12.0ms", "2.5s" */
void format_duration(u64 nanoseconds, struct strbuf *text);

/* Seconds, as in "2" or "0.5", or a number and one of ms, s, m and h. */
struct error *parse_duration(const char *text, u64 *nanoseconds);

#endif
