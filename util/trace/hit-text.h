/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_HIT_TEXT_H
#define PERF_TRACE_HIT_TEXT_H

#include "util/base/json.h"
#include "util/stream/stream.h"
#include "util/syntax/definition.h"

/* The values that a probe recorded, as the source would have them. */

struct values {
	struct symbolizer *symbolizer;
	const struct event_format *format;
	const struct definition *definition; /* gives the source types; may be NULL */
	const u8 *raw;
	size_t size;

	/* From BPF, which has no format: those of the definition's arguments, in order. */
	const struct datum_value *data;
	const struct task *task;
};

struct values hit__values(const struct hit *hit, struct stream *stream,
			  const struct definition *definition);

size_t values__count(const struct values *values);
const char *values__name(const struct values *values, size_t argument);

void values__format_one(const struct values *values, size_t argument, struct strbuf *text);

/* Sets a member of @object for each argument, or @key to one of them. */
void values__to_json(const struct values *values, struct json object);
void values__one_to_json(const struct values *values, size_t argument, struct json object,
			 const char *key);

/* Sets a member of @object to the text of each argument. */
void values__text_to_json(const struct values *values, struct json object);

/* What the line has for an argument that is no array. */
struct shown_value {
	bool is_fault, is_real, is_negative;
	const char *string;
	double real;
	u64 number; /* in two's complement if it is negative */
};

struct shown_value values__shown(const struct values *values, size_t argument);

/* The argument, from -4095 to -1, if as the result of a kernel function it is an error; else 0. */
int values__errno(const struct values *values, size_t argument);

/* cat 812  LABEL(filename="/etc/hosts") */
void format_hit(const struct task *task, const char *label, const struct values *values,
		struct strbuf *text);

#endif
