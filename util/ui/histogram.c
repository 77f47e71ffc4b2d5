// SPDX-License-Identifier: GPL-2.0
#include "util/ui/histogram.h"

#include <string.h>
#include <sys/param.h>

#include "util/trace/duration.h"

#define BAR_WIDTH 40
#define LEAST_BOUND_WIDTH 7

void format_measure(u64 number, bool is_signed, bool is_time, struct strbuf *text)
{
	if (is_time)
		format_duration(number, text);
	else
		strbuf__addf(text, is_signed ? "%lld" : "%llu", number);
}

void measure_to_json(u64 number, bool is_signed, struct json object, const char *key)
{
	STRBUF(text);

	if (is_signed || (s64)number >= 0) {
		json__add_integer(object, key, (s64)number);
		return;
	}
	format_measure(number, false, false, &text);
	json__add_string(object, key, text.text);
}

static const char *bound_text(struct arena *arena, u64 number, bool is_signed, bool is_time)
{
	STRBUF(text);

	format_measure(number, is_signed, is_time, &text);
	return arena__strdup(arena, text.text);
}

/* Times are continuous, so a bar of them ends where the next begins. */
void format_histogram(const struct distribution *distribution, bool is_time, struct strbuf *text)
{
	static const char full[BAR_WIDTH + 1] = "########################################";
	bool is_signed = distribution->is_signed;
	ARENA(arena);
	struct bars bars = distribution__bars(distribution, &arena);
	size_t width = LEAST_BOUND_WIDTH;
	u64 largest = 1;

	vec_for_each(bar, &bars) {
		largest = MAX(largest, bar->count);
		width = MAX(width, strlen(bound_text(&arena, bar->first, is_signed, is_time)));
		width = MAX(width, strlen(bound_text(&arena, bar->last, is_signed, is_time)));
	}
	vec_for_each(bar, &bars) {
		bool is_range = is_time || bar->first != bar->last;

		strbuf__addf(
			text, "  %*s %c %-*s %9llu |%-*.*s|\n", (int)width,
			bound_text(&arena, bar->first, is_signed, is_time), is_range ? '-' : ' ',
			(int)width,
			is_range ? bound_text(&arena, bar->last + is_time, is_signed, is_time) : "",
			bar->count, BAR_WIDTH,
			(int)((bar->count * BAR_WIDTH + largest - 1) / largest), full);
	}
}

void distribution_to_json(const struct distribution *distribution, bool is_time, struct json parent,
			  const char *key)
{
	bool is_signed = distribution->is_signed;
	struct json object, histogram;
	ARENA(arena);
	struct bars bars = distribution__bars(distribution, &arena);

	if (!distribution->all.count) {
		json__add_null(parent, key);
		return;
	}
	object = json__add_object(parent, key);
	json__add_integer(object, "count", (s64)distribution->all.count);
#define ADD(to, name, number) measure_to_json(number, is_signed, to, is_time ? name "_ns" : (name))
	ADD(object, "min", distribution->all.least);
	ADD(object, "mean", distribution__mean(distribution));
	ADD(object, "median", distribution__percentile(distribution, 50));
	ADD(object, "p99", distribution__percentile(distribution, 99));
	ADD(object, "max", distribution->all.most);
	histogram = json__add_array(object, "histogram");
	vec_for_each(bar, &bars) {
		struct json item = json__add_object(histogram, NULL);

		ADD(item, "from", bar->first);
		if (is_time)
			ADD(item, "below", bar->last + 1);
		else
			ADD(item, "to", bar->last);
		json__add_integer(item, "count", (s64)bar->count);
	}
#undef ADD
}
