/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_RECORDER_H
#define PERF_FOLLOW_RECORDER_H

#include "util/bpf/program.h"
#include "util/bpf/record.h"
#include "util/replay/invocation.h"
#include "util/trace/companion.h"

/*
 * The BPF code that all probes of a recording share. It sends the thread's registers and the top of
 * its stack, but only while that thread is inside the top function and on the stack that the call
 * began on, which keeps interrupts out. For any other thread it looks at one word and counts.
 */

/* Of one call of the top function. */
#define MAX_SIGHTINGS 100000

#define SIGHTED_STACK 512

/* In a program, a function that calls nothing keeps its variables below the stack pointer. */
#define RED_ZONE 128

/* In a record's ID, beside RECORD_OF_COMPANION. The rest is the number of the site. */
#define SIGHTING_OF_LINK 0x7fffffff

struct sighting {
	struct record_head head; /* only the ID, the time, the thread and the CPU are set */
	u32 sequence;		 /* from 0, at the entry of the top function */
	u16 stack_size;
	u16 red_zone_size;
	u64 function; /* of a link */
	u64 address, flags;
	u64 registers[REPLAYED_REGISTERS];
	u8 stack[SIGHTED_STACK];
	u8 red_zone[RED_ZONE];
	char texts[SNAPSHOT_TEXTS][SNAPSHOT_TEXT_SIZE];
};

enum recorder_duty {
	DUTY_RECORDS,
	DUTY_OPENS,  /* at the entry of the top function */
	DUTY_CLOSES, /* where its call may end */
	DUTY_COUNT
};

struct call_recorder {
	struct recorder_code {
		struct handwritten code;
		const struct call_recorder *recorder;
		enum recorder_duty duty;
	} codes[DUTY_COUNT];
	bool is_in_kernel;
	bool reads_texts;

	struct runtime *runtime;
	int threads_fd, strangers_fd;
	u64 *strangers; /* as last read, for each CPU */
};

void recorder__init(struct call_recorder *recorder, bool is_in_kernel, bool reads_texts);
struct error *recorder__open(struct call_recorder *recorder, struct runtime *runtime);

/* For a link that runs it at each entry and, unless it has returned 1 there, at the return. */
struct error *recorder__load_for_link(const struct call_recorder *recorder, u32 attach_type,
				      int *fd);

/* The most hits that one CPU has had outside the top function since the last call of this. */
u64 recorder__count_strangers(struct call_recorder *recorder);

#endif
