// SPDX-License-Identifier: GPL-2.0
#include "util/trace/table.h"

#include "util/base/string.h"
#include "util/bpf/tally.h"
#include "util/display/number.h"
#include "util/trace/hit-text.h"

/* A cell while it is made. */
struct cell_draft {
	struct strbuf text;
	struct json json; /* has no node unless the cell is new and JSON is wanted */
	struct strings *frames;
};

static void draft_text(struct cell_draft *draft, const char *text)
{
	strbuf__add_printable(&draft->text, text, "");
	if (draft->json.node)
		json__add_string(draft->json, "", text);
}

static void draft_number(struct cell_draft *draft, s64 number)
{
	strbuf__addf(&draft->text, "%lld", number);
	if (draft->json.node)
		json__add_integer(draft->json, "", number);
}

/* Code without a name goes by its file, or else each address would be a group. */
static void name_frame(const struct stack_frame *frame, struct strbuf *name)
{
	if (frame->symbol)
		strbuf__add(name, frame->symbol);
	else
		strbuf__addf(name, "[%s]", frame->file ? path_basename(frame->file) : "unknown");
}

static void draft_caller(struct table *table, const struct hit *hit,
			 const struct datum_value *value, struct cell_draft *draft)
{
	const struct traced_event *event = meaning_of(table->plan, hit);
	const char *inlined = event->columns->inlined_function;
	u64 address = value->number - 1; /* a call may be the last instruction of its function */
	struct frame_walk walk = { &table->stream->symbolizer, hit->task, (const u8 *)&address, 1,
				   event->point->is_in_kernel };
	struct stack_frame frame = {};
	STRBUF(name);

	if (!value->state)
		frame_walk__next(&walk, &frame);
	/* An inlined copy gives its own address. */
	while (inlined && frame.is_inlined && !streq(frame.symbol, inlined))
		frame_walk__next(&walk, &frame);
	if (inlined && frame.is_inlined)
		frame_walk__next(&walk, &frame);
	name_frame(&frame, &name);
	draft_text(draft, name.text);
}

static void draft_stack(struct table *table, const struct hit *hit, struct cell_draft *draft)
{
	struct json frames = draft->json.node ? json__add_array(draft->json, "") : draft->json;
	struct frame_walk walk = stream__frames(table->stream, hit);
	struct stack_frame frame;

	while (frame_walk__next(&walk, &frame)) {
		size_t start;
		STRBUF(name);

		name_frame(&frame, &name);
		strbuf__add(&draft->text, draft->text.length ? " < " : "");
		start = draft->text.length;
		strbuf__add_printable(&draft->text, name.text, "");
		if (draft->frames)
			vec__push(table->arena, draft->frames,
				  arena__strdup(table->arena, draft->text.text + start));
		if (frames.node)
			json__add_string(frames, NULL, name.text);
	}
}

static void draft_value(struct table *table, const struct column *column, const struct hit *hit,
			size_t argument, struct cell_draft *draft)
{
	const struct traced_event *event = meaning_of(table->plan, hit);
	struct values values = hit__values(hit, table->stream, event->definition);
	int code = column->is_result && event->point->is_in_kernel ?
			   values__errno(&values, argument) :
			   0;

	if (errno_name(-code))
		strbuf__addf(&draft->text, "%d %s", code, errno_name(-code));
	else
		values__format_one(&values, argument, &draft->text);
	if (draft->json.node && code)
		json__add_integer(draft->json, "", code);
	else if (draft->json.node)
		values__one_to_json(&values, argument, draft->json, "");
}

static void draft_cell(struct table *table, size_t key, const struct hit *hit,
		       struct cell_draft *draft)
{
	const struct column *column = &table->plan->question->keys.items[key];
	const struct traced_event *event = hit ? meaning_of(table->plan, hit) : NULL;

	if (!hit) {
		strbuf__add(&draft->text, column->is_at_end ? "(no return)" : "(unknown)");
		if (draft->json.node)
			json__add_null(draft->json, "");
	} else if (column->kind == COLUMN_VALUE) {
		draft_value(table, column, hit, event->columns->keys[key], draft);
	} else if (column->kind == COLUMN_CALLER) {
		draft_caller(table, hit, &hit->data[event->columns->keys[key]], draft);
	} else if (column->kind == COLUMN_STACK) {
		draft_stack(table, hit, draft);
	} else if (column->kind == COLUMN_PROBE || column->kind == COLUMN_COMM) {
		draft_text(draft,
			   column->kind == COLUMN_PROBE ? event->point->label : hit->task->name);
	} else {
		draft_number(draft, column->kind == COLUMN_PID ? hit->sample.pid :
				    column->kind == COLUMN_TID ? hit->sample.tid :
								 hit->sample.cpu);
	}
}

/* NULL if there is no room for another. @hit is NULL for a key that nothing has told. */
static const struct cell *find_cell(struct table *table, size_t key, const struct hit *hit)
{
	struct cell_draft draft = {};
	struct cell *cell;

	draft_cell(table, key, hit, &draft);
	cell = strmap__get(&table->cells[key], strbuf__str(&draft.text));
	if (!cell && (!hit || table->cells[key].count < MAX_TALLIES)) {
		cell = arena__new(table->arena, struct cell);
		cell->text = arena__strdup(table->arena, strbuf__str(&draft.text));
		strmap__set(table->arena, &table->cells[key], cell->text, cell);
		if (table->wants_json)
			error__ignore(json__new(table->arena, &cell->json));
		strbuf__truncate(&draft.text, 0);
		draft = (struct cell_draft){ draft.text, cell->json, &cell->frames };
		draft_cell(table, key, hit, &draft);
	}
	strbuf__release(&draft.text);
	return cell;
}

/* It stands for each value of a key for which there is no room. */
static const struct cell no_room;

void table__read_keys(struct table *table, const struct hit *kept, struct cells *cells)
{
	const struct column_sources *sources = meaning_of(table->plan, kept)->columns;
	struct task task = *kept->task;
	struct hit hit = *kept;

	/* An entry that was kept has no mappings of its own. */
	task.space = tasks__get(&table->stream->tasks, hit.sample.pid, hit.sample.tid)->space;
	hit.task = &task;
	for (size_t key = 0; key < table->plan->question->keys.count; key++) {
		if (sources->keys[key] != NO_SOURCE)
			cells->of[key] = find_cell(table, key, &hit) ?: &no_room;
	}
}

static struct group *find_group(struct table *table, struct cells cells)
{
	const struct table_question *question = table->plan->question;
	const struct column *spread = question->measures[MEASURE_SPREAD];
	struct group *group;
	STRBUF(name);

	for (size_t key = 0; key < question->keys.count; key++) {
		if (cells.of[key] == &no_room)
			return NULL;
		cells.of[key] = cells.of[key] ?: find_cell(table, key, NULL);
		strbuf__addf(&name, "%s\n", cells.of[key]->text);
	}
	group = strmap__get(&table->groups_by_name, strbuf__str(&name));
	if (group || table->groups.count == MAX_TALLIES)
		return group;
	group = arena__new(table->arena, struct group);
	*group = (struct group){ cells, arena__strdup(table->arena, strbuf__str(&name)),
				 .spread.is_signed = spread && spread->is_signed };
	strmap__set(table->arena, &table->groups_by_name, group->name, group);
	return *vec__push(table->arena, &table->groups, group);
}

void table__add(struct table *table, struct cells cells, struct group_share share)
{
	struct group *group = find_group(table, cells);

	if (!group) {
		table->unplaced += share.count;
		return;
	}
	group->count += share.count;
	group->sum += share.sum;
	group->rough_sum += share.rough_sum;
	group->summed += share.summed;
	if (share.spread.count)
		distribution__add(&group->spread, table->arena, share.spread);
}

static bool read_measure(const struct table *table, enum measure measure, const struct hit *hit,
			 const struct hit *exit, u64 *number)
{
	const struct column *column = table->plan->question->measures[measure];
	const struct hit *source = column && column->is_at_end && exit ? exit : hit;
	size_t datum = meaning_of(table->plan, source)->columns->measures[measure];

	if (column && column->kind == COLUMN_DURATION && exit) {
		*number = exit->sample.time - hit->sample.time;
		return true;
	}
	if (datum == NO_SOURCE || source->data[datum].state)
		return false;
	*number = source->data[datum].number;
	return true;
}

static double as_real(u64 number, bool is_signed)
{
	return is_signed ? (double)(s64)number : (double)number;
}

double group__sum(const struct group *group, bool is_signed, bool *is_exact)
{
	double sum = as_real(group->sum, is_signed);
	double excess = group->rough_sum - sum;

	*is_exact = excess < 0x1p63 && excess > -0x1p63;
	return *is_exact ? sum : group->rough_sum;
}

void table__add_line(struct table *table, const struct hit *hit, const struct call_end *end)
{
	const struct hit *exit = end ? end->exit : NULL;
	struct group_share share = { 1 };
	struct cells cells = {};
	u64 number;

	/* FUNC%return tells of a call that an exception ends, which is no hit. */
	if (end && meaning_of(table->plan, hit)->point->shows_returns &&
	    end->ending != ENDED_BY_TAIL_CALL)
		return;
	table__read_keys(table, hit, &cells);
	if (exit)
		table__read_keys(table, exit, &cells);
	share.summed = read_measure(table, MEASURE_SUM, hit, exit, &share.sum);
	if (share.summed)
		share.rough_sum =
			as_real(share.sum, table->plan->question->measures[MEASURE_SUM]->is_signed);
	if (read_measure(table, MEASURE_SPREAD, hit, exit, &number))
		share.spread = bucket__of(number);
	table__add(table, cells, share);
}

static int compare_groups(const void *left, const void *right, void *question)
{
	const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;
	const struct column *sum = ((const struct table_question *)question)->measures[MEASURE_SUM];
	bool is_signed = sum && sum->is_signed, is_exact;
	double sums[] = { group__sum(a, is_signed, &is_exact),
			  group__sum(b, is_signed, &is_exact) };
	u64 bias = rank_bias(is_signed);

	return COMPARE(!a->count, !b->count)		     ?:
		       COMPARE(sums[1], sums[0])	     ?:
		       COMPARE(b->sum ^ bias, a->sum ^ bias) ?:
		       COMPARE(b->count, a->count)	     ?:
							       strverscmp(a->name, b->name);
}

size_t table__sort(struct table *table)
{
	size_t count = 0;

	if (table->groups.count)
		qsort_r(table->groups.items, table->groups.count, sizeof(struct group *),
			compare_groups, table->plan->question);
	while (count < table->groups.count && table->groups.items[count]->count)
		count++;
	return count;
}

void table__clear(struct table *table)
{
	vec_for_each(group, &table->groups) {
		(*group)->count = (*group)->sum = (*group)->summed = 0;
		(*group)->rough_sum = 0;
		distribution__clear(&(*group)->spread);
	}
	table->unplaced = 0;
}
