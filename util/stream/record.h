/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_RECORD_H
#define PERF_STREAM_RECORD_H

#include <linux/perf_event.h>
#include <string.h>

#include "util/base/error.h"

/* The records of ring buffers and of perf.data, as <linux/perf_event.h> lays them out. */

/* Types that only files hold. */
enum {
	RECORD_FIRST_FILE_TYPE = 64,
	RECORD_FINISHED_ROUND = 68,
};

/* Only in memory: bytes that are not the kernel's. @misc has the upper half of the size. */
#define RECORD_WRAPPED 0x70617277

#define FORMAT_LOST (1U << 4) /* PERF_FORMAT_LOST, which headers before Linux 6.0 lack */
#define MAX_BUILD_ID_SIZE 20

/* The task ID in the mappings of the kernel and its modules. */
#define KERNEL_PID (-1)
#define KERNEL_MAPPING "[kernel.kallsyms]"

/* What we ask the kernel for. A call chain may be added. */
#define OUR_SAMPLE_TYPE                                                                 \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW)

/* Takes one whole record, at any alignment, which is valid only during the call. */
struct record_sink {
	struct error *(*take)(void *state, const void *record);
	void *state;
};

static inline struct perf_event_header record__header(const void *record)
{
	struct perf_event_header header;

	memcpy(&header, record, sizeof(header));
	return header;
}

static inline size_t record__size(const void *record)
{
	struct perf_event_header header = record__header(record);

	return header.size | (header.type == RECORD_WRAPPED ? (size_t)header.misc << 16 : 0);
}

/* Reads bytes that may be hostile. Past the end it gives zeros and remembers that it did. */
struct byte_reader {
	const u8 *next;
	size_t left;
	bool overran;
};

/* NULL if there are fewer. */
static inline const u8 *byte_reader__take(struct byte_reader *reader, u64 size)
{
	const u8 *bytes = reader->next;

	if (size > reader->left) {
		reader->overran = true;
		reader->left = 0;
		return NULL;
	}
	reader->next += size;
	reader->left -= size;
	return bytes;
}

#define byte_reader__number(reader, type)                                   \
	({                                                                  \
		const u8 *bytes_ = byte_reader__take(reader, sizeof(type)); \
		type number_ = 0;                                           \
		if (bytes_)                                                 \
			memcpy(&number_, bytes_, sizeof(type));             \
		number_;                                                    \
	})

/* Up to and past a NUL; "" if there is none. */
const char *byte_reader__string(struct byte_reader *reader);

/* What follows the header. */
struct byte_reader record__body(const void *record);

/* What it takes to unwind a program. */
struct user_state {
	const u8 *registers; /* NULL if there is none */
	const u8 *stack;     /* from the stack pointer up */
	size_t stack_size;
	bool is_cut; /* the stack goes on */
};

/* The fields that an event does not sample are zero, or -1 for the task and the CPU. */
struct sample {
	u64 time;
	u64 ip;
	u64 period;
	s32 pid;
	s32 tid;
	s32 cpu;
	u64 thread;	 /* differs for any two threads, and is @tid if that is positive */
	bool is_foreign; /* the task is outside our PID namespace, so @pid and @tid are 0 */
	bool in_kernel;
	size_t frame_count;
	const u8 *frames; /* 8 bytes each, with PERF_CONTEXT_* marks among them */
	size_t raw_size;
	const u8 *raw;
	struct user_state user; /* until the stream has turned it into frames */
};

/* Sets @thread and @is_foreign. @global_id is the thread's ID in the first PID namespace. */
void sample__identify_thread(struct sample *sample, u32 global_id);

/* False if the record is too short for what @attr says it holds. */
bool sample__parse(struct sample *sample, const struct perf_event_attr *attr, const void *record);

/* Of any record that the kernel writes; 0 if it has none. */
u64 record__id(const struct perf_event_attr *attr, const void *record);
u64 record__time(const struct perf_event_attr *attr, const void *record);

#endif
