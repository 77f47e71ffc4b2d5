/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_RECORD_H
#define PERF_BPF_RECORD_H

#include "util/expr/datum.h"

/*
 * What a handler sends:
 *
 *	struct record_head
 *	u64 words[N]	for each datum its number, the size of its bytes, or its enum absence
 *	u8 states[N]	enum datum_state, with RECORD_CUT; padded to a multiple of 8
 *	the bytes of each datum that has some, in order and without padding
 */

#define RECORD_CUT 0x80

struct record_head {
	u32 id;
	u32 cpu;
	u64 time;
	u32 tid, pid; /* in perf's PID namespace; 0 if the kernel cannot say */
	u64 thread;   /* the same two in the root namespace: the PID is the upper half */
	u64 lost;     /* COUNTER_RING_FULL so far, which tells where the gaps are */
	char comm[16];
};

static inline size_t record__word_offset(size_t index)
{
	return sizeof(struct record_head) + index * sizeof(u64);
}

static inline size_t record__state_offset(size_t count, size_t index)
{
	return record__word_offset(count) + index;
}

static inline size_t record__fixed_size(size_t count)
{
	return record__state_offset(count, (count + 7) / 8 * 8);
}

/* The most that a record of @data takes. */
size_t record__max_size(const struct data *data);

/* Fills one of @values for each of @data. False if the record is too short for them. */
bool record__unpack(const u8 *record, size_t size, const struct data *data,
		    struct datum_value *values);

#endif
