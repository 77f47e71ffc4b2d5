/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_RUNTIME_H
#define PERF_BPF_RUNTIME_H

#include "util/base/context.h"
#include "util/bpf/handler.h"
#include "util/bpf/libbpf.h"

/*
 * The maps that the programs of one trace share.
 *
 *	runtime__new(); runtime__expect() each handler; runtime__start();
 *	program__load() as often as needed; attach them;
 *	runtime__drain() from time to time
 *
 * All is held by descriptors that close on exec and with the arena, so nothing outlives perf.
 */

/* What the programs count when they cannot do their work. */
enum runtime_counter {
	COUNTER_RING_FULL,
	COUNTER_NO_SCRATCH, /* too many hits at once on one CPU */
	COUNTER_NO_FRAME,   /* too many calls under way */
	COUNTER_NO_CASE,    /* a hit at a place that its program does not know */
	COUNTER_NO_TASK,    /* a guard's: too many tasks to follow */
	COUNTER_STRANGERS,  /* a guard's: hits of tasks that are not traced */
	COUNTER_NO_TALLY,   /* too many different ones */
	COUNTER_UNTESTED,   /* a filter needed a value that could not be had */
	COUNTER_ERA,	    /* perf counts this one: tally.h */
	COUNTER_COUNT
};

struct runtime {
	struct context *context;
	const struct libbpf_calls *libbpf;
	const struct arch *arch; /* the kernel's */
	size_t max_matched;	 /* of a text, in bytes; it may be raised before runtime__start() */

	/* Set by runtime__expect(). */
	size_t record_size, held_size, kept_count;
	bool has_closed_frames, has_open_frames, has_matches, has_tallies, has_stacks;

	/* Set by runtime__start(). */
	int ring_fd; /* wakes its reader once the ring is a quarter full */
	int scratch_fd, closed_frames_fd, open_frames_fd, tallies_fd, globals_fd;
	size_t ring_size;
	u64 seed;			       /* of digests */
	u64 namespace_device, namespace_inode; /* of perf's PIDs; 0 in the root namespace */
	volatile u64 *counters;
	struct ring_reader *reader;
	struct strmap patterns; /* the automata that match.c has loaded */
};

struct error *runtime__new(struct context *context, struct runtime **result);
void runtime__expect(struct runtime *runtime, const struct handler *handler);

/* @ring_size is in bytes, and is rounded up to what the kernel takes; 0 is the default. */
struct error *runtime__start(struct runtime *runtime, size_t ring_size);

/*
 * Hands over the records that are in the ring now, each valid only during its call. They come in
 * the order of sending, which is not quite that of their times, least of all for held ones.
 */
struct error *runtime__drain(struct runtime *runtime,
			     struct error *(*take)(void *state, const u8 *record, size_t size),
			     void *state);

u64 runtime__count(const struct runtime *runtime, enum runtime_counter counter);

/* How often the kernel skipped @program as it ran another. For kprobes, 0 before Linux 6.7. */
u64 runtime__count_skips(const struct runtime *runtime, int program);

/* Has @fd closed with the runtime. */
void runtime__own(struct runtime *runtime, int fd);

/* A map that lasts as long as the runtime. A plain hash takes memory only as it fills. */
struct error *runtime__new_map(struct runtime *runtime, enum bpf_map_type type, size_t key_size,
			       size_t value_size, size_t entries, int *fd);

#endif
