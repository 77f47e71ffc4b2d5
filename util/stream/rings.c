// SPDX-License-Identifier: GPL-2.0
#include "util/stream/rings.h"

#include <errno.h>
#include <perf/core.h>
#include <perf/evsel.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/kernel/kernel.h"
#include "util/target/procfs.h"
#include "util/stream/hotplug.h"
#include "util/stream/libperf-buffers.h"
#include "util/stream/libperf-descriptor.h"

#define DEFAULT_BUFFER_SIZE (512U << 10)
#define BUFFER_SIZE_FOR_STACKS (8U << 20)

/* Each sample takes all of it. */
#define COPIED_STACK_SIZE (16U << 10)
#define ALL_TASKS (-1)
#define ATTACH_ATTEMPTS 3

struct descriptor {
	int fd;
	int cpu;
};

/* What reading an event gives. */
struct counts {
	u64 hits;
	u64 lost; /* from Linux 6.0 */
};

struct ring_event {
	const struct trace_event *event; /* NULL for the one that reports names and mappings */
	struct perf_event_attr attr;
	struct event_ids ids;
	VEC(struct perf_evsel *) opened; /* one for each thread */
	VEC(struct descriptor) descriptors;
	bool is_withdrawn;
	struct counts withdrawn_at;
};

struct rings {
	struct context *context;
	struct ring_options options;
	struct perf_cpu_map *reachable, *chosen;
	struct buffers buffers;
	struct ring_event tracker;
	VEC(struct ring_event) events;
	bool is_open; /* the caller has the IDs, so events opened later must reuse them */
	bool may_lack_thread;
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

static struct error *explain_refusal(const struct rings *rings, int code,
				     const struct trace_event *event)
{
	return explain_unopened(code, event ? arena__printf(rings->context->arena, "%s:%s",
							    event->group, event->name) :
					      "a perf event");
}

static struct event_ids *ids_of(struct rings *rings, struct ring_event *event)
{
	return event->event || !rings->events.count ? &event->ids : &rings->events.items[0].ids;
}

static struct error *connect_event(struct rings *rings, struct ring_event *event, int fd,
				   struct perf_cpu cpu)
{
	const struct trace_event *source = event->event;
	struct event_ids *ids = ids_of(rings, event);
	struct arena *arena = rings->context->arena;
	u64 id;

	TRY(buffers__connect(&rings->buffers, fd, cpu, &id));
	vec__push(arena, &event->descriptors, (struct descriptor){ fd, cpu.cpu });
	if (rings->is_open)
		idmap__set(&rings->buffers.aliases, id, ids->items);
	else
		vec__push(arena, ids, id);
	if (source && source->filter && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, source->filter))
		return error__new(
			errno,
			"The kernel refuses the filter \"%s\" on %s:%s.\nA filter compares the event's fields, as in 'count > 10 && name ~ \"*.c\"'.",
			source->filter, source->group, source->name);
	return NULL;
}

/* Returns an errno value. Features that an older kernel refuses are dropped, the newest first. */
static int open_as_able(struct ring_event *event, struct perf_cpu_map *cpus, int tid,
			struct perf_evsel **evsel)
{
	for (;;) {
		int code = open_evsel(&event->attr, cpus, tid, evsel);

		if (code != EINVAL || (!event->attr.read_format && !event->attr.build_id))
			return code;
		if (event->attr.read_format)
			event->attr.read_format = 0;
		else
			event->attr.build_id = 0;
	}
}

static struct error *open_on_thread(struct rings *rings, struct ring_event *event,
				    struct perf_cpu_map *cpus, int tid)
{
	struct perf_evsel *evsel;
	int code;

	if (event->is_withdrawn)
		return NULL;
	if (rings->is_open)
		event->attr.enable_on_exec = 0;
	code = open_as_able(event, cpus, tid, &evsel);
	if (code)
		return code == ESRCH ? NULL : explain_refusal(rings, code, event->event);
	vec__push(rings->context->arena, &event->opened, evsel);
	for (int i = 0; i < (int)perf_cpu_map__nr(cpus); i++)
		TRY(connect_event(rings, event, libperf_descriptor(evsel, i),
				  perf_cpu_map__cpu(cpus, i)));
	if (rings->is_open && perf_evsel__enable(evsel))
		return explain_refusal(rings, errno, event->event);
	return NULL;
}

static struct error *attach_thread(struct rings *rings, int tid)
{
	/* A task may map its code on one CPU and hit the probe on another. */
	TRY(open_on_thread(rings, &rings->tracker, rings->reachable, tid));
	vec_for_each(event, &rings->events)
		TRY(open_on_thread(rings, event, rings->chosen, tid));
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
		return no_such_process(pid);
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
	vec_for_each(evsel, &event->opened)
		close_evsel(*evsel);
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
	rings->may_lack_thread = true;
	return NULL;
}

/* Frame pointers would skip the caller of a function that is probed at its entry. */
static void copy_stacks_at_uprobes(struct rings *rings, const struct trace_events *events)
{
	struct event_sites sites = find_event_sites(rings->context, UPROBE, events);
	const struct arch *arch = kernel__arch(rings->context);

	if (!sites.count || !arch || !arch->sampled_registers)
		return;
	vec_for_each(site, &sites) {
		struct perf_event_attr *attr = &rings->events.items[site->event].attr;

		attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		attr->sample_regs_user = arch__sampled_mask(arch);
		attr->sample_stack_user = COPIED_STACK_SIZE;
		attr->exclude_callchain_user = 1;
	}
	/* Linux's perf finds the unwind rules of a recording only among its mappings. */
	rings->tracker.attr.mmap_data = rings->tracker.attr.mmap;
	/* Others may not lock so much memory. */
	if (!rings->options.pages && !geteuid())
		rings->options.pages = BUFFER_SIZE_FOR_STACKS / sysconf(_SC_PAGE_SIZE);
}

static void describe_events(struct rings *rings, const struct trace_events *events)
{
	struct perf_event_attr attr = base_attr(&rings->options), *tracker = &rings->tracker.attr;

	attr.inherit = rings->options.pids.count > 0;
	attr.disabled = attr.enable_on_exec = rings->options.starts_at_exec;
	*tracker = attr;
	tracker->comm = tracker->comm_exec = tracker->task = tracker->exclude_kernel = 1;
	tracker->mmap = tracker->mmap2 = tracker->build_id = !rings->options.skips_mappings;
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
	if (rings->options.call_chains)
		copy_stacks_at_uprobes(rings, events);
}

/* An event on a task can wait for a CPU that is offline, and outlasts one that goes offline. */
static struct error *choose_cpus(struct rings *rings)
{
	const char *list = rings->options.cpus, *present = read_cpu_list(rings->context, "present");
	struct perf_cpu_map *online = perf_cpu_map__new_online_cpus();

	if (!online)
		return error__new(ENODEV, "Failed to find the online CPUs.");
	rings->buffers.cpus =
		(present ? perf_cpu_map__new(present) : NULL) ?: perf_cpu_map__get(online);
	rings->reachable =
		perf_cpu_map__get(rings->options.pids.count ? rings->buffers.cpus : online);
	perf_cpu_map__put(online);
	if (!list || (*list && !list[strspn(list, "0123456789,-")] && !strstr(list, ",,")))
		rings->chosen =
			list ? perf_cpu_map__new(list) : perf_cpu_map__get(rings->reachable);
	if (!rings->chosen)
		return error__new(EINVAL, "'%s' is not a list of CPUs, such as 0,2-3.", list);
	for (int i = 0; i < (int)perf_cpu_map__nr(rings->chosen); i++) {
		struct perf_cpu cpu = perf_cpu_map__cpu(rings->chosen, i);

		if (!perf_cpu_map__has(rings->reachable, cpu))
			return error__new(ENODEV, "CPU %d is not online.", cpu.cpu);
	}
	return NULL;
}

void rings__close(struct rings *rings)
{
	detach(rings);
	buffers__close(&rings->buffers);
	perf_cpu_map__put(rings->chosen);
	perf_cpu_map__put(rings->reachable);
	rings->chosen = rings->reachable = NULL;
}

static void rings__release(void *rings)
{
	rings__close(rings);
}

static struct error *open_all(struct rings *rings)
{
	TRY(choose_cpus(rings));
	rings->buffers.size = rings->options.pages * sysconf(_SC_PAGE_SIZE) ?: DEFAULT_BUFFER_SIZE;
	rings->buffers.attr = base_attr(&rings->options);
	TRY(buffers__open(&rings->buffers, rings->context->arena));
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

	*rings = (struct rings){ context, *options };
	arena__on_release(context->arena, rings__release, rings);
	libperf_init(NULL);
	allow_many_descriptors();
	describe_events(rings, events);
	error = open_all(rings);
	if (error)
		rings__close(rings);
	rings->is_open = !error;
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
				return explain_refusal(rings, errno, event->event);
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

bool rings__map_data(const struct rings *rings)
{
	return rings->tracker.attr.mmap_data;
}

const struct perf_event_attr *rings__attr(const struct rings *rings, size_t event)
{
	return &rings->events.items[event].attr;
}

const struct event_ids *rings__ids(const struct rings *rings, size_t event)
{
	return &rings->events.items[event].ids;
}

struct error *rings__attach_process(struct rings *rings, int pid)
{
	struct idmap seen = {};
	struct error *error = attach_process(rings, pid, &seen);

	idmap__release(&seen, NULL);
	return error;
}

bool rings__may_lack_thread(const struct rings *rings)
{
	return rings->may_lack_thread;
}

bool rings__miss_new_cpu(const struct rings *rings, int cpu)
{
	bool is_chosen = perf_cpu_map__has(rings->chosen, (struct perf_cpu){ cpu });

	return rings->options.pids.count ? !is_chosen : is_chosen || !rings->options.cpus;
}

/* The earlier events are dead, unless the CPU came while they were opened. */
static struct error *reopen_on_cpu(struct rings *rings, struct ring_event *event, int cpu)
{
	struct perf_cpu_map *only = one_cpu(cpu);
	struct error *error;

	vec_for_each(descriptor, &event->descriptors) {
		if (descriptor->cpu == cpu)
			ioctl(descriptor->fd, PERF_EVENT_IOC_DISABLE, 0);
	}
	error = open_on_thread(rings, event, only, ALL_TASKS);
	perf_cpu_map__put(only);
	return error;
}

struct error *rings__attach_cpu(struct rings *rings, int cpu)
{
	if (rings->options.pids.count ||
	    !perf_cpu_map__has(rings->buffers.cpus, (struct perf_cpu){ cpu }))
		return error__new(ENXIO, "CPU %d has no ring buffer.", cpu);
	TRY(reopen_on_cpu(rings, &rings->tracker, cpu));
	vec_for_each(event, &rings->events)
		TRY(reopen_on_cpu(rings, event, cpu));
	return NULL;
}

static struct counts read_counts(const struct ring_event *event)
{
	struct counts sum = event->withdrawn_at;

	vec_for_each(descriptor, &event->descriptors) {
		struct counts counts = {};

		if (read(descriptor->fd, &counts, sizeof(counts)) <= 0)
			continue;
		sum.hits += counts.hits;
		sum.lost += counts.lost;
	}
	return sum;
}

void rings__withdraw(struct rings *rings, size_t index)
{
	struct ring_event *event = &rings->events.items[index];

	event->withdrawn_at = read_counts(event);
	event->is_withdrawn = true;
	close_event(event);
}

bool rings__have_events(const struct rings *rings)
{
	vec_for_each(event, &rings->events) {
		if (!event->is_withdrawn)
			return true;
	}
	return false;
}

int rings__fd(const struct rings *rings)
{
	return rings->buffers.poller;
}

struct error *rings__drain(struct rings *rings, struct record_sink sink)
{
	return buffers__drain(&rings->buffers, sink);
}

u64 rings__count(const struct rings *rings, size_t event)
{
	return read_counts(&rings->events.items[event]).hits;
}

u64 rings__lost(const struct rings *rings)
{
	u64 lost = 0;

	vec_for_each(event, &rings->events)
		lost += event->attr.read_format ? read_counts(event).lost : 0;
	return lost;
}

bool rings__flush_losses(struct rings *rings)
{
	const struct ring_event *first =
		rings->events.count ? rings->events.items : &rings->tracker;

	return first->attr.read_format || buffers__flush_losses(&rings->buffers, first->ids.items);
}
