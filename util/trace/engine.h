/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_ENGINE_H
#define PERF_TRACE_ENGINE_H

#include "util/trace/backend.h"

/* Which back end serves a trace. */

enum engine {
	ENGINE_ANY,
	ENGINE_BPF,
	ENGINE_EVENTS,
};

struct engine_request {
	enum engine wanted;
	const char *filter; /* may be NULL */
	bool is_rehearsal;  /* nothing will be traced, so go by what root could do */
};

struct engine_choice {
	enum engine engine;
	const char *reason; /* completes "because ..." */
};

struct error *parse_engine(const char *name, enum engine *engine);
const char *engine__name(enum engine engine);

/* Fails if BPF is wanted and cannot serve. */
struct error *choose_engine(struct context *context, const struct engine_request *request,
			    struct engine_choice *choice);

struct error *engine__open(enum engine engine, struct context *context, struct backend **result);

#endif
