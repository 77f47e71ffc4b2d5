/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_RINGS_H
#define PERF_STREAM_RINGS_H

#include "util/stream/events.h"
#include "util/stream/record.h"
#include "util/stream/snapshot.h"

/* Open events and their ring buffers, one for each CPU, through libperf. */

struct ring_options {
	struct task_ids pids; /* with their threads and later children; none for all tasks */
	bool starts_at_exec;  /* the one process has yet to run its program */
	const char *cpus;     /* "0,2-3"; NULL for all */
	unsigned int pages;   /* of each buffer: a power of two, or 0 for the default */
	bool call_chains;
	bool monotonic_clock; /* instead of the scheduler's, which the kernel's log uses */
	bool skips_mappings;
};

DEFINE_VEC(event_ids, u64);

struct rings;

/* Fails if this program was built without libperf. */
struct error *rings__check_support(void);

/* The events are off until rings__enable(). They close with the context's arena at the latest. */
struct error *rings__open(struct context *context, const struct trace_events *events,
			  const struct ring_options *options, struct rings **result);
void rings__close(struct rings *rings);

/* Names and mappings are reported from the start, so a snapshot taken before this leaves no gap. */
struct error *rings__enable(struct rings *rings);
void rings__disable(struct rings *rings);

/* Closes one event for good, which takes its breakpoints off. */
void rings__withdraw(struct rings *rings, size_t event);
bool rings__have_events(const struct rings *rings);

/* Whether threads kept starting while the processes were attached to. */
bool rings__may_lack_thread(const struct rings *rings);

/* Whether hits that are wanted go unseen on @cpu, now that it has come online. */
bool rings__miss_new_cpu(const struct rings *rings, int cpu);

/* For a process or a CPU that lost its events. The new ones start at once, with the same IDs. */
struct error *rings__attach_process(struct rings *rings, int pid);
struct error *rings__attach_cpu(struct rings *rings, int cpu);

/* Whether mappings of data are recorded too. */
bool rings__map_data(const struct rings *rings);

/* The first event also stands for the records of names and mappings. */
const struct perf_event_attr *rings__attr(const struct rings *rings, size_t event);
const struct event_ids *rings__ids(const struct rings *rings, size_t event);

/* Becomes readable when a buffer is a quarter full. */
int rings__fd(const struct rings *rings);

/* One round: passes on what each buffer holds. */
struct error *rings__drain(struct rings *rings, struct record_sink sink);

/* The hits that passed the filter, whether or not a buffer had room. */
u64 rings__count(const struct rings *rings, size_t event);

/* The records that found a buffer full. Before Linux 6.0, 0: only PERF_RECORD_LOST tells. */
u64 rings__lost(const struct rings *rings);

/* After a drain, makes such a kernel write its pending PERF_RECORD_LOST. False on failure. */
bool rings__flush_losses(struct rings *rings);

#endif
