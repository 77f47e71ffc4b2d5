/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_FORMAT_H
#define PERF_STREAM_FORMAT_H

#include "util/base/strbuf.h"
#include "util/stream/symbolize.h"

/* The layout of events, which libtraceevent reads from their "format" files. */

enum field_style {
	FIELD_UNSIGNED,
	FIELD_SIGNED,
	FIELD_HEX,
	FIELD_CHAR,
	FIELD_SYMBOL,
	FIELD_STRING, /* the field locates the text */
};

/* One argument of a probe. */
struct event_field {
	const char *name;
	enum field_style style;
	unsigned int offset;
	unsigned int size;  /* of one element: 1, 2, 4 or 8 */
	unsigned int count; /* of elements */
	bool is_array;
	const struct event_field *next_string;
	unsigned int first_offset; /* of the event's first argument */
};

struct event_format {
	u64 id;
	const char *name;  /* "GROUP:EVENT" */
	size_t fixed_size; /* what a record holds at least */
	struct tep_event *parsed;

	/* Only a probe has these: where it fired, or the function and its caller; its values. */
	VEC(struct event_field) addresses;
	VEC(struct event_field) arguments;
};

struct formats;

/* @symbolizer names the kernel addresses in events. */
struct error *formats__new(struct arena *arena, struct symbolizer *symbolizer,
			   struct formats **result);

/* For events from another machine, before any is added. */
void formats__set_long_size(struct formats *formats, int size);

/* The text of printk_formats: constant strings, which some tracepoints record by address. */
void formats__add_strings(struct formats *formats, const char *text);

struct error *formats__add(struct formats *formats, const char *group, const char *text,
			   const struct event_format **result);

/* Whether every field lies within the record. The functions below rely on it. */
bool event_format__fits(const struct event_format *format, const u8 *raw, size_t size);

/* The fields as perf script shows them, with control characters escaped. */
void formats__describe(struct formats *formats, const struct event_format *format, const u8 *raw,
		       size_t size, struct strbuf *text);

/* With its sign extended if the field is signed. */
u64 field__number(const struct event_field *field, const u8 *raw, unsigned int index);

/* NULL if the kernel could not read the text. */
const char *field__string(const struct event_field *field, const u8 *raw, size_t size,
			  unsigned int index);

/* Whether that text fills all the room that the kernel has for it, so that it may have gone on. */
bool field__may_be_cut(const struct event_field *field, const u8 *raw, unsigned int index);

#endif
