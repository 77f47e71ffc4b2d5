// SPDX-License-Identifier: GPL-2.0
#include "util/stream/escapes.h"

#include <stdio.h>
#include <sys/param.h>

#include "util/base/memory.h"
#include "util/stream/record.h"

/* When a process last ran a program, and last mapped code. */
struct process_history {
	u64 exec;
	u64 mapping;
	char program[16];
};

void escapes__release(struct escapes *escapes)
{
	idmap__release(&escapes->histories, free);
}

static struct process_history *history_of(struct escapes *escapes, int pid)
{
	struct process_history *history = idmap__get(&escapes->histories, pid);

	if (!history) {
		history = xcalloc(1, sizeof(*history));
		idmap__set(&escapes->histories, pid, history);
	}
	return history;
}

void escapes__learn(struct escapes *escapes, const void *record)
{
	static const struct perf_event_attr layout = { .sample_type = OUR_SAMPLE_TYPE,
						       .sample_id_all = 1 };
	struct perf_event_header header = record__header(record);
	struct byte_reader body = record__body(record);
	s32 pid = byte_reader__number(&body, s32);
	u64 time = record__time(&layout, record);
	struct process_history *history;

	/* Skips the second ID: the thread's, or in an exit record the parent's. */
	byte_reader__take(&body, sizeof(s32));
	if (header.type == PERF_RECORD_LOST) {
		escapes->last_overflow = MAX(escapes->last_overflow, time);
	} else if (header.type == PERF_RECORD_EXIT && byte_reader__number(&body, s32) == pid) {
		vec__push(escapes->arena, &escapes->recent, (struct process_exit){ pid, time });
	} else if (header.type == PERF_RECORD_MMAP2) {
		history = history_of(escapes, pid);
		history->mapping = MAX(history->mapping, time);
	} else if (header.type == PERF_RECORD_COMM && header.misc & PERF_RECORD_MISC_COMM_EXEC) {
		history = history_of(escapes, pid);
		if (time < history->exec)
			return;
		history->exec = time;
		snprintf(history->program, sizeof(history->program), "%s",
			 byte_reader__string(&body));
	}
}

static void judge(struct escapes *escapes, struct process_exit *ended)
{
	struct process_history *history = idmap__get(&escapes->histories, ended->pid);

	if (!history)
		return;
	ended->is_takeover = history->exec > ended->time;
	if (ended->is_takeover || history->exec > MAX(history->mapping, escapes->last_overflow)) {
		memcpy(ended->program, history->program, sizeof(ended->program));
		vec__push(escapes->arena, &escapes->found, *ended);
	}
	if (ended->is_takeover)
		return;
	idmap__remove(&escapes->histories, ended->pid);
	free(history);
}

const struct process_exits *escapes__end_round(struct escapes *escapes)
{
	struct process_exits judged = escapes->earlier;

	escapes->found.count = 0;
	vec_for_each(ended, &judged)
		judge(escapes, ended);
	judged.count = 0;
	escapes->earlier = escapes->recent;
	escapes->recent = judged;
	return &escapes->found;
}
