// SPDX-License-Identifier: GPL-2.0
#include "util/ui/follow-print.h"

#include <sys/param.h>

#include "util/base/shell.h"
#include "util/display/number.h"
#include "util/follow/every-line.h"
#include "util/follow/why.h"
#include "util/trace/duration.h"
#include "util/trace/hit-text.h"

#define INDENT 2

#define NOT_RECORDED "What it did was not recorded."
#define CUT_SHORT "The rest was not recorded: the call was too long, or records were lost."

struct call_view {
	struct arena *arena;
	struct trace_printer *printer;
	struct follower *follower;
	const struct hit *entry;
	struct strbuf *text;
};

static void add_text(struct strbuf *text, const char *words)
{
	strbuf__add_printable(text, words, "\t");
}

static void pad(struct strbuf *text, size_t start, size_t width)
{
	strbuf__addf(text, "%*s", (int)(width - MIN(width, text->length - start)), "");
}

static void format_values(const struct recalled_values *values, const char *separator,
			  struct strbuf *text)
{
	vec_for_each(value, values) {
		strbuf__add(text, value > values->items ? separator : "");
		add_text(text, value->name);
		strbuf__add_char(text, '=');
		if (value->display)
			display__format(value->display, &value->input, text);
		else
			strbuf__add_char(text, '?');
	}
}

static void value_to_json(const struct recalled_value *value, struct json parent, const char *key)
{
	if (value->display)
		display__to_json(value->display, &value->input, parent, key);
	else
		json__add_null(parent, key);
}

/* Sets @key of @parent to the values, and "text" to how a line shows those that are known. */
static void recalled_to_json(const struct recalled_values *values, struct json parent,
			     const char *key)
{
	struct json object = json__add_object(parent, key),
		    texts = json__add_object(parent, "text");

	vec_for_each(value, values) {
		STRBUF(text);

		value_to_json(value, object, value->name);
		if (!value->display)
			continue;
		display__format(value->display, &value->input, &text);
		json__add_string(texts, value->name, strbuf__str(&text));
	}
}

static void format_result(const struct call_view *view, const struct invocation *call)
{
	struct recalled_value result = recall_result(view->arena, call);
	int code = result_errno(call);

	if (code) {
		strbuf__addf(view->text, " = -%d %s", code, errno_name(code));
	} else if (result.display) {
		strbuf__add(view->text, " = ");
		display__format(result.display, &result.input, view->text);
	}
}

static void result_to_json(const struct call_view *view, const struct invocation *call,
			   struct json object)
{
	struct recalled_value result =
		call ? recall_result(view->arena, call) : (struct recalled_value){};

	value_to_json(&result, object, "result");
	json__add_string(object, "errno", call ? errno_name(result_errno(call)) : NULL);
}

static void format_position(const struct source_spot *spot, struct strbuf *text)
{
	if (!spot->file)
		return;
	add_text(text, spot->file);
	strbuf__addf(text, ":%d", spot->line);
}

static void spot_to_json(const struct source_spot *spot, struct json object)
{
	json__add_string(object, "function", spot->function);
	json__add_string(object, "file", spot->file);
	if (spot->file)
		json__add_integer(object, "line", spot->line);
	else
		json__add_null(object, "line");
	json__add_string(object, "source", spot->text);
}

static void end_line(struct strbuf *text)
{
	while (text->text[text->length - 1] == ' ')
		strbuf__truncate(text, text->length - 1);
	strbuf__add_char(text, '\n');
}

/* A result is shown where it differs from the caller's. */
static void format_link_name(const struct call_view *view, const struct chain_links *chain,
			     size_t index)
{
	const struct invocation *call = chain->items[index].call;

	strbuf__addf(view->text, "%*s", (int)(index + 1) * INDENT, "");
	add_text(view->text, chain->items[index].spot.function);
	if (call && index && (u32)raw_result(call) != (u32)raw_result(call->caller))
		format_result(view, call);
}

static void format_chain(const struct call_view *view, const struct chain_links *chain)
{
	struct strbuf *text = view->text;
	size_t start = text->length, names = 0, positions = 0;

	for (size_t i = 0; i < chain->count; i++) {
		format_link_name(view, chain, i);
		names = MAX(names, text->length - start);
		strbuf__truncate(text, start);
		format_position(&chain->items[i].spot, text);
		positions = MAX(positions, text->length - start);
		strbuf__truncate(text, start);
	}
	for (size_t i = 0; i < chain->count; i++) {
		const struct chain_link *link = &chain->items[i];

		start = text->length;
		format_link_name(view, chain, i);
		pad(text, start, names + 2);
		format_position(&link->spot, text);
		pad(text, start, names + positions + 4);
		if (link->spot.text && (link->is_test || i + 1 == chain->count)) {
			add_text(text, link->spot.text);
			strbuf__add(text, "  ");
		}
		format_values(&link->values, " ", text);
		end_line(text);
	}
}

static void format_note(struct strbuf *text, const char *note)
{
	strbuf__addf(text, "%*s", INDENT, "");
	add_text(text, note);
	strbuf__add_char(text, '\n');
}

static void format_explanation(const struct call_view *view, const struct why_answer *explanation)
{
	struct strbuf *text = view->text;

	format_chain(view, &explanation->chain);
	if (explanation->note)
		format_note(text, explanation->note);
	vec_for_each(candidate, &explanation->candidates) {
		strbuf__addf(text, "%*s%s ", 2 * INDENT, "",
			     candidate == explanation->candidates.items ? "by" : "or");
		format_position(&candidate->spot, text);
		strbuf__add(text, "  ");
		add_text(text, candidate->spot.text ?: "");
		end_line(text);
	}
	if (!explanation->also)
		return;
	strbuf__addf(text, "%*s--also ", INDENT, "");
	shell__quote(text, explanation->also);
	strbuf__add(text, " would take it further.\n");
}

static void explanation_to_json(const struct call_view *view, const struct why_answer *explanation,
				struct json why)
{
	static const char *const verdicts[] = { "line", "function", "partial" };
	struct json chain, candidates;

	json__add_string(why, "found", verdicts[explanation->verdict]);
	chain = json__add_array(why, "chain");
	vec_for_each(link, &explanation->chain) {
		struct json item = json__add_object(chain, NULL);

		spot_to_json(&link->spot, item);
		json__add_bool(item, "inlined", link->spot.is_inlined);
		json__add_bool(item, "test", link->is_test);
		result_to_json(view, link->call, item);
		recalled_to_json(&link->values, item, "values");
	}
	candidates = json__add_array(why, "candidates");
	vec_for_each(candidate, &explanation->candidates)
		spot_to_json(&candidate->spot, json__add_object(candidates, NULL));
	json__add_string(why, "note", explanation->note);
	json__add_string(why, "also", explanation->also);
}

static void show_why(const struct call_view *view, struct invocation *call, bool is_cut,
		     const struct call_end *end)
{
	struct why_answer explanation = { VERDICT_PARTIAL, .note = NOT_RECORDED };

	if (end->ending == ENDED_BY_TAIL_CALL)
		explanation.note = "Its result was not seen, so it may have failed.";
	else if (is_cut)
		explanation.note = "The call was too long to record, or records were lost.";
	else if (!follower__may_retrace(view->follower))
		explanation.note = "The trace was interrupted before this call was retraced.";
	else if (call)
		explain_result(view->arena, &view->follower->net, call, &explanation);
	if (view->printer->object.node)
		explanation_to_json(view, &explanation,
				    json__add_object(view->printer->object, "why"));
	else
		format_explanation(view, &explanation);
}

static const char *name_of(const struct invocation *call)
{
	return call->function ? call->function->name :
				name_unknown_callee(call->caller, call->called_at, call);
}

static bool is_rest_of_caller(const struct invocation *call)
{
	return followed_function__continues(call->function, call->caller->function);
}

static void format_tree(const struct call_view *view, const struct invocation *caller,
			unsigned int depth)
{
	struct strbuf *text = view->text;

	vec_for_each(step, &caller->steps) {
		const struct invocation *call = step->callee;
		struct recalled_values arguments = {};

		if (!call || depth > view->follower->net.options.depth)
			continue;
		if (is_rest_of_caller(call)) {
			format_tree(view, call, depth);
			continue;
		}
		strbuf__addf(text, "%*s", (int)depth * INDENT, "");
		add_text(text, name_of(call) ?: "(*?)");
		strbuf__add(text, call->function ? "(" : "(...");
		if (call->function)
			recall_arguments(view->arena, call, &arguments);
		format_values(&arguments, ", ", text);
		if (call->function && !arguments.count &&
		    followed_function__read_result(call->function) == RESULT_UNTYPED)
			strbuf__add_char(text, '?');
		strbuf__add_char(text, ')');
		if (call->exit) {
			format_result(view, call);
			strbuf__add(text, "  ");
			format_duration(call->exit->time - call->entry->time, text);
		} else if (call->function) {
			strbuf__add(text, " = ?  (no return seen)");
		}
		if (call->called_from) {
			strbuf__add(text, "  (from ");
			add_text(text, call->called_from);
			strbuf__add_char(text, ')');
		}
		strbuf__add(text, call->is_tail_call ? "  (tail call)\n" : "\n");
		format_tree(view, call, depth + 1);
	}
}

static void tree_to_json(const struct call_view *view, const struct invocation *caller,
			 unsigned int depth, struct json calls)
{
	vec_for_each(step, &caller->steps) {
		const struct invocation *call = step->callee;
		struct recalled_values arguments = {};
		struct json item;

		if (!call || depth > view->follower->net.options.depth)
			continue;
		if (is_rest_of_caller(call)) {
			tree_to_json(view, call, depth, calls);
			continue;
		}
		item = json__add_object(calls, NULL);
		json__add_string(item, "function", name_of(call));
		json__add_bool(item, "followed", call->function);
		json__add_bool(item, "tail_call", call->is_tail_call);
		json__add_string(item, "from", call->called_from);
		if (call->function)
			recall_arguments(view->arena, call, &arguments);
		recalled_to_json(&arguments, item, "arguments");
		result_to_json(view, call, item);
		json__add_integer(item, "time_ns", (s64)call->entry->time);
		if (call->exit)
			json__add_integer(item, "duration_ns",
					  (s64)(call->exit->time - call->entry->time));
		else
			json__add_null(item, "duration_ns");
		tree_to_json(view, call, depth + 1, json__add_array(item, "calls"));
	}
}

static struct source_spot spot_of_line(const struct invocation *call,
				       const struct passed_line *line)
{
	struct probe_place place = line->probe->place;

	return locate_in_function(call->function->image, &place.scope, line_of_place(&place));
}

static struct values values_of_line(const struct call_view *view, const struct passed_line *line)
{
	struct stream *stream = view->printer->stream;

	return (struct values){
		&stream->symbolizer, .definition = &line->probe->definition, .data = line->data,
		.task = tasks__get(&stream->tasks, view->entry->sample.pid, view->entry->sample.tid)
	};
}

static void format_steps(const struct call_view *view, const struct invocation *call)
{
	struct strbuf *text = view->text;

	vec_for_each(line, &call->lines) {
		struct source_spot spot = spot_of_line(call, *line);
		struct values values = values_of_line(view, *line);

		strbuf__addf(text, "%*s", INDENT, "");
		format_position(&spot, text);
		if (spot.text)
			strbuf__add(text, "  ");
		add_text(text, spot.text ?: "");
		for (size_t i = 0; i < values__count(&values); i++) {
			strbuf__add(text, i ? " " : "  ");
			add_text(text, values__name(&values, i));
			strbuf__add_char(text, '=');
			values__format_one(&values, i, text);
		}
		end_line(text);
	}
}

static void steps_to_json(const struct call_view *view, const struct invocation *call,
			  struct json steps)
{
	vec_for_each(line, &call->lines) {
		struct source_spot spot = spot_of_line(call, *line);
		struct values values = values_of_line(view, *line);
		struct json item = json__add_object(steps, NULL);

		spot_to_json(&spot, item);
		json__add_integer(item, "time_ns", (s64)(*line)->time);
		values__to_json(&values, json__add_object(item, "values"));
	}
}

static void show_recording(const struct call_view *view, const struct invocation *call, bool is_cut)
{
	static const struct invocation nothing;
	bool is_tree = view->follower->view == VIEW_TREE;
	struct json object = view->printer->object;

	if (object.node && is_tree)
		tree_to_json(view, call ?: &nothing, 1, json__add_array(object, "calls"));
	else if (object.node)
		steps_to_json(view, call ?: &nothing, json__add_array(object, "steps"));
	else if (is_tree)
		format_tree(view, call ?: &nothing, 1);
	else
		format_steps(view, call ?: &nothing);
	if (object.node)
		json__add_bool(object, "complete", call && !is_cut);
	else if (!call || is_cut)
		format_note(view->text, call ? CUT_SHORT : NOT_RECORDED);
}

/* By the tracer's own result, which is there even if the recording is not. */
static bool may_have_failed(const struct call_view *view, const struct call_end *end)
{
	const struct probe_place *place =
		&meaning_of(view->printer->plan, view->entry)->probe->place;
	struct followed_function *function =
		followed_functions__at(&view->follower->net.functions, place->target, place->site);
	const struct hit *exit = end->exit;

	if (end->ending == ENDED_BY_TAIL_CALL)
		return !function || followed_function__read_result(function) != RESULT_OTHER;
	return exit && exit->data_count && exit->data->state == DATUM_READ &&
	       is_failed_result(function, exit->data->number);
}

static bool is_wanted(const struct call_view *view, const struct invocation *call,
		      const struct call_end *end)
{
	const struct traced_point *point = meaning_of(view->printer->plan, view->entry)->point;

	if (view->follower->view == VIEW_WHY)
		return point->filters_results || may_have_failed(view, end);
	/* An inner call is in the tree of the outermost, unless the filter may drop that. */
	return view->follower->view == VIEW_STEPS || !call || !call->caller ||
	       view->printer->plan->filter;
}

void print_followed_call(struct trace_printer *printer, struct follower *follower,
			 const struct hit *entry, const struct call_end *end)
{
	ARENA(scratch);
	struct call_view view = { &scratch, printer, follower, entry, &printer->text };
	size_t start = printer->text.length;
	bool is_cut;
	struct invocation *call =
		follower__find(follower, entry, end->ending == ENDED_BY_RETURN, &is_cut);

	if (!is_wanted(&view, call, end))
		return;
	trace_printer__call(printer, entry, end);
	if (follower->view == VIEW_WHY)
		show_why(&view, call, is_cut, end);
	else
		show_recording(&view, call, is_cut);
	if (!printer->object.node)
		return;
	strbuf__truncate(&printer->text, start);
	json__format(printer->object, JSON_ONE_LINE, &printer->text);
}
