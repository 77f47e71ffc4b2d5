/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_BPF_HITS_H
#define PERF_TRACE_BPF_HITS_H

#include "util/bpf/runtime.h"
#include "util/stream/stream.h"
#include "util/trace/companion.h"

/* Turns the records of the BPF ring into hits, which take their turn among those of a stream. */
struct bpf_hits {
	struct stream *stream;
	struct runtime *runtime;
	const struct handler *handlers; /* by the records' IDs */
	size_t count;

	struct companion *companion; /* may be NULL */
	struct event_source *sources;
	struct datum_value *values;
	struct strbuf wrapped, frames;
	u64 lost; /* to a full ring, as far as the stream's handlers have been told */
};

/* Needs the first four members. It lasts as long as the stream. */
void bpf_hits__begin(struct bpf_hits *hits);

/* Moves what the ring holds now into the stream's queue. */
struct error *bpf_hits__read(struct bpf_hits *hits);

/* A record tells what was lost before it. This is for a loss that none has followed. */
struct error *bpf_hits__tell_losses(struct bpf_hits *hits, u64 total);

#endif
