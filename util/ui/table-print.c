// SPDX-License-Identifier: GPL-2.0
#include "util/ui/table-print.h"

#include <sys/param.h>

#include "util/ui/histogram.h"

#define MAX_NUMBERS 6

/* A longer key only pushes the rest of its own row aside. */
#define MAX_PADDING 48

struct table_view {
	struct table *table;
	const struct table_question *question;
	size_t shown, count; /* of groups */
	u64 hits, hidden_hits;
};

/* One line of text: the numbers, and then the keys. */
struct table_row {
	struct strings fields;
	size_t number_count;
};

static bool is_time(const struct column *column)
{
	return column && column->kind == COLUMN_DURATION;
}

static void add_measure(struct table_row *row, struct arena *arena, const struct column *column,
			bool exists, u64 number)
{
	STRBUF(text);

	format_measure(number, column->is_signed, is_time(column), &text);
	vec__push(arena, &row->fields, exists ? arena__strdup(arena, text.text) : "-");
}

static void format_sum(const struct group *group, const struct column *column, bool is_time,
		       struct strbuf *text)
{
	bool is_exact;
	double sum = group__sum(group, column->is_signed, &is_exact);

	if (is_exact)
		format_measure(group->sum, column->is_signed, is_time, text);
	else
		strbuf__addf(text, "%.6g", sum);
}

static void sum_to_json(const struct group *group, const struct column *column, struct json object)
{
	bool is_exact;
	double sum = group__sum(group, column->is_signed, &is_exact);

	if (is_exact)
		measure_to_json(group->sum, column->is_signed, object, "sum");
	else
		json__add_real(object, "sum", sum);
}

static const char *printable(struct arena *arena, const char *text)
{
	STRBUF(safe);

	strbuf__add_printable(&safe, text, "");
	return arena__strdup(arena, strbuf__str(&safe));
}

static struct table_row heading_of(const struct table_question *question, struct arena *arena)
{
	static const char *const spread_names[] = { "MIN", "MEDIAN", "P99", "MAX" };
	const struct column *sum = question->measures[MEASURE_SUM];
	struct table_row row = {};

	vec__push(arena, &row.fields, "COUNT");
	if (sum)
		vec__push(arena, &row.fields,
			  arena__printf(arena, "SUM(%s)", printable(arena, sum->text)));
	for (size_t i = 0; question->measures[MEASURE_SPREAD] && i < ARRAY_SIZE(spread_names); i++)
		vec__push(arena, &row.fields, spread_names[i]);
	row.number_count = row.fields.count;
	vec_for_each(key, &question->keys) {
		if (key->kind != COLUMN_STACK)
			vec__push(arena, &row.fields, printable(arena, key->text));
	}
	return row;
}

static struct table_row row_of(const struct table_question *question, const struct group *group,
			       struct arena *arena)
{
	const struct column *sum = question->measures[MEASURE_SUM];
	const struct column *spread = question->measures[MEASURE_SPREAD];
	const struct distribution *numbers = &group->spread;
	bool has_any = numbers->all.count;
	struct table_row row = {};
	STRBUF(total);

	vec__push(arena, &row.fields, arena__printf(arena, "%llu", group->count));
	if (sum) {
		format_sum(group, sum, is_time(sum), &total);
		vec__push(arena, &row.fields,
			  group->summed ? arena__strdup(arena, total.text) : "-");
	}
	if (spread) {
		add_measure(&row, arena, spread, has_any, numbers->all.least);
		add_measure(&row, arena, spread, has_any,
			    has_any ? distribution__percentile(numbers, 50) : 0);
		add_measure(&row, arena, spread, has_any,
			    has_any ? distribution__percentile(numbers, 99) : 0);
		add_measure(&row, arena, spread, has_any, numbers->all.most);
	}
	row.number_count = row.fields.count;
	for (size_t key = 0; key < question->keys.count; key++) {
		if (question->keys.items[key].kind != COLUMN_STACK)
			vec__push(arena, &row.fields, group->cells.of[key]->text);
	}
	return row;
}

static void widen(size_t *widths, struct table_row row)
{
	for (size_t i = 0; i < row.fields.count; i++)
		widths[i] = MAX(widths[i], MIN(strlen(row.fields.items[i]), MAX_PADDING));
}

static void add_row(struct strbuf *text, struct table_row row, const size_t *widths)
{
	for (size_t i = 0; i < row.fields.count; i++) {
		int width = i < row.number_count     ? (int)widths[i] :
			    i + 1 < row.fields.count ? -(int)widths[i] :
						       0;

		strbuf__addf(text, "%s%*s", i ? "  " : "", width, row.fields.items[i]);
	}
}

static void add_unread(struct strbuf *text, const struct column *column, u64 unread)
{
	if (!column || !unread)
		return;
	strbuf__addf(text, "  (%llu without ", unread);
	strbuf__add_printable(text, column->text, "");
	strbuf__add_char(text, ')');
}

static void add_details(struct strbuf *text, const struct table_question *question,
			const struct group *group)
{
	const struct column *spread = question->measures[MEASURE_SPREAD];

	add_unread(text, question->measures[MEASURE_SUM], group->count - group->summed);
	add_unread(text, spread, group->count - group->spread.all.count);
	strbuf__add_char(text, '\n');
	for (size_t key = 0; key < question->keys.count; key++) {
		vec_for_each(frame, &group->cells.of[key]->frames)
			strbuf__addf(text, "\t%s\n", *frame);
	}
	format_histogram(&group->spread, is_time(spread), text);
}

static void add_text(struct strbuf *text, const struct table_view *view, struct shortfall shortfall)
{
	const struct table_question *question = view->question;
	struct group *const *groups = view->table->groups.items;
	size_t widths[MAX_NUMBERS + MAX_KEYS] = {};
	ARENA(arena);
	struct table_row *rows = arena__alloc(&arena, view->shown + 1, sizeof(*rows));

	for (size_t i = 0; i <= view->shown; i++) {
		rows[i] =
			i ? row_of(question, groups[i - 1], &arena) : heading_of(question, &arena);
		widen(widths, rows[i]);
	}
	add_row(text, rows[0], widths);
	strbuf__add_char(text, '\n');
	for (size_t i = 0; i < view->shown; i++) {
		add_row(text, rows[i + 1], widths);
		add_details(text, question, groups[i]);
	}
	if (view->shown < view->count)
		strbuf__addf(text, "[%zu more group%s, with %llu of the %llu hits]\n",
			     view->count - view->shown, view->count - view->shown == 1 ? "" : "s",
			     view->hidden_hits, view->hits);
	if (view->table->unplaced)
		strbuf__addf(text, "[%llu hits could not be placed: %s]\n", view->table->unplaced,
			     view->table->has_overrun_buffer ?
				     "new groups came faster than --mmap-pages allows" :
				     "the table is full");
	if (shortfall.exists)
		format_loss(shortfall.count, text);
	vec_for_each(point, &view->table->plan->points)
		format_caveats(*point, text);
}

/* A semicolon parts frames, so none may be in one. */
static void add_folded_frame(struct strbuf *line, const char *name)
{
	strbuf__add(line, line->length ? ";" : "");
	for (; *name; name++)
		strbuf__add_char(line, (char)(*name == ';' ? ':' : *name));
}

/* The other keys are the outermost frames. */
static void add_folded(struct strbuf *text, const struct table_question *question,
		       const struct group *group)
{
	const struct column *sum = question->measures[MEASURE_SUM];
	STRBUF(line);

	for (size_t key = 0; key < question->keys.count; key++) {
		if (question->keys.items[key].kind != COLUMN_STACK)
			add_folded_frame(&line, group->cells.of[key]->text);
	}
	for (size_t key = 0; key < question->keys.count; key++) {
		const struct strings *frames = &group->cells.of[key]->frames;

		for (size_t i = frames->count; i--;)
			add_folded_frame(&line, frames->items[i]);
	}
	strbuf__addf(text, "%s ", line.length ? line.text : "[unknown]");
	if (sum)
		format_sum(group, sum, false, text);
	else
		format_measure(group->count, false, false, text);
	strbuf__add_char(text, '\n');
}

/* What is missing gets a frame of its own, so that the graph shows it. */
static void add_folded_losses(struct strbuf *text, const struct table_view *view,
			      struct shortfall shortfall)
{
	u64 missing = view->table->unplaced + shortfall.count;

	if (missing && view->question->measures[MEASURE_SUM])
		strbuf__addf(text, "[%llu events lost] 0\n", missing);
	else if (missing)
		strbuf__addf(text, "[events lost] %llu\n", missing);
	else if (shortfall.exists)
		strbuf__add(text, "[events may be lost] 0\n");
}

static void add_json_group(struct trace_printer *printer, const struct table_question *question,
			   const struct group *group)
{
	const struct column *sum = question->measures[MEASURE_SUM];
	const struct column *spread = question->measures[MEASURE_SPREAD];
	struct json object = trace_printer__begin_object(printer, "group");
	struct json keys = json__add_object(object, "key"),
		    texts = json__add_object(object, "text");

	for (size_t key = 0; key < question->keys.count; key++) {
		const char *name = question->keys.items[key].text;

		json__add_value(keys, name, json__member(group->cells.of[key]->json, ""));
		json__add_string(texts, name, group->cells.of[key]->text);
	}
	json__add_integer(object, "count", (s64)group->count);
	if (sum) {
		sum_to_json(group, sum, object);
		json__add_integer(object, "summed", (s64)group->summed);
	}
	if (spread)
		distribution_to_json(&group->spread, is_time(spread), object, "hist");
	json__format(object, JSON_ONE_LINE, &printer->text);
}

static void add_json_end(struct trace_printer *printer, const struct table_view *view,
			 struct shortfall shortfall)
{
	struct json object = trace_printer__begin_object(printer, "table"), caveats;

	json__add_integer(object, "groups", (s64)view->count);
	json__add_integer(object, "count", (s64)view->hits);
	json__add_bool(object, "complete", !shortfall.exists && !view->table->unplaced);
	json__add_integer(object, "unplaced", (s64)view->table->unplaced);
	json__add_integer(object, "lost", (s64)shortfall.count);
	caveats = json__add_array(object, "caveats");
	vec_for_each(point, &view->table->plan->points) {
		vec_for_each(caveat, &(*point)->caveats)
			json__add_string(caveats, NULL, *caveat);
	}
	json__format(object, JSON_ONE_LINE, &printer->text);
}

void trace_printer__table(struct trace_printer *printer, struct table *table,
			  const struct table_options *options, struct shortfall shortfall)
{
	struct table_view view = { table, table->plan->question, .count = table__sort(table) };

	view.shown = options->top ? MIN((size_t)options->top, view.count) : view.count;
	for (size_t i = 0; i < view.count; i++) {
		const struct group *group = table->groups.items[i];

		view.hits += group->count;
		if (i >= view.shown)
			view.hidden_hits += group->count;
		else if (printer->object.node)
			add_json_group(printer, view.question, group);
		else if (options->is_folded)
			add_folded(&printer->text, view.question, group);
	}
	if (printer->object.node)
		add_json_end(printer, &view, shortfall);
	else if (options->is_folded)
		add_folded_losses(&printer->text, &view, shortfall);
	else
		add_text(&printer->text, &view, shortfall);
}
