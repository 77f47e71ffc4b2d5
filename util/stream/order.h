/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_ORDER_H
#define PERF_STREAM_ORDER_H

#include "util/base/strbuf.h"
#include "util/stream/record.h"

/*
 * Puts the records of several CPUs in order of time, in bounded memory.
 *
 * A round is one pass over all ring buffers. A record that is older than the newest of one round
 * has been read by the end of the next, and can then be passed on:
 *
 *	round 1 reads the times 1 4 2    nothing is passed on
 *	round 2 reads 3 6 5              1 2 3 4 are passed on
 *
 * To start, set @sink and leave the rest zero.
 */
struct order {
	struct record_sink sink;

	/* If set, a round pauses after so long. Add nothing then, and end the round again. */
	unsigned int slice_ms;
	bool is_paused;

	struct strbuf bytes, spare_bytes;
	struct order_entry *entries;
	size_t count;
	size_t capacity;
	bool is_unsorted;
	u64 newest;
	u64 newest_of_last_round;
	u64 due; /* the newest time that this round passes on */
	u64 passed_time;
	u64 late_count; /* records that came after a newer one was passed on */
};

void order__release(struct order *order);
struct error *order__add(struct order *order, u64 time, const void *record);
struct error *order__end_round(struct order *order);
struct error *order__flush(struct order *order);

#endif
