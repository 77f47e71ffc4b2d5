/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LANG_SPAN_H
#define PERF_LANG_SPAN_H

#include <string.h>

#include "util/base/compiler.h"

/* A piece of a longer text. All zeros is an empty one. */
struct span {
	const char *text;
	size_t length;
};

static inline struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static inline bool span__equal(struct span a, struct span b)
{
	return a.length == b.length && (!a.length || !memcmp(a.text, b.text, a.length));
}

static inline bool span__is(struct span span, const char *text)
{
	return span__equal(span, span_of(text));
}

static inline bool span__starts_with(struct span span, const char *prefix)
{
	return span.length >= strlen(prefix) && !memcmp(span.text, prefix, strlen(prefix));
}

#endif
