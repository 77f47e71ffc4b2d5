// SPDX-License-Identifier: GPL-2.0
#include "util/ui/trace-print.h"

#include <errno.h>
#include <unistd.h>

#include "util/base/string.h"
#include "util/display/number.h"
#include "util/perfdata/script-line.h"
#include "util/trace/duration.h"
#include "util/trace/hit-text.h"
#include "util/trace/pace.h"
#include "util/trace/tracer.h"

#define JSON_VERSION 1
#define WRITE_PATIENCE_MS 40

/* The hit of an entry that was kept has no mappings of its own. */
static struct hit with_mappings(const struct trace_printer *printer, const struct hit *kept)
{
	struct hit hit = *kept;

	hit.task = tasks__get(&printer->stream->tasks, hit.sample.pid, hit.sample.tid);
	return hit;
}

static struct values values_of(const struct trace_printer *printer, const struct hit *hit)
{
	struct values values =
		hit__values(hit, printer->stream, meaning_of(printer->plan, hit)->definition);

	if (values.data)
		values.task = with_mappings(printer, hit).task;
	return values;
}

static bool has_result(const struct values *values)
{
	return values__count(values) && streq(values__name(values, 0), RESULT_ARGUMENT);
}

static const char *name_of_error(const struct trace_printer *printer, const struct hit *exit,
				 const struct values *result)
{
	int code = meaning_of(printer->plan, exit)->point->is_in_kernel ?
			   -values__errno(result, 0) :
			   0;

	return errno_name(code);
}

struct json trace_printer__begin_object(struct trace_printer *printer, const char *type)
{
	json__clear(printer->object);
	json__add_integer(printer->object, "version", JSON_VERSION);
	json__add_string(printer->object, "type", type);
	return printer->object;
}

static void begin_json_hit(struct trace_printer *printer, const char *type, const struct hit *hit)
{
	struct json object = trace_printer__begin_object(printer, type);
	struct values values = values_of(printer, hit);

	json__add_string(object, "probe", meaning_of(printer->plan, hit)->point->label);
	json__add_string(object, "comm", hit->task->name);
	json__add_integer(object, "pid", hit->sample.pid);
	json__add_integer(object, "tid", hit->sample.tid);
	json__add_integer(object, "cpu", hit->sample.cpu);
	json__add_integer(object, "time_ns", (s64)hit->sample.time);
	if (printer->shows_time) {
		STRBUF(time);

		wall_clock__format(&printer->clock, hit->sample.time, true, &time);
		json__add_string(object, "time", time.text);
	}
	values__to_json(&values, json__add_object(object, "arguments"));
	values__text_to_json(&values, json__add_object(object, "text"));
}

static void add_json_stack(struct trace_printer *printer, const struct hit *hit)
{
	struct json stack = json__add_array(printer->object, "stack");
	struct frame_walk walk = stream__frames(printer->stream, hit);
	struct stack_frame frame;

	while (frame_walk__next(&walk, &frame)) {
		struct json item = json__add_object(stack, NULL);

		json__add_hex(item, "address", frame.address);
		json__add_string(item, "symbol", frame.symbol);
		if (frame.symbol)
			json__add_hex(item, "offset", frame.offset);
		else
			json__add_null(item, "offset");
		json__add_string(item, "file", frame.file);
		json__add_string(item, "source", frame.source);
		if (frame.source)
			json__add_integer(item, "line", frame.line);
		else
			json__add_null(item, "line");
		json__add_bool(item, "inlined", frame.is_inlined);
	}
}

static void end_line(struct trace_printer *printer, const struct hit *kept)
{
	struct hit hit = with_mappings(printer, kept);

	if (printer->object.node) {
		if (hit.sample.frames)
			add_json_stack(printer, &hit);
		json__format(printer->object, JSON_ONE_LINE, &printer->text);
		return;
	}
	strbuf__add_char(&printer->text, '\n');
	if (hit.sample.frames) {
		format_call_chain(printer->stream, &hit, &printer->text);
		strbuf__add_char(&printer->text, '\n');
	}
}

static void begin_text_hit(struct trace_printer *printer, const struct hit *hit)
{
	struct values values = values_of(printer, hit);

	if (printer->shows_time) {
		wall_clock__format(&printer->clock, hit->sample.time, false, &printer->text);
		strbuf__add_char(&printer->text, ' ');
	}
	format_hit(hit->task, meaning_of(printer->plan, hit)->point->label, &values,
		   &printer->text);
}

void trace_printer__hit(struct trace_printer *printer, const struct hit *hit)
{
	if (printer->object.node)
		begin_json_hit(printer, "hit", hit);
	else
		begin_text_hit(printer, hit);
	end_line(printer, hit);
}

/* A returned struct has a field for each member, before all other fields. NULL past the last. */
static const char *member_name(const struct values *values, size_t index)
{
	if (!values->format || index >= values__count(values))
		return NULL;
	return skip_prefix(values__name(values, index), RESULT_ARGUMENT "_");
}

/* Appends "{code=204, size=1}" if @values has such fields. */
static void format_result_members(const struct values *values, struct strbuf *text)
{
	const char *name;
	size_t count;

	for (count = 0; (name = member_name(values, count)); count++) {
		strbuf__addf(text, "%s%s=", count ? ", " : "{", name);
		values__format_one(values, count, text);
	}
	if (count)
		strbuf__add_char(text, '}');
}

/* Sets @key to an object of them, or to null. */
static void result_members_to_json(const struct values *values, struct json object, const char *key)
{
	const char *name;

	if (!member_name(values, 0)) {
		json__add_null(object, key);
		return;
	}
	object = json__add_object(object, key);
	for (size_t i = 0; (name = member_name(values, i)); i++)
		values__one_to_json(values, i, object, name);
}

/* 174, -2 ENOENT, {code=204, size=1}, or nothing */
static void format_result(const struct trace_printer *printer, const struct hit *exit,
			  const struct values *result, struct strbuf *text)
{
	const char *name = exit && has_result(result) ? name_of_error(printer, exit, result) : NULL;

	if (name)
		strbuf__addf(text, "%d %s", values__errno(result, 0), name);
	else if (has_result(result))
		values__format_one(result, 0, text);
	else
		format_result_members(result, text);
}

/* Whether the spec has asked for it at the return. Only BPF reads such values. */
static bool is_late(const struct values *values, size_t index)
{
	return !values->format && index >= has_result(values) &&
	       !starts_with(values__name(values, index), HIDDEN_ARGUMENT);
}

static void add_json_late_values(struct json object, const struct values *values)
{
	struct json late = {}, texts = {};

	for (size_t i = 0; i < values__count(values); i++) {
		STRBUF(text);

		if (!is_late(values, i))
			continue;
		if (!late.node) {
			late = json__add_object(object, "at_return");
			texts = json__add_object(object, "at_return_text");
		}
		values__one_to_json(values, i, late, values__name(values, i));
		values__format_one(values, i, &text);
		json__add_string(texts, values__name(values, i), strbuf__str(&text));
	}
}

static void add_json_exit(struct trace_printer *printer, const struct hit *entry,
			  const struct hit *exit)
{
	struct values result = exit ? values_of(printer, exit) : (struct values){};
	struct json object = printer->object;
	STRBUF(text);

	format_result(printer, exit, &result, &text);
	if (text.length)
		json__add_string(json__member(object, "text"), "return", text.text);
	if (exit && has_result(&result)) {
		values__one_to_json(&result, 0, object, "result");
		json__add_string(object, "errno", name_of_error(printer, exit, &result));
	} else {
		result_members_to_json(&result, object, "result");
		json__add_null(object, "errno");
	}
	add_json_late_values(object, &result);
	if (exit)
		json__add_integer(object, "duration_ns",
				  (s64)(exit->sample.time - entry->sample.time));
	else
		json__add_null(object, "duration_ns");
}

static void add_text_exit(struct trace_printer *printer, const struct hit *entry,
			  const struct hit *exit)
{
	struct values result = values_of(printer, exit);
	struct strbuf *text = &printer->text;

	if (has_result(&result) || member_name(&result, 0))
		strbuf__add(text, " = ");
	format_result(printer, exit, &result, text);
	for (size_t i = 0; i < values__count(&result); i++) {
		if (!is_late(&result, i))
			continue;
		strbuf__addf(text, "%s %s=", i ? "," : " ->", values__name(&result, i));
		values__format_one(&result, i, text);
	}
	strbuf__add(text, "  ");
	format_duration(exit->sample.time - entry->sample.time, text);
}

static void add_json_ending(struct json object, const struct call_end *end)
{
	static const char *const names[] = {
		[ENDED_BY_RETURN] = "return",
		[ENDED_BY_TAIL_CALL] = "tail call",
		[ENDED_BY_EXCEPTION] = "exception",
	};

	json__add_string(object, "ended_by", names[end->ending]);
	json__add_string(object, "callee", end->callee);
}

void trace_printer__call(struct trace_printer *printer, const struct hit *entry,
			 const struct call_end *end)
{
	if (printer->object.node) {
		begin_json_hit(printer, "call", entry);
		add_json_exit(printer, entry, end->exit);
		add_json_ending(printer->object, end);
	} else {
		begin_text_hit(printer, entry);
		if (end->exit)
			add_text_exit(printer, entry, end->exit);
		else
			format_missing_result(end, &printer->text);
	}
	end_line(printer, entry);
}

void trace_printer__warning(struct trace_printer *printer, const char *message)
{
	if (!printer->object.node)
		return;
	json__add_string(trace_printer__begin_object(printer, "warning"), "message", message);
	json__format(printer->object, JSON_ONE_LINE, &printer->text);
}

void format_loss(u64 count, struct strbuf *text)
{
	if (count)
		strbuf__addf(text, "[%llu event%s lost]\n", count, count == 1 ? "" : "s");
	else
		strbuf__add(text, "[events may be lost]\n");
}

void trace_printer__lost(struct trace_printer *printer, const struct loss *loss)
{
	struct json object = printer->object;

	if (!object.node) {
		format_loss(loss->count, &printer->text);
		return;
	}
	trace_printer__begin_object(printer, "lost");
	if (loss->count)
		json__add_integer(object, "count", (s64)loss->count);
	else
		json__add_null(object, "count");
	json__add_string(object, "cause", loss__cause_name(loss));
	json__add_string(object, "message", loss->message);
	json__format(object, JSON_ONE_LINE, &printer->text);
}

void trace_printer__flush(struct trace_printer *printer)
{
	struct strbuf *text = &printer->text;
	size_t done = 0;

	if (!text->length)
		return;
	limit_blocking(printer->is_ending ? 0 : WRITE_PATIENCE_MS);
	while (!printer->failure && done < text->length) {
		ssize_t written = write(STDOUT_FILENO, text->text + done, text->length - done);

		if (written < 0 && errno == EAGAIN)
			written = poll(&(struct pollfd){ STDOUT_FILENO, POLLOUT }, 1, -1) < 0 ? -1 :
												0;
		if (written < 0 && errno != EINTR)
			printer->failure = errno;
		if (written < 0)
			break;
		done += written;
		if (!printer->is_ending)
			break;
	}
	limit_blocking(0);
	if (printer->failure)
		done = text->length;
	if (done)
		memmove(text->text, text->text + done, text->length - done);
	strbuf__truncate(text, text->length - done);
}
