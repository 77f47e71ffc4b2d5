// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/script-line.h"

#include <errno.h>

#include "util/base/digits.h"
#include "util/base/string.h"

#define FRAME_FIELDS (SCRIPT_IP | SCRIPT_SYM | SCRIPT_SYMOFF | SCRIPT_DSO)

/* perf gives it a line of its own. */
#define SOURCE_INDENT "\n  "

/* In the order of their bits. */
static const char *const field_names[] = { "comm",   "pid",   "tid",	"cpu", "time",
					   "period", "event", "trace",	"ip",  "sym",
					   "symoff", "dso",   "srcline" };

static struct error *find_field(const char *name, unsigned int *bit)
{
	for (size_t i = 0; i < ARRAY_SIZE(field_names); i++) {
		*bit = 1U << i;
		if (streq(name, field_names[i]))
			return NULL;
	}
	return error__new(
		ENOTSUP,
		"Invalid field requested: '%s'. The fields are comm, pid, tid, cpu, time, period, event, trace, ip, sym, symoff, dso and srcline.",
		name);
}

struct error *script_style__choose(struct script_style *style, const char *fields)
{
	struct strings names = {};
	bool adjusts;
	ARENA(scratch);

	fields = skip_prefix(fields, "trace:") ?: fields;
	adjusts = *fields == '+' || *fields == '-';
	strings__split(&scratch, arena__strdup(&scratch, fields), ",", &names);
	if (!names.count)
		return error__new(EINVAL, "Cannot set fields to 'none' for all event types.");
	style->has_chosen_fields = true;
	if (!adjusts)
		style->fields = 0;
	vec_for_each(name, &names) {
		unsigned int bit;

		if ((**name == '+' || **name == '-') != adjusts)
			return error__new(EINVAL, "Cannot mix +-field with overridden fields");
		TRY(find_field(*name + adjusts, &bit));
		style->fields = **name == '-' ? style->fields & ~bit : style->fields | bit;
	}
	return NULL;
}

static void add_frame(struct strbuf *text, const struct stack_frame *frame, u64 address,
		      unsigned int fields)
{
	strbuf__add_digits(text, address, 16, 16, ' ');
	if (fields & SCRIPT_SYM) {
		strbuf__add_char(text, ' ');
		strbuf__add_printable(text, frame->symbol ?: "[unknown]", "");
		if (frame->symbol && frame->file && fields & SCRIPT_SYMOFF) {
			strbuf__add_char(text, '+');
			strbuf__add_hex(text, frame->offset);
		}
	}
	if (fields & SCRIPT_DSO) {
		strbuf__add(text, " (");
		strbuf__add_printable(text,
				      frame->is_inlined ? "inlined" :
				      frame->file	?:
							  "[unknown]",
				      "");
		strbuf__add_char(text, ')');
	}
}

static void add_source(struct strbuf *text, const char *before, const struct stack_frame *frame)
{
	if (!frame->source)
		return;
	strbuf__add(text, before);
	strbuf__add_printable(text, path_basename(frame->source), "");
	strbuf__addf(text, ":%d", frame->line);
}

static void add_call_chain(struct strbuf *text, struct frame_walk walk, unsigned int fields,
			   const char *before_source)
{
	struct stack_frame frame;

	while (frame_walk__next(&walk, &frame)) {
		strbuf__add_char(text, '\t');
		add_frame(text, &frame, frame.file_address, fields);
		if (fields & SCRIPT_SRCLINE)
			add_source(text, before_source, &frame);
		strbuf__add_char(text, '\n');
	}
}

void format_call_chain(struct stream *stream, const struct hit *hit, struct strbuf *text)
{
	add_call_chain(text, stream__frames(stream, hit), FRAME_FIELDS | SCRIPT_SRCLINE, " ");
}

static void add_task(struct strbuf *text, const struct hit *hit, unsigned int fields, bool aligns)
{
	const struct sample *sample = &hit->sample;

	if (fields & SCRIPT_COMM) {
		strbuf__pad(text, strlen(hit->task->name), aligns ? 16 : 0);
		strbuf__add_printable(text, hit->task->name, "");
		strbuf__add_char(text, ' ');
	}
	if (fields & SCRIPT_PID && fields & SCRIPT_TID) {
		strbuf__addf(text, "%5d/%-5d ", sample->pid, sample->tid);
	} else if (fields & (SCRIPT_PID | SCRIPT_TID)) {
		strbuf__add_signed(text, fields & SCRIPT_PID ? sample->pid : sample->tid, 5);
		strbuf__add_char(text, ' ');
	}
}

static void add_moment(struct strbuf *text, const struct sample *sample, unsigned int fields,
		       bool nanoseconds)
{
	u64 fraction = sample->time % 1000000000;

	if (fields & SCRIPT_CPU && sample->cpu >= 0) {
		strbuf__add_char(text, '[');
		strbuf__add_digits(text, sample->cpu, 10, 3, '0');
		strbuf__add(text, "] ");
	}
	if (fields & SCRIPT_TIME) {
		strbuf__add_digits(text, sample->time / 1000000000, 10, 5, ' ');
		strbuf__add_char(text, '.');
		strbuf__add_digits(text, nanoseconds ? fraction : fraction / 1000, 10,
				   nanoseconds ? 9 : 6, '0');
		strbuf__add(text, ": ");
	}
	if (fields & SCRIPT_PERIOD) {
		strbuf__add_digits(text, sample->period, 10, 10, ' ');
		strbuf__add_char(text, ' ');
	}
}

static size_t widest_name(const struct stream *stream)
{
	size_t widest = 1;

	vec_for_each(source, &stream->sources) {
		size_t width = (*source)->format ? strlen((*source)->format->name) : 0;

		widest = width > widest ? width : widest;
	}
	return widest;
}

static void add_event(struct strbuf *text, const struct event_source *source, size_t width)
{
	if (!source->format) {
		strbuf__addf(text, "unknown:%llu: ", (u64)source->attr.config);
		return;
	}
	strbuf__pad(text, strlen(source->format->name), width);
	strbuf__add(text, source->format->name);
	strbuf__add(text, ": ");
}

static void add_fields(struct strbuf *text, struct stream *stream, const struct hit *hit)
{
	const struct sample *sample = &hit->sample;

	if (hit->source->format && sample->raw) {
		formats__describe(stream->formats, hit->source->format, sample->raw,
				  sample->raw_size, text);
		return;
	}
	for (size_t i = 0; sample->raw && i < sample->raw_size; i++)
		strbuf__add_digits(text, sample->raw[i], 16, 2, '0');
}

void format_script_line(struct script_style *style, struct stream *stream, const struct hit *hit,
			struct strbuf *text)
{
	bool has_chain = hit->sample.frames && !style->hides_call_chains;
	unsigned int fields = style->fields;

	if ((has_chain && !style->has_chosen_fields) ||
	    (fields & SCRIPT_SRCLINE && !(fields & SCRIPT_IP)))
		fields |= FRAME_FIELDS;
	style->event_width = style->event_width ?: widest_name(stream);
	add_task(text, hit, fields, !has_chain || !(fields & SCRIPT_IP));
	add_moment(text, &hit->sample, fields, style->nanoseconds);
	if (fields & SCRIPT_EVENT)
		add_event(text, hit->source, style->event_width);
	if (fields & SCRIPT_TRACE)
		add_fields(text, stream, hit);
	if (fields & SCRIPT_IP && has_chain) {
		struct frame_walk walk = stream__frames(stream, hit);

		walk.hides_inlined = !style->shows_inlined;
		walk.needs_no_lines = !(fields & SCRIPT_SRCLINE);
		strbuf__add_char(text, '\n');
		add_call_chain(text, walk, fields, SOURCE_INDENT);
	} else if (fields & SCRIPT_IP) {
		struct stack_frame frame = symbolizer__resolve(
			&stream->symbolizer, hit->sample.in_kernel ? NULL : hit->task,
			hit->sample.ip);
		struct frame_walk walk = { &stream->symbolizer, hit->task,
					   (const u8 *)&hit->sample.ip, 1, hit->sample.in_kernel };

		strbuf__add_char(text, ' ');
		add_frame(text, &frame, frame.address, fields);
		if (fields & SCRIPT_SRCLINE && frame_walk__next(&walk, &frame))
			add_source(text, SOURCE_INDENT, &frame);
	}
	strbuf__add_char(text, '\n');
}
