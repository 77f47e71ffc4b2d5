/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_STREAM_H
#define PERF_STREAM_STREAM_H

#include "util/expr/datum.h"
#include "util/stream/deferred.h"
#include "util/stream/format.h"
#include "util/stream/frames.h"
#include "util/stream/loss.h"
#include "util/stream/order.h"

/* Turns records, from ring buffers or from a file, into hits in order of time. */

/* One recorded event. */
struct event_source {
	struct perf_event_attr attr;
	size_t index;			   /* among the stream's sources */
	const struct event_format *format; /* NULL if unknown */
};

/* Valid only during the call that delivers it. */
struct hit {
	const struct event_source *source;
	const struct task *task;
	struct sample sample; /* its raw data, if any, fits the source's format */

	/* From a BPF program, whose source has no format. Their bytes lie in the raw data. */
	const struct datum_value *data;
	size_t data_count;
};

/* An error ends the stream. All but on_hit may be NULL. */
struct stream_handlers {
	struct error *(*on_hit)(void *state, const struct hit *hit);
	struct error *(*on_lost)(void *state, const struct loss *loss);
	struct error *(*on_exit)(void *state, s32 tid);
	void *state;
};

struct stream {
	struct context *context;
	struct stream_handlers handlers;
	struct record_sink wrapped; /* takes those of the type RECORD_WRAPPED, in their turn */
	struct formats *formats;
	VEC(struct event_source *) sources;
	struct idmap sources_by_id;
	struct order order;
	struct deferred_chains deferred; /* only a file has any */
	struct strbuf chain;		 /* of the hit in hand, if it had to be unwound */
	struct tasks tasks;
	struct symbolizer symbolizer;
	u64 lost;	      /* to full buffers */
	struct losses losses; /* all others */
	u64 untested;	      /* hits at which a BPF program's filter met a fault */
	u64 damaged;	      /* samples that were left out because they do not fit their event */
};

/* It lasts as long as the context's arena. */
struct error *stream__new(struct context *context, struct stream **result);

struct event_source *stream__add_source(struct stream *stream, const struct perf_event_attr *attr);
void stream__add_id(struct stream *stream, struct event_source *source, u64 id);

/* Takes records once there is a source. They come out at order__end_round() or order__flush(). */
struct record_sink stream__sink(struct stream *stream);

struct frame_walk stream__frames(struct stream *stream, const struct hit *hit);

#endif
