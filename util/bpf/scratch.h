/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_SCRATCH_H
#define PERF_BPF_SCRATCH_H

#include "util/bpf/runtime.h"

/*
 * A program has 512 bytes of stack, so it works in a slot of a map. A uprobe's can be preempted or
 * sleep, and so each CPU has several slots, of which a hit claims one:
 *
 *	struct scratch_head
 *	struct frame_head, struct kept_number[]		these three are a frame's value,
 *	the record					as far as the longest that is held
 *	the text that is being matched, or the padding of a record that is digested
 */

#define SCRATCH_SLOTS 8

struct scratch_head {
	u64 is_claimed;
	u64 time;	 /* of the hit, or 0 until that is needed */
	u64 record_size; /* so far */
	u64 address;	 /* a pointer that passes through here is a number to the verifier */
	u64 id;		 /* for code that several places share */
	u64 era;	 /* of a tally */
	char comm[16];
};

struct frame_key {
	u64 owner, position;
	u32 function;
	u32 process; /* in the root namespace */
};

struct frame_head {
	u64 held_size; /* 0 if it holds no record */
	u64 digest;    /* of the entry's tally; 0 if it has none */
};

struct kept_number {
	u64 value;
	u64 failure; /* 0, or as compile_expr() gives it */
};

/* These two are offsets in a frame. */
static inline size_t frame_kept_offset(size_t index)
{
	return sizeof(struct frame_head) + index * sizeof(struct kept_number);
}

static inline size_t frame_record_offset(const struct runtime *runtime)
{
	return frame_kept_offset(runtime->kept_count);
}

static inline size_t scratch_record_offset(const struct runtime *runtime)
{
	return sizeof(struct scratch_head) + frame_record_offset(runtime);
}

static inline size_t scratch_text_offset(const struct runtime *runtime)
{
	return scratch_record_offset(runtime) + runtime->record_size;
}

#endif
