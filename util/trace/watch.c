// SPDX-License-Identifier: GPL-2.0
#include "util/trace/watch.h"

#include <sys/stat.h>
#include <unistd.h>

#include "util/kernel/kernel.h"

/* The bits of common_flags, the third byte of every event. */
#define FLAGS_OFFSET 2
#define IN_HARD_INTERRUPT 0x08
#define IN_SOFT_INTERRUPT 0x10
#define IN_NMI 0x40

#define INITIAL_PID_NAMESPACE 0xeffffffc

/* An interrupt is not ours for having come while we ran. On x86 a breakpoint counts as an NMI. */
static bool is_own(const struct watch *watch, const struct sample *sample)
{
	u8 flags = sample->raw_size > FLAGS_OFFSET ? sample->raw[FLAGS_OFFSET] : 0;

	return sample->pid == watch->own_pid && !(flags & IN_SOFT_INTERRUPT) &&
	       (flags & (IN_HARD_INTERRUPT | IN_NMI)) != IN_HARD_INTERRUPT;
}

static struct error *on_hit(void *state, const struct hit *hit)
{
	struct watch *watch = state;

	return is_own(watch, &hit->sample) ? NULL :
					     watch->handlers.on_hit(watch->handlers.state, hit);
}

static struct error *on_lost(void *state, const struct loss *loss)
{
	const struct stream_handlers *handlers = &((struct watch *)state)->handlers;

	return handlers->on_lost ? handlers->on_lost(handlers->state, loss) : NULL;
}

static struct error *on_task_exit(void *state, s32 tid)
{
	const struct stream_handlers *handlers = &((struct watch *)state)->handlers;

	return handlers->on_exit ? handlers->on_exit(handlers->state, tid) : NULL;
}

/* Keeps most of our own hits out of the buffers. Filters know only the PIDs outside containers. */
static const char *filter_without_self(struct watch *watch, const char *filter)
{
	struct context *context = watch->capture.context;
	struct stat namespace;
	const char *others;

	if (watch->capture.options.pids.count ||
	    stat(arena__printf(context->arena, "%s/self/ns/pid", context->procfs), &namespace) ||
	    namespace.st_ino != INITIAL_PID_NAMESPACE)
		return filter;
	others = arena__printf(context->arena, "common_pid != %d || common_flags & %d",
			       watch->own_pid, IN_HARD_INTERRUPT | IN_SOFT_INTERRUPT);
	return filter ? arena__printf(context->arena, "(%s) && (%s)", filter, others) : others;
}

static struct error *add_sources(struct watch *watch)
{
	const struct capture *capture = &watch->capture;

	for (size_t i = 0; i < capture->events.count; i++) {
		struct event_source *source =
			stream__add_source(watch->stream, rings__attr(capture->rings, i));

		vec_for_each(id, rings__ids(capture->rings, i))
			stream__add_id(watch->stream, source, *id);
		TRY(formats__add(watch->stream->formats, capture->events.items[i].group,
				 capture->events.items[i].format, &source->format));
	}
	return NULL;
}

struct error *watch__start(struct context *context, const struct trace_events *events,
			   const struct ring_options *options, struct stream_handlers handlers,
			   struct watch **result)
{
	struct watch *watch = arena__new(context->arena, struct watch);
	struct capture *capture = &watch->capture;
	struct error *error;

	*watch = (struct watch){ { context, {}, *options }, NULL, handlers, getpid() };
	capture->options.monotonic_clock = true;
	vec_for_each(event, events) {
		struct trace_event *copy = vec__push(context->arena, &capture->events, *event);

		copy->filter = filter_without_self(watch, copy->filter);
		TRY(trace_event__read(copy, context));
	}
	TRY(stream__new(context, &watch->stream));
	watch->stream->handlers = (struct stream_handlers){ on_hit, on_lost, on_task_exit, watch };
	watch->stream->symbolizer.release = kernel__release(context);
	capture->sink = stream__sink(watch->stream);
	TRY(capture__open(capture));
	error = add_sources(watch) ?: capture__start(capture, options->call_chains);
	if (error)
		capture__close(capture);
	*result = watch;
	return error;
}

int watch__fd(const struct watch *watch)
{
	return rings__fd(watch->capture.rings);
}

struct error *watch__read(struct watch *watch)
{
	TRY(capture__read(&watch->capture));
	return order__end_round(&watch->stream->order);
}

struct error *watch__stop(struct watch *watch)
{
	TRY(capture__finish(&watch->capture));
	return order__flush(&watch->stream->order);
}
