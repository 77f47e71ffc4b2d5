// SPDX-License-Identifier: GPL-2.0
#include "util/ui/summary-print.h"

#include "util/trace/duration.h"
#include "util/ui/histogram.h"

static void add_json_summary(struct trace_printer *printer, const struct traced_point *point,
			     struct shortfall shortfall)
{
	struct json object = trace_printer__begin_object(printer, "summary"), caveats;

	json__add_string(object, "probe", point->label);
	json__add_integer(object, "count", (s64)point->hits);
	json__add_bool(object, "complete", !shortfall.exists);
	json__add_integer(object, "lost", (s64)shortfall.count);
	caveats = json__add_array(object, "caveats");
	vec_for_each(caveat, &point->caveats)
		json__add_string(caveats, NULL, *caveat);
	distribution_to_json(&point->latency, true, object, "latency");
	json__format(object, JSON_ONE_LINE, &printer->text);
}

void format_caveats(const struct traced_point *point, struct strbuf *text)
{
	vec_for_each(caveat, &point->caveats) {
		strbuf__add(text, "  ");
		strbuf__add_printable(text, *caveat, "\n");
		strbuf__add_char(text, '\n');
	}
}

static void add_time(struct strbuf *text, const char *name, u64 nanoseconds)
{
	strbuf__addf(text, ", %s ", name);
	format_duration(nanoseconds, text);
}

static void add_text_summary(struct strbuf *text, const struct traced_point *point,
			     struct shortfall shortfall)
{
	const struct distribution *latency = &point->latency;

	strbuf__add_char(text, '\n');
	strbuf__add_printable(text, point->label, "");
	strbuf__addf(text, ": %s%llu %s%s", shortfall.exists ? "at least " : "", point->hits,
		     point->is_paired ? "call" : "hit", point->hits == 1 ? "" : "s");
	if (point->is_paired && point->hits > latency->all.count)
		strbuf__addf(text, " (%llu not timed)", point->hits - latency->all.count);
	if (latency->all.count) {
		add_time(text, "min", latency->all.least);
		add_time(text, "mean", distribution__mean(latency));
		add_time(text, "max", latency->all.most);
		add_time(text, "median", distribution__percentile(latency, 50));
		add_time(text, "p99", distribution__percentile(latency, 99));
	}
	strbuf__add_char(text, '\n');
	if (shortfall.exists)
		format_loss(shortfall.count, text);
	format_caveats(point, text);
	format_histogram(latency, true, text);
}

struct shortfall find_shortfall(const struct tracer_plan *plan, const struct traced_point *point,
				const struct capture *capture)
{
	struct shortfall shortfall = {};

	vec_for_each(loss, &capture->losses) {
		if (!point || tracer_plan__is_affected(plan, point, loss))
			shortfall = (struct shortfall){ true, shortfall.count + loss->count };
	}
	return shortfall;
}

void trace_printer__summary(struct trace_printer *printer, const struct traced_point *point,
			    struct shortfall shortfall)
{
	if (printer->object.node)
		add_json_summary(printer, point, shortfall);
	else
		add_text_summary(&printer->text, point, shortfall);
}
