/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_LIBPERF_BUFFERS_H
#define PERF_STREAM_LIBPERF_BUFFERS_H

#include <perf/cpumap.h>

#include "util/base/idmap.h"
#include "util/stream/record.h"

/*
 * One ring buffer for each CPU. They belong to an event on this process that never fires, and all
 * other events write into them. So the buffers outlive every traced thread, and lose nothing when
 * it exits. A thread that ends while we attach is simply left out, and there is only one descriptor
 * to wait on.
 */
struct buffers {
	struct perf_cpu_map *cpus;
	size_t size; /* of each */
	struct perf_event_attr attr;
	struct perf_evlist *list;
	struct perf_evsel *owner;
	int poller;
	bool *was_full;	      /* for each: at its last read, so a loss may be unreported */
	struct idmap aliases; /* for the ID of an event, the u64 that its records get instead */
};

/* Needs the first three members. Close it even if this fails. */
struct error *buffers__open(struct buffers *buffers, struct arena *arena);
void buffers__close(struct buffers *buffers);

/* Makes the event @fd, which is open on @cpu, write into the buffer there. */
struct error *buffers__connect(struct buffers *buffers, int fd, struct perf_cpu cpu, u64 *id);

struct error *buffers__drain(struct buffers *buffers, struct record_sink sink);

/*
 * The kernel tells of a loss only with the next record that fits. This causes one, under @id, in
 * each drained buffer that needs it. False if that fails.
 */
bool buffers__flush_losses(struct buffers *buffers, const u64 *id);

/* Returns an errno value. @tid is 0 for this thread, and -1 for all. */
int open_evsel(const struct perf_event_attr *attr, struct perf_cpu_map *cpus, int tid,
	       struct perf_evsel **evsel);
void close_evsel(struct perf_evsel *evsel);

/* The caller puts it. */
struct perf_cpu_map *one_cpu(int cpu);

/* @what did not open, with the errno @code. */
struct error *explain_unopened(int code, const char *what);

#endif
