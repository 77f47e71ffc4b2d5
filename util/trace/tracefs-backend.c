// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracefs-backend.h"

#include <sys/stat.h>
#include <unistd.h>

#include "util/kernel/kernel.h"
#include "util/trace/tracer-filter.h"
#include "util/tracefs/limits.h"
#include "util/tracefs/transaction.h"

/* The bits of common_flags, the third byte of every event. */
#define FLAGS_OFFSET 2
#define IN_HARD_INTERRUPT 0x08
#define IN_SOFT_INTERRUPT 0x10
#define IN_NMI 0x40

#define INITIAL_PID_NAMESPACE 0xeffffffc

struct tracefs_backend {
	struct backend backend; /* first, so that one pointer serves for both */
	struct probe_files *files;
	struct journal *journal; /* NULL while it has no probes */
	struct capture capture;
	struct stream_handlers handlers;
	int own_pid;
	struct output_readers readers;
};

static struct tracefs_backend *self_of(struct backend *backend)
{
	return (struct tracefs_backend *)backend;
}

/* An interrupt is not ours for having come while we ran. On x86 a breakpoint counts as an NMI. */
static bool is_own(const struct tracefs_backend *self, const struct sample *sample)
{
	u8 flags = sample->raw_size > FLAGS_OFFSET ? sample->raw[FLAGS_OFFSET] : 0;

	return (sample->pid == self->own_pid ||
		output_readers__contain(&self->readers, sample->pid)) &&
	       !(flags & IN_SOFT_INTERRUPT) &&
	       (flags & (IN_HARD_INTERRUPT | IN_NMI)) != IN_HARD_INTERRUPT;
}

static struct error *on_hit(void *state, const struct hit *hit)
{
	struct tracefs_backend *self = state;

	return is_own(self, &hit->sample) ? NULL : self->handlers.on_hit(self->handlers.state, hit);
}

static struct error *on_lost(void *state, const struct loss *loss)
{
	const struct stream_handlers *handlers = &((struct tracefs_backend *)state)->handlers;

	return handlers->on_lost ? handlers->on_lost(handlers->state, loss) : NULL;
}

static struct error *on_task_exit(void *state, s32 tid)
{
	const struct stream_handlers *handlers = &((struct tracefs_backend *)state)->handlers;

	return handlers->on_exit ? handlers->on_exit(handlers->state, tid) : NULL;
}

/* Keeps most of our own hits out of the buffers. Filters know only the PIDs outside containers. */
static const char *filter_without_self(struct tracefs_backend *self, const char *filter)
{
	struct context *context = self->capture.context;
	struct stat namespace;
	const char *others;

	if (self->capture.options.pids.count ||
	    stat(arena__printf(context->arena, "%s/self/ns/pid", context->procfs), &namespace) ||
	    namespace.st_ino != INITIAL_PID_NAMESPACE)
		return filter;
	others = arena__printf(context->arena, "common_pid != %d || common_flags & %d",
			       self->own_pid, IN_HARD_INTERRUPT | IN_SOFT_INTERRUPT);
	return filter ? arena__printf(context->arena, "(%s) && (%s)", filter, others) : others;
}

static struct error *add_sources(struct tracefs_backend *self)
{
	const struct capture *capture = &self->capture;

	for (size_t i = 0; i < capture->events.count; i++) {
		struct event_source *source =
			stream__add_source(self->backend.stream, rings__attr(capture->rings, i));

		vec_for_each(id, rings__ids(capture->rings, i))
			stream__add_id(self->backend.stream, source, *id);
		TRY(formats__add(self->backend.stream->formats, capture->events.items[i].group,
				 capture->events.items[i].format, &source->format));
	}
	return NULL;
}

struct error *tracefs_backend__prepare(struct backend *backend, struct probe_plan *plan)
{
	return add_temporary_probes(self_of(backend)->files, plan, &self_of(backend)->journal);
}

struct error *tracefs_backend__attach(struct backend *backend, const struct trace_events *events,
				      const struct ring_options *options,
				      struct stream_handlers handlers)
{
	struct tracefs_backend *self = self_of(backend);
	struct context *context = self->files->context;
	struct capture *capture = &self->capture;
	struct error *error;

	self->handlers = handlers;
	*capture = (struct capture){ context, {}, *options };
	capture->options.monotonic_clock = true;
	vec_for_each(event, events) {
		struct trace_event *copy = vec__push(context->arena, &capture->events, *event);

		copy->filter = filter_without_self(self, copy->filter);
		TRY(trace_event__read(copy, context));
	}
	TRY(stream__new(context, &backend->stream));
	backend->stream->handlers = (struct stream_handlers){ on_hit, on_lost, on_task_exit, self };
	backend->stream->symbolizer.release = kernel__release(context);
	capture->sink = stream__sink(backend->stream);
	TRY(capture__open(capture));
	error = add_sources(self) ?: capture__start(capture, options->call_chains);
	if (error) {
		capture__close(capture);
		return error;
	}
	backend->capture = capture;
	backend->fd = rings__fd(capture->rings);
	return NULL;
}

static struct error *start(struct backend *backend, struct tracer_plan *plan,
			   const struct ring_options *options, struct stream_handlers handlers)
{
	vec_for_each(probe, &plan->probes.probes)
		TRY(check_features(plan->context, &probe->definition));
	TRY(tracefs_backend__prepare(backend, &plan->probes));
	tracer_plan__settle(plan);
	TRY(apply_filter(plan));
	self_of(backend)->readers = plan->readers;
	return tracefs_backend__attach(backend, &plan->events, options, handlers);
}

static struct error *poll_rings(struct backend *backend, bool takes_hits)
{
	if (!takes_hits) {
		capture__guard(backend->capture);
		return NULL;
	}
	TRY(capture__read(backend->capture));
	return order__end_round(&backend->stream->order);
}

static bool has_events(const struct backend *backend)
{
	return rings__have_events(backend->capture->rings);
}

static struct error *detach(struct backend *backend)
{
	TRY(capture__finish(backend->capture));
	return order__flush(&backend->stream->order);
}

static struct error *remove_probes(struct backend *backend)
{
	struct tracefs_backend *self = self_of(backend);
	struct journal *journal = self->journal;

	self->journal = NULL;
	return journal ? remove_temporary_probes(self->files, journal) : NULL;
}

struct error *tracefs_backend__open(struct context *context, struct backend **result)
{
	static const struct backend_ops ops = { start, poll_rings, has_events, detach,
						remove_probes };
	struct tracefs_backend *self = arena__new(context->arena, struct tracefs_backend);

	TRY(rings__check_support());
	TRY(probe_files__open(context, &self->files));
	self->backend.ops = &ops;
	self->own_pid = getpid();
	*result = &self->backend;
	return NULL;
}
