// SPDX-License-Identifier: GPL-2.0
#include "util/stream/stream.h"

#include "util/stream/unwind.h"

/* It keeps a hostile file from costing quadratic time. */
#define MAX_LOSSES 1000

/* The ID has the same place in the records of all events. Made-up records have none. */
static const struct event_source *source_of(const struct stream *stream, const void *record)
{
	const struct event_source *first = stream->sources.items[0];
	u64 id = stream->sources.count > 1 ? record__id(&first->attr, record) : 0;

	return id ? idmap__get(&stream->sources_by_id, id) : first;
}

static bool is_whole(const struct hit *hit)
{
	const struct event_format *format = hit->source->format;
	const struct sample *sample = &hit->sample;
	u16 type;

	if (!format || !sample->raw)
		return true;
	if (sample->raw_size < sizeof(type))
		return false;
	memcpy(&type, sample->raw, sizeof(type));
	return type == format->id && event_format__fits(format, sample->raw, sample->raw_size);
}

static void unwind_sample(struct stream *stream, struct hit *hit)
{
	struct sample *sample = &hit->sample;
	struct unwinding unwinding = { &stream->symbolizer, hit->task, &sample->user,
				       arch__from_sampled_mask(hit->source->attr.sample_regs_user),
				       arch__sampled_offset };

	strbuf__truncate(&stream->chain, 0);
	if (sample->frame_count)
		strbuf__add_bytes(&stream->chain, sample->frames,
				  sample->frame_count * sizeof(u64));
	unwind(&unwinding, &stream->chain);
	sample->frames = (const u8 *)stream->chain.text;
	sample->frame_count = stream->chain.length / sizeof(u64);
}

static struct error *deliver_sample(struct stream *stream, const void *record)
{
	struct hit hit = { source_of(stream, record) };

	if (!hit.source || !sample__parse(&hit.sample, &hit.source->attr, record) ||
	    !is_whole(&hit)) {
		stream->damaged++;
		return NULL;
	}
	deferred_chains__join(&stream->deferred, &hit.sample);
	hit.task = hit.sample.is_foreign ?
			   tasks__foreign(&stream->tasks) :
			   tasks__get(&stream->tasks, hit.sample.pid, hit.sample.tid);
	if (hit.sample.user.registers)
		unwind_sample(stream, &hit);
	return stream->handlers.on_hit(stream->handlers.state, &hit);
}

static struct error *deliver_loss(struct stream *stream, const void *record)
{
	const struct stream_handlers *handlers = &stream->handlers;
	struct loss loss = loss__parse(record);

	if (!loss.message)
		stream->lost += loss.count;
	else if (stream->losses.count < MAX_LOSSES)
		losses__add(&stream->losses, stream->context->arena, loss.cause, "%s",
			    loss.message);
	return handlers->on_lost ? handlers->on_lost(handlers->state, &loss) : NULL;
}

static struct error *deliver(void *state, const void *record)
{
	struct stream *stream = state;
	const struct stream_handlers *handlers = &stream->handlers;
	struct byte_reader body = record__body(record);
	u32 type = record__header(record).type;

	if (type == PERF_RECORD_SAMPLE)
		return deliver_sample(stream, record);
	if (type == PERF_RECORD_LOST)
		return deliver_loss(stream, record);
	if (type == RECORD_WRAPPED)
		return stream->wrapped.take(stream->wrapped.state, record);
	if (type == PERF_RECORD_EXIT && handlers->on_exit) {
		byte_reader__take(&body, 2 * sizeof(s32));
		TRY(handlers->on_exit(handlers->state, byte_reader__number(&body, s32)));
	}
	tasks__update(&stream->tasks, record);
	return NULL;
}

static struct error *take_record(void *state, const void *record)
{
	struct stream *stream = state;
	u32 type = record__header(record).type;
	const struct event_source *source;
	u64 time;

	if (type == RECORD_FINISHED_ROUND)
		return order__end_round(&stream->order);
	if (type >= RECORD_FIRST_FILE_TYPE)
		return NULL;
	source = source_of(stream, record) ?: stream->sources.items[0];
	time = record__time(&source->attr, record);
	if (type == PERF_RECORD_LOST && !time)
		time = stream->order.newest;
	if (!time || time == ~0ULL)
		return deliver(stream, record);
	return order__add(&stream->order, time, record);
}

static void stream__release(void *object)
{
	struct stream *stream = object;

	order__release(&stream->order);
	deferred_chains__release(&stream->deferred);
	strbuf__release(&stream->chain);
	tasks__release(&stream->tasks);
	idmap__release(&stream->sources_by_id, NULL);
}

struct error *stream__new(struct context *context, struct stream **result)
{
	struct stream *stream = arena__new(context->arena, struct stream);

	stream->context = context;
	stream->order.sink = (struct record_sink){ deliver, stream };
	stream->tasks.arena = context->arena;
	stream->symbolizer.targets = (struct targets){ context, .stays_local = true };
	stream->symbolizer.tasks = &stream->tasks;
	arena__on_release(context->arena, stream__release, stream);
	*result = stream;
	return formats__new(context->arena, &stream->symbolizer, &stream->formats);
}

struct event_source *stream__add_source(struct stream *stream, const struct perf_event_attr *attr)
{
	struct event_source *source = arena__new(stream->context->arena, struct event_source);

	*source = (struct event_source){ *attr, stream->sources.count };
	vec__push(stream->context->arena, &stream->sources, source);
	return source;
}

void stream__add_id(struct stream *stream, struct event_source *source, u64 id)
{
	idmap__set(&stream->sources_by_id, id, source);
}

struct record_sink stream__sink(struct stream *stream)
{
	return (struct record_sink){ take_record, stream };
}

struct frame_walk stream__frames(struct stream *stream, const struct hit *hit)
{
	return (struct frame_walk){ &stream->symbolizer, hit->task, hit->sample.frames,
				    hit->sample.frame_count, hit->sample.in_kernel };
}
