/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_TRACE_PRINT_H
#define PERF_UI_TRACE_PRINT_H

#include "util/base/json.h"
#include "util/trace/tracer-plan.h"
#include "util/ui/wall-clock.h"

/* The lines of perf probe --trace, as text or as JSON. See Documentation/tracing.adoc. */
struct trace_printer {
	struct stream *stream;
	const struct tracer_plan *plan;
	struct json object; /* has no node without --json */
	struct strbuf text; /* what is yet to be written */
	int failure;	    /* the errno of a write, after which all is dropped */
	bool is_ending;	    /* a flush now waits for the reader */
	bool shows_time;
	struct wall_clock clock;
};

/* The line for @count lost events; 0 if their number is unknown. */
void format_loss(u64 count, struct strbuf *text);

/* Empties the printer's JSON object for a line of @type. */
struct json trace_printer__begin_object(struct trace_printer *printer, const char *type);

void trace_printer__hit(struct trace_printer *printer, const struct hit *hit);

void trace_printer__call(struct trace_printer *printer, const struct hit *entry,
			 const struct call_end *end);

/* Only JSON has a line for it. */
void trace_printer__warning(struct trace_printer *printer, const char *message);
void trace_printer__lost(struct trace_printer *printer, const struct loss *loss);

/* Writes to standard output what its reader takes in a moment. The rest stays for the next call. */
void trace_printer__flush(struct trace_printer *printer);

#endif
