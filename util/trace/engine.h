/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_ENGINE_H
#define PERF_TRACE_ENGINE_H

#include "util/trace/backend.h"
#include "util/trace/handlers.h"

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
	const char *reason;		/* completes "because ..." */
	struct plan_handlers *handlers; /* of BPF, after engine__prepare() */
	size_t first_note;		/* of the context's, from planning for this engine */
};

struct error *parse_engine(const char *name, enum engine *engine);
const char *engine__name(enum engine engine);

/* Fails if BPF is wanted and cannot serve. */
struct error *choose_engine(struct context *context, const struct engine_request *request,
			    struct engine_choice *choice);

/* Works out what BPF is to do for @plan, without the kernel. It is due before BPF is opened. */
struct error *engine__prepare(struct engine_choice *choice, struct tracer_plan *plan,
			      struct handler_options options);

struct error *engine__open(const struct engine_choice *choice, struct context *context,
			   struct backend **result);

#endif
