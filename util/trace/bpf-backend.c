// SPDX-License-Identifier: GPL-2.0
/*
 * Joins the parts:
 *
 *	handlers.c     what to do at each probe
 *	carriers.c     the events of tracefs, which the transaction adds and the journal covers
 *	hooks.c        their programs, and the descriptors that keep them armed
 *	multi-link.c   a quicker way for many entries in the kernel
 *	tracepoint-links.c  the programs on tracepoints, which need no carrier
 *	task-guard.c   which tasks count
 *	bpf-hits.c     from records to hits
 *
 * A capture without events brings the tasks' mappings and ends, and keeps the losses.
 */
#include "util/trace/bpf-backend.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <unistd.h>

#include "util/kernel/kernel.h"
#include "util/trace/bpf-hits.h"
#include "util/trace/multi-link.h"
#include "util/trace/skips.h"
#include "util/trace/tracepoint-links.h"
#include "util/tracefs/transaction.h"

#define MAX_RING_SIZE (1ULL << 30)

/* Of each CPU's buffer for the records of tasks. */
#define TRACKER_SIZE (128U << 10)

/* A full ring can take minutes to explain, and signals, guards and the output must not wait. */
#define SLICE_MS 400

struct bpf_backend {
	struct backend backend; /* first, so that one pointer serves for both */
	struct context *context;
	struct probe_files *files;
	struct journal *journal; /* NULL while it has no probes */
	struct runtime *runtime;
	struct plan_handlers *handlers;
	struct carriers carriers;
	struct task_guard guard;
	struct hooks hooks;
	struct multi_links links;
	struct tracepoint_links tracepoints;
	struct file_guard leases;
	struct skips skips;
	struct capture tracker;
	struct bpf_hits hits;
};

static struct bpf_backend *self_of(struct backend *backend)
{
	return (struct bpf_backend *)backend;
}

/* --mmap-pages is for each CPU, and here they share one ring. */
static struct error *start_runtime(struct bpf_backend *self, unsigned int pages)
{
	u64 size = (u64)pages * getpagesize() * MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);

	self->runtime->max_matched = MAX(self->runtime->max_matched, self->handlers->max_string);
	vec_for_each(placed, &self->handlers->placed)
		runtime__expect(self->runtime, placed->handler);
	return runtime__start(self->runtime, MIN(size, MAX_RING_SIZE));
}

static void forget_refused_points(struct tracer_plan *plan, const struct placed_handlers *handlers)
{
	struct idmap probed = {};
	size_t kept = 0;

	vec_for_each(placed, handlers) {
		if (placed->event && !placed->is_refused)
			idmap__set(
				&probed,
				(uintptr_t)plan->meanings.items[placed->event - plan->events.items]
					.point,
				plan);
	}
	vec_for_each(point, &plan->points) {
		if (idmap__get(&probed, (uintptr_t)*point))
			plan->points.items[kept++] = *point;
	}
	plan->points.count = kept;
	idmap__release(&probed, NULL);
}

static struct error *add_carriers(struct bpf_backend *self, struct tracer_plan *plan)
{
	carriers__plan(&self->carriers, self->context, &self->handlers->placed);
	TRY(add_temporary_probes(self->files, &self->carriers.lines, &self->journal));
	TRY(carriers__settle(&self->carriers));
	forget_refused_points(plan, &self->handlers->placed);
	return NULL;
}

static bool on_escape(void *state, int pid)
{
	return hooks__rearm(&((struct bpf_backend *)state)->hooks, pid);
}

static struct error *open_tracker(struct bpf_backend *self, const struct ring_options *options,
				  struct stream_handlers handlers)
{
	struct capture *tracker = &self->tracker;
	struct stream *stream;

	TRY(stream__new(self->context, &stream));
	stream->handlers = handlers;
	stream->order.slice_ms = SLICE_MS;
	stream->symbolizer.release = kernel__release(self->context);
	stream__add_source(stream, &(struct perf_event_attr){ .sample_type = OUR_SAMPLE_TYPE,
							      .sample_id_all = 1 });
	self->backend.stream = stream;
	*tracker = (struct capture){ self->context,	   {},	      *options,
				     stream__sink(stream), on_escape, self };
	tracker->options.pages = TRACKER_SIZE / getpagesize();
	tracker->options.monotonic_clock = true;
	/* An escape shows only in the mappings. */
	tracker->options.skips_mappings = !self->handlers->needs_symbols && !options->pids.count;
	TRY(capture__open(tracker));
	return capture__start(tracker, self->handlers->needs_symbols);
}

/* The ring counts as readable with a single record, so only its wake-ups are heeded. */
static struct error *open_poller(struct bpf_backend *self)
{
	int poller = epoll_create1(EPOLL_CLOEXEC);

	if (poller >= 0)
		runtime__own(self->runtime, poller);
	if (poller < 0 ||
	    epoll_ctl(poller, EPOLL_CTL_ADD, self->runtime->ring_fd,
		      &(struct epoll_event){ EPOLLIN | EPOLLET }) ||
	    epoll_ctl(poller, EPOLL_CTL_ADD, rings__fd(self->tracker.rings),
		      &(struct epoll_event){ EPOLLIN }))
		return error__errno(errno, "Failed to wait for the ring buffers");
	self->backend.fd = poller;
	return NULL;
}

static struct error *arm(struct bpf_backend *self, struct tracer_plan *plan,
			 const struct ring_options *options, struct stream_handlers handlers)
{
	struct companion *companion = self->handlers->companion;

	if (companion)
		TRY(companion->open(companion, self->runtime));
	TRY(task_guard__open(&self->guard, self->runtime, options));
	multi_links__open(&self->links, &self->guard, &self->handlers->placed);
	TRY(add_carriers(self, plan));
	TRY(file_guard__open(&self->leases, self->context, &self->carriers.events));
	self->hooks = (struct hooks){ &self->carriers, &self->guard, *options };
	TRY(hooks__load(&self->hooks));
	TRY(open_tracker(self, options, handlers));
	TRY(open_poller(self));
	TRY(hooks__arm(&self->hooks));
	TRY(tracepoint_links__open(&self->tracepoints, &self->guard, &self->handlers->placed));
	if (self->hooks.may_lack_thread)
		losses__add(
			&self->tracker.losses, self->context->arena, LOSS_THREAD,
			"Threads kept starting while perf attached, so the children of one may be missed. Without -p, none is.");
	if (companion)
		TRY(companion->arm(companion, &self->handlers->placed));
	skips__begin(&self->skips, &self->hooks);
	return task_guard__switch(&self->guard, true);
}

/* The leases go last: a writer must wait until the breakpoints are off. */
static void disarm(struct bpf_backend *self)
{
	if (self->handlers->companion)
		self->handlers->companion->disarm(self->handlers->companion);
	hooks__close(&self->hooks);
	multi_links__close(&self->links);
	tracepoint_links__close(&self->tracepoints);
	task_guard__close(&self->guard);
	file_guard__close(&self->leases);
}

static struct error *start(struct backend *backend, struct tracer_plan *plan,
			   const struct ring_options *options, struct stream_handlers handlers)
{
	struct bpf_backend *self = self_of(backend);
	struct error *error;

	TRY(start_runtime(self, options->pages));
	error = arm(self, plan, options, handlers);
	if (error) {
		disarm(self);
		capture__close(&self->tracker);
		return error;
	}
	self->hits = (struct bpf_hits){ backend->stream, self->runtime, self->handlers->by_meaning,
					plan->meanings.count };
	self->hits.companion = self->handlers->companion;
	bpf_hits__begin(&self->hits);
	backend->capture = &self->tracker;
	backend->runtime = self->runtime;
	return NULL;
}

static void withdraw(void *state, size_t carrier)
{
	hooks__withdraw(&((struct bpf_backend *)state)->hooks, carrier);
}

static void guard_files(struct bpf_backend *self)
{
	file_guard__check(&self->leases, &self->tracker.losses, withdraw, self);
}

static struct error *poll_ring(struct backend *backend, bool takes_hits)
{
	struct bpf_backend *self = self_of(backend);
	u64 lost = runtime__count(self->runtime, COUNTER_RING_FULL);
	struct order *order = &backend->stream->order;
	struct epoll_event wakeups[2];

	guard_files(self);
	hooks__spare_strangers(&self->hooks);
	if (!takes_hits || order->is_paused) {
		capture__guard(&self->tracker);
		return takes_hits ? order__end_round(order) : NULL;
	}
	epoll_wait(backend->fd, wakeups, ARRAY_SIZE(wakeups), 0);
	TRY(bpf_hits__read(&self->hits));
	TRY(capture__read(&self->tracker));
	TRY(order__end_round(order));
	return order->count ? NULL : bpf_hits__tell_losses(&self->hits, lost);
}

static bool has_events(const struct backend *backend)
{
	const struct bpf_backend *self = (const struct bpf_backend *)backend;

	return self->links.all.count || self->tracepoints.all.count ||
	       hooks__any_is_armed(&self->hooks);
}

static void report_counters(struct bpf_backend *self)
{
	static const struct {
		enum runtime_counter counter;
		enum loss_cause cause;
		const char *what;
	} reports[] = {
		{ COUNTER_NO_SCRATCH, LOSS_MISSED,
		  "Hits were lost because too many were under way at once on one CPU" },
		{ COUNTER_NO_FRAME, LOSS_MISSED,
		  "Calls were not followed because too many were under way or never returned" },
		{ COUNTER_NO_CASE, LOSS_MISSED,
		  "Hits were lost because the kernel gave an address that is no probe's" },
		{ COUNTER_NO_TASK, LOSS_THREAD,
		  "Tasks were not traced because there were too many at once" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(reports); i++) {
		u64 count = runtime__count(self->runtime, reports[i].counter);

		if (count)
			losses__add(&self->tracker.losses, self->context->arena, reports[i].cause,
				    "%s: %llu of them.", reports[i].what, count)
				->count = reports[i].cause == LOSS_MISSED ? count : 0;
	}
}

static void report_untested(struct bpf_backend *self, u64 sent)
{
	u64 count = sent + runtime__count(self->runtime, COUNTER_UNTESTED);

	if (count)
		context__warn(
			self->context,
			"%llu %s left out because the filter met a (fault) or an (unknown) there, as by a bad pointer, memory that was not paged in, a call that began before the trace, or a string beyond --max-string.",
			count, count == 1 ? "hit is" : "hits are");
}

static struct error *detach(struct backend *backend)
{
	struct bpf_backend *self = self_of(backend);
	struct error *error = task_guard__switch(&self->guard, false);
	u64 lost;

	guard_files(self);
	skips__report(&self->skips, &self->tracker.losses);
	multi_links__report(&self->links, &self->tracker.losses);
	tracepoint_links__report(&self->tracepoints, &self->tracker.losses);
	disarm(self);
	report_counters(self);
	lost = runtime__count(self->runtime, COUNTER_RING_FULL);
	self->tracker.overflowed += lost;
	error = error__combine(error, bpf_hits__read(&self->hits));
	error = error__combine(error, capture__finish(&self->tracker));
	error = error ?: order__flush(&backend->stream->order);
	report_untested(self, backend->stream->untested);
	return error ?: bpf_hits__tell_losses(&self->hits, lost);
}

static struct error *remove_probes(struct backend *backend)
{
	struct bpf_backend *self = self_of(backend);
	struct journal *journal = self->journal;

	self->journal = NULL;
	return journal ? remove_temporary_probes(self->files, journal) : NULL;
}

struct error *bpf_backend__open(struct context *context, struct plan_handlers *handlers,
				struct backend **result)
{
	static const struct backend_ops ops = { start, poll_ring, has_events, detach,
						remove_probes };
	struct bpf_backend *self = arena__new(context->arena, struct bpf_backend);

	TRY(rings__check_support());
	TRY(probe_files__open(context, &self->files));
	TRY(runtime__new(context, &self->runtime));
	self->backend.ops = &ops;
	self->context = context;
	self->handlers = handlers;
	*result = &self->backend;
	return NULL;
}
