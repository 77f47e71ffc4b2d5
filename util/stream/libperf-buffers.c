// SPDX-License-Identifier: GPL-2.0
#include "util/stream/libperf-buffers.h"

#include <errno.h>
#include <fcntl.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/mmap.h>
#include <perf/threadmap.h>
#include <sched.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/base/strbuf.h"
#include "util/stream/libperf-descriptor.h"

/* A hit of 8 KiB with a call chain. */
#define LARGEST_RECORD (10U << 10)

static struct perf_evsel *new_evsel(const struct perf_event_attr *attr)
{
	/* libperf copies the struct at its size in libperf's own, newer headers. */
	union {
		u8 room[512];
		struct perf_event_attr attr;
	} padded = {};
	struct perf_evsel *evsel;

	padded.attr = *attr;
	evsel = perf_evsel__new(&padded.attr);
	if (!evsel)
		out_of_memory();
	return evsel;
}

static struct perf_thread_map *one_thread(int tid)
{
	struct perf_thread_map *map = perf_thread_map__new_array(1, &tid);

	if (!map)
		out_of_memory();
	return map;
}

struct perf_cpu_map *one_cpu(int cpu)
{
	struct perf_cpu_map *map;
	char list[16];

	snprintf(list, sizeof(list), "%d", cpu);
	map = perf_cpu_map__new(list);
	if (!map)
		out_of_memory();
	return map;
}

int open_evsel(const struct perf_event_attr *attr, struct perf_cpu_map *cpus, int tid,
	       struct perf_evsel **evsel)
{
	struct perf_thread_map *thread = one_thread(tid);
	int code;

	*evsel = new_evsel(attr);
	code = -perf_evsel__open(*evsel, cpus, thread);
	if (code)
		perf_evsel__delete(*evsel);
	perf_thread_map__put(thread);
	return code;
}

void close_evsel(struct perf_evsel *evsel)
{
	perf_evsel__close(evsel);
	perf_evsel__delete(evsel);
}

struct error *explain_unopened(int code, const char *what)
{
	struct error *error = error__errno(code, "Failed to open %s", what);

	if (code == EACCES || code == EPERM)
		return error__append(error,
				     "\nRun as root, or see /proc/sys/kernel/perf_event_paranoid.");
	if (code == EMFILE)
		return error__append(
			error,
			"\nEach event takes a descriptor for each thread and CPU. Raise 'ulimit -Hn', or take the whole machine.");
	if (code == ENOSYS)
		return error__append(error, "\nThe kernel was built without CONFIG_PERF_EVENTS.");
	return error;
}

struct error *buffers__open(struct buffers *buffers, struct arena *arena)
{
	struct perf_thread_map *self = one_thread(0);
	int count = perf_cpu_map__nr(buffers->cpus), code;

	buffers->was_full = arena__alloc(arena, count, sizeof(bool));
	buffers->attr.exclude_kernel = buffers->attr.watermark = 1;
	buffers->attr.wakeup_watermark = buffers->size / 4;
	buffers->poller = epoll_create1(EPOLL_CLOEXEC);
	buffers->list = perf_evlist__new();
	if (!buffers->list)
		out_of_memory();
	buffers->owner = new_evsel(&buffers->attr);
	perf_evlist__add(buffers->list, buffers->owner);
	perf_evlist__set_maps(buffers->list, buffers->cpus, self);
	perf_thread_map__put(self);
	code = -perf_evlist__open(buffers->list);
	if (code)
		return explain_unopened(code, "a perf event");
	if (perf_evlist__mmap(buffers->list, (int)(buffers->size / sysconf(_SC_PAGE_SIZE))))
		return error__append(
			error__errno(errno, "Failed to map buffers of %zu KiB",
				     buffers->size >> 10),
			"\nAsk for fewer with --mmap-pages, or raise /proc/sys/kernel/perf_event_mlock_kb.");
	for (int i = 0; i < count; i++) {
		int fd = libperf_descriptor(buffers->owner, i);

		fcntl(fd, F_SETFD, FD_CLOEXEC);
		if (epoll_ctl(buffers->poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){ EPOLLIN }))
			return error__errno(errno, "Failed to wait for the ring buffers");
	}
	return NULL;
}

void buffers__close(struct buffers *buffers)
{
	if (buffers->list) {
		libperf_release_maps(buffers->owner);
		perf_evlist__delete(buffers->list);
		close_descriptor(&buffers->poller);
	}
	perf_cpu_map__put(buffers->cpus);
	idmap__release(&buffers->aliases, NULL);
	*buffers = (struct buffers){ .poller = -1 };
}

struct error *buffers__connect(struct buffers *buffers, int fd, struct perf_cpu cpu, u64 *id)
{
	int index = 0;

	while (index < (int)perf_cpu_map__nr(buffers->cpus) &&
	       perf_cpu_map__cpu(buffers->cpus, index).cpu != cpu.cpu)
		index++;
	if (index == (int)perf_cpu_map__nr(buffers->cpus))
		return error__new(ENODEV, "CPU %d has no ring buffer.", cpu.cpu);
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, libperf_descriptor(buffers->owner, index)) ||
	    ioctl(fd, PERF_EVENT_IOC_ID, id))
		return error__errno(errno, "Failed to connect an event to its ring buffer");
	return NULL;
}

/* The ID comes first in a sample, and last in any other record. */
static struct error *pass_on(const struct buffers *buffers, const void *record,
			     struct record_sink sink)
{
	struct perf_event_header header = record__header(record);
	const u64 *alias = buffers->aliases.count ? idmap__get(&buffers->aliases,
							       record__id(&buffers->attr, record)) :
						    NULL;

	if (alias) {
		STRBUF(copy);

		strbuf__add_bytes(&copy, record, header.size);
		memcpy(copy.text + (header.type == PERF_RECORD_SAMPLE ?
					    sizeof(header) :
					    header.size - sizeof(*alias)),
		       alias, sizeof(*alias));
		return sink.take(sink.state, copy.text);
	}
	return sink.take(sink.state, record);
}

/* It stops after a buffer's worth, so that a busy CPU cannot starve the others. */
static struct error *drain_one(const struct buffers *buffers, struct perf_mmap *buffer,
			       struct record_sink sink, bool *was_full)
{
	struct error *error = NULL;
	const void *record;
	size_t taken = 0;

	if (perf_mmap__read_init(buffer))
		return NULL;
	while (!error && taken < buffers->size && (record = perf_mmap__read_event(buffer))) {
		taken += record__header(record).size;
		error = pass_on(buffers, record, sink);
		perf_mmap__consume(buffer);
	}
	perf_mmap__read_done(buffer);
	if (taken)
		*was_full = taken + LARGEST_RECORD > buffers->size;
	return error;
}

struct error *buffers__drain(struct buffers *buffers, struct record_sink sink)
{
	struct perf_mmap *buffer = NULL;

	for (int i = 0; (buffer = perf_evlist__next_mmap(buffers->list, buffer, false)); i++)
		TRY(drain_one(buffers, buffer, sink, &buffers->was_full[i]));
	return NULL;
}

/* Makes the kernel write a record on @cpu: perf moves there and sets its own name again. */
static bool cause_record(struct buffers *buffers, struct perf_cpu cpu, const u64 *alias)
{
	struct perf_cpu_map *only = one_cpu(cpu.cpu);
	struct perf_event_attr attr = buffers->attr;
	cpu_set_t allowed, there = {};
	struct perf_evsel *evsel;
	bool is_done;
	char name[16];
	u64 id = 0;

	attr.comm = 1;
	is_done = !open_evsel(&attr, only, 0, &evsel);
	perf_cpu_map__put(only);
	if (!is_done)
		return false;
	CPU_SET(cpu.cpu, &there);
	is_done =
		!error__ignore(buffers__connect(buffers, libperf_descriptor(evsel, 0), cpu, &id)) &&
		!sched_getaffinity(0, sizeof(allowed), &allowed) &&
		!sched_setaffinity(0, sizeof(there), &there);
	if (is_done) {
		idmap__set(&buffers->aliases, id, (void *)alias);
		is_done = !prctl(PR_GET_NAME, name) && !prctl(PR_SET_NAME, name);
		sched_setaffinity(0, sizeof(allowed), &allowed);
	}
	close_evsel(evsel);
	return is_done;
}

bool buffers__flush_losses(struct buffers *buffers, const u64 *id)
{
	bool is_done = true;

	for (int i = 0; i < (int)perf_cpu_map__nr(buffers->cpus); i++) {
		if (buffers->was_full[i])
			is_done &= cause_record(buffers, perf_cpu_map__cpu(buffers->cpus, i), id);
	}
	return is_done;
}
