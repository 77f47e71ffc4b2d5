// SPDX-License-Identifier: GPL-2.0
/*
 * The buffers belong to an event that never fires, on this process, and all other events write
 * into them. So they outlive every traced thread and lose nothing at its exit, a thread that ends
 * while we attach is simply left out, and there is one descriptor a CPU to wait on.
 */
#include "util/trace/rings.h"

#include <errno.h>
#include <fcntl.h>
#include <perf/cpumap.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/mmap.h>
#include <perf/threadmap.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/trace/idmap.h"
#include "util/trace/libperf-descriptor.h"

#define DEFAULT_BUFFER_SIZE (512U << 10)
#define ALL_TASKS (-1)
#define ATTACH_ATTEMPTS 3

struct ring_event {
	const struct trace_event *event; /* NULL for the one that reports names and mappings */
	struct perf_event_attr attr;
	struct event_ids ids;
	VEC(struct perf_evsel *) opened; /* one for each thread */
	VEC(int) descriptors;
};

struct rings {
	struct context *context;
	struct ring_options options;
	size_t buffer_size;
	struct perf_cpu_map *online, *chosen;
	struct perf_evlist *buffers;
	struct perf_evsel *owner; /* of the buffers */
	struct ring_event tracker;
	VEC(struct ring_event) events;
	int poller;
};

struct error *rings__check_support(void)
{
	return NULL;
}

static struct perf_event_attr base_attr(const struct ring_options *options)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.size = sizeof(struct perf_event_attr),
		.sample_period = 1,
		.sample_type = OUR_SAMPLE_TYPE,
		.sample_id_all = 1,
		.use_clockid = options->monotonic_clock,
		.clockid = options->monotonic_clock ? CLOCK_MONOTONIC : 0,
	};
}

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

static struct error *explain_refusal(int code, const struct trace_event *event)
{
	struct error *error =
		event ? error__errno(code, "Failed to open %s:%s", event->group, event->name) :
			error__errno(code, "Failed to open a perf event");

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

static struct error *open_buffers(struct rings *rings)
{
	struct perf_event_attr attr = base_attr(&rings->options);
	struct perf_thread_map *self = one_thread(0);
	size_t page_size = sysconf(_SC_PAGE_SIZE);
	int code;

	rings->buffer_size = rings->options.pages * page_size ?: DEFAULT_BUFFER_SIZE;
	attr.exclude_kernel = attr.watermark = 1;
	attr.wakeup_watermark = rings->buffer_size / 4;
	rings->buffers = perf_evlist__new();
	if (!rings->buffers)
		out_of_memory();
	rings->owner = new_evsel(&attr);
	perf_evlist__add(rings->buffers, rings->owner);
	perf_evlist__set_maps(rings->buffers, rings->online, self);
	perf_thread_map__put(self);
	code = -perf_evlist__open(rings->buffers);
	if (code)
		return explain_refusal(code, NULL);
	if (perf_evlist__mmap(rings->buffers, (int)(rings->buffer_size / page_size)))
		return error__append(
			error__errno(errno, "Failed to map buffers of %zu KiB",
				     rings->buffer_size >> 10),
			"\nAsk for fewer with --mmap-pages, or raise /proc/sys/kernel/perf_event_mlock_kb.");
	rings->poller = epoll_create1(EPOLL_CLOEXEC);
	for (int i = 0; i < perf_cpu_map__nr(rings->online); i++) {
		int fd = libperf_descriptor(rings->owner, i);

		fcntl(fd, F_SETFD, FD_CLOEXEC);
		if (epoll_ctl(rings->poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){ EPOLLIN }))
			return error__errno(errno, "Failed to wait for the ring buffers");
	}
	return NULL;
}

static int buffer_of(const struct rings *rings, struct perf_cpu cpu)
{
	int index = 0;

	while (perf_cpu_map__cpu(rings->online, index).cpu != cpu.cpu)
		index++;
	return libperf_descriptor(rings->owner, index);
}

static struct error *connect_event(struct rings *rings, struct ring_event *event, int fd,
				   struct perf_cpu cpu)
{
	const struct trace_event *source = event->event;
	struct arena *arena = rings->context->arena;
	u64 id;

	fcntl(fd, F_SETFD, FD_CLOEXEC);
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, buffer_of(rings, cpu)) ||
	    ioctl(fd, PERF_EVENT_IOC_ID, &id))
		return error__errno(errno, "Failed to connect an event to its ring buffer");
	vec__push(arena, &event->descriptors, fd);
	vec__push(arena, source ? &event->ids : &rings->events.items[0].ids, id);
	if (source && source->filter && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, source->filter))
		return error__new(
			errno,
			"The kernel refuses the filter \"%s\" on %s:%s.\nA filter compares the event's fields, as in 'count > 10 && name ~ \"*.c\"'.",
			source->filter, source->group, source->name);
	return NULL;
}

/* Returns an errno value. What older kernels refuse is given up, the newest first. */
static int open_evsel(struct ring_event *event, struct perf_cpu_map *cpus, int tid,
		      struct perf_evsel **evsel)
{
	struct perf_thread_map *thread = one_thread(tid);
	int code;

	for (;;) {
		*evsel = new_evsel(&event->attr);
		code = -perf_evsel__open(*evsel, cpus, thread);
		if (code)
			perf_evsel__delete(*evsel);
		if (code != EINVAL || (!event->attr.read_format && !event->attr.build_id))
			break;
		if (event->attr.read_format)
			event->attr.read_format = 0;
		else
			event->attr.build_id = 0;
	}
	perf_thread_map__put(thread);
	return code;
}

static struct error *open_on_thread(struct rings *rings, struct ring_event *event, int tid)
{
	/* A task may map its code on one CPU and hit the probe on another. */
	struct perf_cpu_map *cpus = event->event ? rings->chosen : rings->online;
	struct perf_evsel *evsel;
	int code = open_evsel(event, cpus, tid, &evsel);

	if (code)
		return code == ESRCH ? NULL : explain_refusal(code, event->event);
	vec__push(rings->context->arena, &event->opened, evsel);
	for (int i = 0; i < perf_cpu_map__nr(cpus); i++)
		TRY(connect_event(rings, event, libperf_descriptor(evsel, i),
				  perf_cpu_map__cpu(cpus, i)));
	return NULL;
}

static struct error *attach_thread(struct rings *rings, int tid)
{
	TRY(open_on_thread(rings, &rings->tracker, tid));
	vec_for_each(event, &rings->events)
		TRY(open_on_thread(rings, event, tid));
	return NULL;
}

/* @seen holds each thread that was tried. Two of the IDs given may be of one process. */
static struct error *attach_process(struct rings *rings, int pid, struct idmap *seen)
{
	size_t before = rings->tracker.opened.count;
	struct task_ids threads = {};
	bool was_seen = false;

	list_tasks(rings->context, rings->context->arena, pid, &threads);
	vec_for_each(tid, &threads) {
		if (idmap__get(seen, *tid)) {
			was_seen = true;
			continue;
		}
		idmap__set(seen, *tid, tid);
		TRY(attach_thread(rings, *tid));
	}
	if (!was_seen && rings->tracker.opened.count == before)
		return error__new(ESRCH, "There is no process %d. pgrep NAME finds the ID of one.",
				  pid);
	return NULL;
}

static bool has_new_thread(const struct rings *rings, const struct idmap *seen)
{
	struct task_ids threads = {};

	vec_for_each(pid, &rings->options.pids)
		list_tasks(rings->context, rings->context->arena, *pid, &threads);
	vec_for_each(tid, &threads) {
		if (!idmap__get(seen, *tid))
			return true;
	}
	return false;
}

static struct error *try_attaching(struct rings *rings, bool *is_whole)
{
	struct error *error = NULL;
	struct idmap seen = {};

	vec_for_each(pid, &rings->options.pids)
		error = error ?: attach_process(rings, *pid, &seen);
	*is_whole = !has_new_thread(rings, &seen);
	idmap__release(&seen, NULL);
	return error;
}

static void close_event(struct ring_event *event)
{
	vec_for_each(evsel, &event->opened) {
		perf_evsel__close(*evsel);
		perf_evsel__delete(*evsel);
	}
	event->opened.count = event->descriptors.count = 0;
}

static void detach(struct rings *rings)
{
	vec_for_each(event, &rings->events)
		close_event(event);
	close_event(&rings->tracker);
}

/*
 * A thread that is born while we attach has inherited all of the events, some or none. Attaching to
 * it too could count its hits twice, so all starts over.
 */
static struct error *attach_processes(struct rings *rings)
{
	for (int attempt = 0; attempt < ATTACH_ATTEMPTS; attempt++) {
		bool is_whole;

		detach(rings);
		TRY(try_attaching(rings, &is_whole));
		if (is_whole)
			return NULL;
	}
	context__note(
		rings->context,
		"Warning: Threads kept starting while perf attached, so one may be missed. Without -p, none is.");
	return NULL;
}

static void describe_events(struct rings *rings, const struct trace_events *events)
{
	struct perf_event_attr attr = base_attr(&rings->options), *tracker = &rings->tracker.attr;

	attr.inherit = rings->options.pids.count > 0;
	attr.disabled = attr.enable_on_exec = rings->options.starts_at_exec;
	*tracker = attr;
	tracker->comm = tracker->comm_exec = tracker->task = tracker->exclude_kernel = 1;
	tracker->mmap = tracker->mmap2 = tracker->build_id = 1;
	attr.type = PERF_TYPE_TRACEPOINT;
	attr.disabled = 1;
	attr.read_format = FORMAT_LOST;
	if (rings->options.call_chains)
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	vec_for_each(event, events) {
		attr.config = event->id;
		vec__push(rings->context->arena, &rings->events,
			  (struct ring_event){ event, attr });
	}
}

static struct error *choose_cpus(struct rings *rings)
{
	const char *list = rings->options.cpus;

	rings->online = perf_cpu_map__new_online_cpus();
	if (!rings->online)
		return error__new(ENODEV, "Failed to find the online CPUs.");
	if (!list || (*list && !list[strspn(list, "0123456789,-")] && !strstr(list, ",,")))
		rings->chosen = list ? perf_cpu_map__new(list) : perf_cpu_map__get(rings->online);
	if (!rings->chosen)
		return error__new(EINVAL, "'%s' is not a list of CPUs, such as 0,2-3.", list);
	for (int i = 0; i < perf_cpu_map__nr(rings->chosen); i++) {
		struct perf_cpu cpu = perf_cpu_map__cpu(rings->chosen, i);

		if (!perf_cpu_map__has(rings->online, cpu))
			return error__new(ENODEV, "CPU %d is not online.", cpu.cpu);
	}
	return NULL;
}

static void allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

void rings__close(struct rings *rings)
{
	detach(rings);
	if (rings->buffers) {
		/* Deleting the list leaves the references of its events. */
		perf_cpu_map__put(perf_evsel__cpus(rings->owner));
		perf_thread_map__put(perf_evsel__threads(rings->owner));
		perf_evlist__delete(rings->buffers);
	}
	perf_cpu_map__put(rings->chosen);
	perf_cpu_map__put(rings->online);
	close_descriptor(&rings->poller);
	rings->buffers = NULL;
	rings->chosen = rings->online = NULL;
	rings->poller = -1;
}

static void rings__release(void *rings)
{
	rings__close(rings);
}

static struct error *open_all(struct rings *rings)
{
	TRY(choose_cpus(rings));
	TRY(open_buffers(rings));
	if (!rings->options.pids.count)
		return attach_thread(rings, ALL_TASKS);
	if (rings->options.starts_at_exec)
		return attach_thread(rings, rings->options.pids.items[0]);
	return attach_processes(rings);
}

struct error *rings__open(struct context *context, const struct trace_events *events,
			  const struct ring_options *options, struct rings **result)
{
	struct rings *rings = arena__new(context->arena, struct rings);
	struct error *error;

	*rings = (struct rings){ context, *options, .poller = -1 };
	arena__on_release(context->arena, rings__release, rings);
	libperf_init(NULL);
	allow_many_descriptors();
	describe_events(rings, events);
	error = open_all(rings);
	if (error)
		rings__close(rings);
	*result = rings;
	return error;
}

struct error *rings__enable(struct rings *rings)
{
	if (rings->options.starts_at_exec)
		return NULL;
	vec_for_each(event, &rings->events) {
		vec_for_each(evsel, &event->opened) {
			if (perf_evsel__enable(*evsel))
				return explain_refusal(errno, event->event);
		}
	}
	return NULL;
}

void rings__disable(struct rings *rings)
{
	vec_for_each(event, &rings->events) {
		vec_for_each(evsel, &event->opened)
			perf_evsel__disable(*evsel);
	}
}

const struct perf_event_attr *rings__attr(const struct rings *rings, size_t event)
{
	return &rings->events.items[event].attr;
}

const struct event_ids *rings__ids(const struct rings *rings, size_t event)
{
	return &rings->events.items[event].ids;
}

int rings__fd(const struct rings *rings)
{
	return rings->poller;
}

/* It stops after a buffer's worth, so that a busy CPU cannot starve the others. */
static struct error *drain_buffer(struct perf_mmap *buffer, size_t limit, struct record_sink sink)
{
	struct error *error = NULL;
	const void *record;

	if (perf_mmap__read_init(buffer))
		return NULL;
	for (size_t taken = 0;
	     !error && taken < limit && (record = perf_mmap__read_event(buffer));) {
		taken += record__header(record).size;
		error = sink.take(sink.state, record);
		perf_mmap__consume(buffer);
	}
	perf_mmap__read_done(buffer);
	return error;
}

struct error *rings__drain(struct rings *rings, struct record_sink sink)
{
	struct perf_mmap *buffer = NULL;

	while ((buffer = perf_evlist__next_mmap(rings->buffers, buffer, false)))
		TRY(drain_buffer(buffer, rings->buffer_size, sink));
	return NULL;
}

u64 rings__lost(const struct rings *rings)
{
	u64 lost = 0, values[2];

	vec_for_each(event, &rings->events) {
		vec_for_each(fd, &event->descriptors) {
			if (read(*fd, values, sizeof(values)) == sizeof(values))
				lost += values[1];
		}
	}
	return lost;
}
