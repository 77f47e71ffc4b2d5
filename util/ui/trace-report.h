/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_TRACE_REPORT_H
#define PERF_UI_TRACE_REPORT_H

#include "util/trace/tracer.h"
#include "util/ui/trace-print.h"

/* When the table and the summary of a trace are printed: at its end, and after each --interval. */
struct trace_report {
	const struct table_options *options;
	struct tracer *tracer;
	struct trace_printer *printer;
	bool has_table, has_summary;
	bool redraws; /* each interval takes the whole screen */
	u64 due;
};

/* Once the tracer has started. */
void trace_report__begin(struct trace_report *report, const struct table_options *options,
			 bool has_summary, struct tracer *tracer, struct trace_printer *printer);

/* After each poll. */
void trace_report__tend(struct trace_report *report);

/* Once the tracer has stopped. */
void trace_report__end(struct trace_report *report);

#endif
