// SPDX-License-Identifier: GPL-2.0
#include "util/base/context.h"

#include <string.h>

#include "util/base/log.h"
#include "util/base/message.h"

void context__init(struct context *context, struct arena *arena)
{
	*context = (struct context){
		.arena = arena,
		.procfs = secure_getenv("PERF_PROBE_PROCFS") ?: "/proc",
		.sysfs = secure_getenv("PERF_PROBE_SYSFS") ?: "/sys",
		.tracefs = secure_getenv("PERF_PROBE_TRACEFS"),
		.symfs = "",
	};
}

void context__add_note(struct context *context, const char *label, const char *format, ...)
{
	const char *note;
	STRBUF(text);
	va_list args;

	strbuf__add(&text, label);
	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	if (strmap__get(&context->noted, strbuf__str(&text)))
		return;
	note = arena__strdup(context->arena, strbuf__str(&text));
	strmap__set(context->arena, &context->noted, note, note);
	vec__push(context->arena, &context->notes, (struct note){ note, note + strlen(label) });
}

void context__forget_notes(struct context *context, size_t kept)
{
	while (context->notes.count > kept && context->notes.count > context->notes_shown)
		strmap__set(context->arena, &context->noted,
			    context->notes.items[--context->notes.count].line, NULL);
}

static const char *format_message(struct arena *arena, const char *format, va_list args)
{
	STRBUF(text);

	message__vaddf(&text, format, args);
	return arena__strdup(arena, strbuf__str(&text));
}

void context__qualify(struct context *context, const char *function, const char *format, ...)
{
	const char *text;
	va_list args;

	va_start(args, format);
	text = format_message(context->arena, format, args);
	va_end(args);
	caveats__add(context->caveats, context->arena, function, text);
	if (!context->caveats || !context->caveats->is_silent || log_level > 0)
		context__warn(context, "%-s", text);
}

void context__miscount(struct context *context, const char *function, const char *format, ...)
{
	struct caveats *caveats = context->caveats;
	const char *text;
	va_list args;

	va_start(args, format);
	text = format_message(context->arena, format, args);
	va_end(args);
	if (caveats && caveats->is_strict)
		caveats->miscount = caveats->miscount ?: text;
	else
		context__qualify(context, function, "%-s", text);
}

const char *context__join_notes(const struct context *context, struct arena *arena)
{
	struct strings lines = {};

	vec_for_each(note, &context->notes)
		vec__push(arena, &lines, note->line);
	return strings__join(arena, &lines, "\n");
}
