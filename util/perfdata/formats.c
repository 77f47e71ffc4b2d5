// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/formats.h"

#include "util/base/string.h"
#include "util/perfdata/layout.h"
#include "util/stream/events.h"
#include "util/stream/snapshot.h"

static bool wants_format(const struct event_source *source, u64 id)
{
	return source->attr.type == PERF_TYPE_TRACEPOINT && source->attr.config == id &&
	       !source->format;
}

static bool offer_format(struct stream *stream, const char *group, const char *text)
{
	const char *id = strstr(text, "\nID: ");
	const struct event_format *format = NULL;

	vec_for_each(source, &stream->sources) {
		if (!id || !wants_format(*source, strtoull(id + strlen("\nID: "), NULL, 10)))
			continue;
		if (!format && error__ignore(formats__add(stream->formats, group, text, &format)))
			return false;
		(*source)->format = format;
	}
	return format;
}

static const char *take_text(struct arena *arena, struct byte_reader *bytes, u64 size)
{
	const char *text = (const char *)byte_reader__take(bytes, size);

	return text ? arena__strndup(arena, text, size) : "";
}

static void take_group(struct stream *stream, struct byte_reader *bytes, const char *group)
{
	for (u32 left = byte_reader__number(bytes, u32); left && !bytes->overran; left--) {
		u64 size = byte_reader__number(bytes, u64);

		offer_format(stream, group, take_text(stream->context->arena, bytes, size));
	}
}

void take_recorded_formats(struct stream *stream, struct byte_reader bytes)
{
	u32 size;

	if (!starts_with(byte_reader__string(&bytes), TRACING_MAGIC))
		return;
	byte_reader__take(&bytes, 1); /* the byte order */
	formats__set_long_size(stream->formats, byte_reader__number(&bytes, u8) == 4 ? 4 : 8);
	byte_reader__take(&bytes, sizeof(u32)); /* the page size */
	for (int header = 0; header < 2; header++) {
		byte_reader__string(&bytes);
		byte_reader__take(&bytes, byte_reader__number(&bytes, u64));
	}
	take_group(stream, &bytes, "ftrace");
	for (u32 left = byte_reader__number(&bytes, u32); left && !bytes.overran; left--)
		take_group(stream, &bytes, byte_reader__string(&bytes));
	byte_reader__take(&bytes, byte_reader__number(&bytes, u32)); /* kallsyms */
	size = byte_reader__number(&bytes, u32);
	formats__add_strings(stream->formats, take_text(stream->context->arena, &bytes, size));
}

/* Where addresses are randomized, only this boot has put the kernel there. */
static bool is_from_this_boot(struct stream *stream)
{
	const struct mapping *mapping;
	struct kernel_image vmlinux;

	if (!find_running_vmlinux(stream->context, &vmlinux))
		return false;
	mapping = address_space__find(&stream->tasks.kernel, vmlinux.start);
	return mapping && mapping->start == vmlinux.start;
}

bool take_running_formats(struct stream *stream, bool of_probes_too)
{
	struct trace_events events = {};
	bool took = false;

	if (!is_from_this_boot(stream))
		return false;
	error__ignore(list_trace_events(stream->context, "*", "*", &events));
	vec_for_each(event, &events) {
		if (!error__ignore(trace_event__read(event, stream->context)) &&
		    (of_probes_too || !strstr(event->format, " __probe_")))
			took |= offer_format(stream, event->group, event->format);
	}
	return took;
}
