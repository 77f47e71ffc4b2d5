// SPDX-License-Identifier: GPL-2.0
#include "util/trace/bpf-hits.h"

#include <errno.h>
#include <sys/param.h>

#include "util/bpf/record.h"
#include "util/stream/unwind.h"
#include "util/base/string.h"
#include "util/place/tracepoint.h"

#define MAX_OWN_FRAMES 6

static struct error *queue(void *state, const u8 *record, size_t size)
{
	struct bpf_hits *hits = state;
	size_t total = sizeof(struct perf_event_header) + size;
	struct perf_event_header header = { RECORD_WRAPPED, total >> 16, (u16)total };
	u64 time;

	memcpy(&time, record + offsetof(struct record_head, time), sizeof(time));
	strbuf__truncate(&hits->wrapped, 0);
	strbuf__add_bytes(&hits->wrapped, &header, sizeof(header));
	strbuf__add_bytes(&hits->wrapped, record, size);
	return order__add(&hits->stream->order, time, hits->wrapped.text);
}

struct error *bpf_hits__read(struct bpf_hits *hits)
{
	return runtime__drain(hits->runtime, queue, hits);
}

struct error *bpf_hits__tell_losses(struct bpf_hits *hits, u64 total)
{
	const struct stream_handlers *handlers = &hits->stream->handlers;
	struct loss loss = { LOSS_BUFFER, total - hits->lost };

	if (total <= hits->lost)
		return NULL;
	hits->lost = total;
	return handlers->on_lost ? handlers->on_lost(handlers->state, &loss) : NULL;
}

static void identify_task(struct tasks *tasks, const struct record_head *head, struct hit *hit)
{
	struct sample *sample = &hit->sample;
	struct task *task;

	sample->pid = (s32)head->pid;
	sample->tid = (s32)head->tid;
	sample__identify_thread(sample, (u32)head->thread);
	task = sample->is_foreign ? tasks__foreign(tasks) :
				    tasks__get(tasks, sample->pid, sample->tid);
	if (sample->tid)
		memcpy(task->name, head->comm, sizeof(task->name) - 1);
	hit->task = task;
}

static void unwind_state(struct bpf_hits *hits, const struct datum_value *value,
			 const struct task *task)
{
	struct user_state state = {};

	if (value->size >= USER_REGISTERS_SIZE)
		state = (struct user_state){ value->bytes, value->bytes + USER_REGISTERS_SIZE,
					     value->size - USER_REGISTERS_SIZE, value->is_cut };
	unwind(&(struct unwinding){ &hits->stream->symbolizer, task, &state, hits->runtime->arch,
				    arch__saved_offset },
	       &hits->frames);
}

/* How many bytes of a tracepoint's @chain are the frames of BPF itself. */
static size_t own_frames_size(struct bpf_hits *hits, const struct datum_value *chain)
{
	size_t size = 0;
	u64 address;

	for (size_t at = 0; at < MIN(chain->size, MAX_OWN_FRAMES * sizeof(u64));
	     at += sizeof(u64)) {
		const char *name;

		memcpy(&address, chain->bytes + at, sizeof(address));
		name = symbolizer__resolve(&hits->stream->symbolizer, NULL, address).symbol ?: "";
		if (starts_with(name, "bpf_trace_run") || starts_with(name, "__bpf_trace_") ||
		    starts_with(name, TRACEPOINT_ITERATOR))
			size = at + sizeof(u64);
	}
	return size;
}

static void add_chain(struct bpf_hits *hits, const struct datum *datum,
		      const struct datum_value *chain)
{
	size_t start = datum->starts_in_bpf ? own_frames_size(hits, chain) : 0;
	u64 address;

	if (start && start < chain->size) {
		/* The first frame is taken as it is, so it must lie inside the call. */
		memcpy(&address, chain->bytes + start, sizeof(address));
		address--;
		strbuf__add_bytes(&hits->frames, &address, sizeof(address));
		start += sizeof(address);
	}
	if (start < chain->size)
		strbuf__add_bytes(&hits->frames, chain->bytes + start, chain->size - start);
}

/* Takes the call chains off the data, and lays them out as perf's samples have them. */
static void join_chains(struct bpf_hits *hits, const struct data *data, struct hit *hit)
{
	strbuf__truncate(&hits->frames, 0);
	while (hit->data_count && data->items[hit->data_count - 1].kind >= DATUM_KERNEL_CHAIN)
		hit->data_count--;
	for (size_t i = hit->data_count; i < data->count; i++) {
		u64 mark = data->items[i].kind == DATUM_KERNEL_CHAIN ? PERF_CONTEXT_KERNEL :
								       PERF_CONTEXT_USER;

		if (data->items[i].kind == DATUM_USER_STATE) {
			unwind_state(hits, &hit->data[i], hit->task);
			continue;
		}
		strbuf__add_bytes(&hits->frames, &mark, sizeof(mark));
		if (hit->data[i].state == DATUM_READ)
			add_chain(hits, &data->items[i], &hit->data[i]);
	}
	hit->sample.frame_count = hits->frames.length / sizeof(u64);
	hit->sample.frames = hits->frames.length ? (const u8 *)hits->frames.text : NULL;
}

static struct error *deliver(void *state, const void *wrapped)
{
	struct bpf_hits *hits = state;
	struct stream *stream = hits->stream;
	const u8 *record = (const u8 *)wrapped + sizeof(struct perf_event_header);
	size_t size = record__size(wrapped) - sizeof(struct perf_event_header);
	struct hit hit = { .sample = { .raw_size = size, .raw = record }, .data = hits->values };
	const struct data *data;
	struct record_head head;

	memcpy(&head, record, sizeof(head));
	if (head.id & RECORD_OF_COMPANION && hits->companion) {
		hits->companion->take(hits->companion, record, size);
		return NULL;
	}
	data = head.id < hits->count ? &hits->handlers[head.id].data : NULL;
	if (!data || !record__unpack(record, size, data, hits->values))
		return error__new(EBADMSG, "A BPF program has sent a damaged record.");
	TRY(bpf_hits__tell_losses(hits, head.lost));
	hit.source = &hits->sources[head.id];
	hit.data_count = data->count;
	hit.sample.time = head.time;
	hit.sample.cpu = (s32)head.cpu;
	identify_task(&stream->tasks, &head, &hit);
	join_chains(hits, data, &hit);
	return stream->handlers.on_hit(stream->handlers.state, &hit);
}

static void release(void *object)
{
	struct bpf_hits *hits = object;

	strbuf__release(&hits->wrapped);
	strbuf__release(&hits->frames);
}

void bpf_hits__begin(struct bpf_hits *hits)
{
	struct arena *arena = hits->stream->context->arena;
	size_t most = 1;

	hits->sources = arena__alloc(arena, hits->count, sizeof(*hits->sources));
	for (size_t i = 0; i < hits->count; i++) {
		hits->sources[i].index = i;
		most = MAX(most, hits->handlers[i].data.count);
	}
	hits->values = arena__alloc(arena, most, sizeof(*hits->values));
	hits->stream->wrapped = (struct record_sink){ deliver, hits };
	arena__on_release(arena, release, hits);
}
