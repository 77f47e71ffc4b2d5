// SPDX-License-Identifier: GPL-2.0
#include "util/ui/trace-report.h"

#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/string.h"
#include "util/ui/table-print.h"

#define CLEAR_SCREEN "\033[H\033[2J"

void trace_report__begin(struct trace_report *report, const struct table_options *options,
			 bool has_summary, struct tracer *tracer, struct trace_printer *printer)
{
	*report = (struct trace_report){ options, tracer, printer,
					 table_options__are_given(options), has_summary };
	report->redraws = options->interval && tracer->plan.question && !options->is_folded &&
			  !printer->object.node && isatty(STDOUT_FILENO) &&
			  !streq_or_null(getenv("TERM"), "dumb");
	report->due = monotonic_ns() + options->interval;
	tracer->table.wants_json = printer->object.node;
}

static void add_heading(struct trace_report *report)
{
	struct strbuf *text = &report->printer->text;
	time_t now = time(NULL);
	char clock[32];
	struct tm parts;

	if (report->printer->object.node) {
		json__add_integer(trace_printer__begin_object(report->printer, "interval"),
				  "time_ns", (s64)monotonic_ns());
		json__format(report->printer->object, JSON_ONE_LINE, text);
	} else if (!report->options->is_folded) {
		strftime(clock, sizeof(clock), "%T", localtime_r(&now, &parts));
		strbuf__addf(text, "%s%s\n", report->redraws ? CLEAR_SCREEN : "\n", clock);
	}
}

static void add_answers(struct trace_report *report)
{
	struct tracer *tracer = report->tracer;
	const struct capture *capture = tracer->backend->capture;

	if (report->has_table)
		trace_printer__table(report->printer, &tracer->table, report->options,
				     find_shortfall(&tracer->plan, NULL, capture));
	vec_for_each(point, &tracer->plan.points) {
		struct shortfall shortfall = find_shortfall(&tracer->plan, *point, capture);

		if (!report->has_table && tracer->table.unplaced)
			shortfall = (struct shortfall){ true,
							shortfall.count + tracer->table.unplaced };
		if (report->has_summary)
			trace_printer__summary(report->printer, *point, shortfall);
		(*point)->hits = 0;
		distribution__clear(&(*point)->latency);
	}
	table__clear(&tracer->table);
}

/* Takes lines out of the middle, since the last ones tell of losses. */
static void fit_to_screen(struct strbuf *text)
{
	struct winsize size;
	struct strings lines = {};
	size_t tail = 0, room;
	ARENA(arena);

	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || size.ws_row < 4)
		return;
	strings__split(&arena, arena__strdup(&arena, text->text), "\n", &lines);
	room = size.ws_row - 1;
	if (lines.count <= room)
		return;
	while (tail < room / 2 && lines.items[lines.count - 1 - tail][0] == '[')
		tail++;
	strbuf__truncate(text, 0);
	for (size_t i = 0; i < room - tail - 1; i++)
		strbuf__addf(text, "%s\n", lines.items[i]);
	strbuf__addf(text, "[%zu more lines]\n", lines.count - room + 1);
	for (size_t i = lines.count - tail; i < lines.count; i++)
		strbuf__addf(text, "%s\n", lines.items[i]);
}

void trace_report__tend(struct trace_report *report)
{
	struct strbuf *text = &report->printer->text;
	u64 interval = report->options->interval, now = monotonic_ns();

	tallies__tend(&report->tracer->tallies);
	/* While the reader is behind, the interval grows. */
	if (!interval || now < report->due || (text->length && report->tracer->plan.question))
		return;
	report->due = MAX(report->due + interval, now);
	tallies__collect(&report->tracer->tallies, END_OF_INTERVAL);
	add_heading(report);
	add_answers(report);
	if (report->redraws)
		fit_to_screen(text);
}

void trace_report__end(struct trace_report *report)
{
	report->redraws = false;
	if (report->options->interval)
		add_heading(report);
	add_answers(report);
}
