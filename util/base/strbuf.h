/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_STRBUF_H
#define PERF_BASE_STRBUF_H

#include <stdarg.h>

#include "util/base/compiler.h"

/* A growing string. All zeros is the empty one. */
struct strbuf {
	char *text;
	size_t length;
	size_t capacity;
};

void strbuf__release(struct strbuf *buffer);

/* Declares one that is released at the end of its scope. */
#define STRBUF(name) struct strbuf name __cleanup(strbuf__release) = {}

void strbuf__add(struct strbuf *buffer, const char *text);
void strbuf__add_bytes(struct strbuf *buffer, const void *bytes, size_t length);
void strbuf__add_char(struct strbuf *buffer, char c);
__printf(2, 3) void strbuf__addf(struct strbuf *buffer, const char *format, ...);
__printf(2, 0) void strbuf__vaddf(struct strbuf *buffer, const char *format, va_list args);

/* Adds text with control characters and invalid UTF-8 as \xNN, except those in @keep. */
void strbuf__add_printable(struct strbuf *buffer, const char *text, const char *keep);

/* Fills an empty buffer with zeros, for the caller to write over. Untouched pages cost nothing. */
void *strbuf__zeros(struct strbuf *buffer, size_t length);

void strbuf__truncate(struct strbuf *buffer, size_t length);

/* Hands the text over, to be freed with free(), and leaves the buffer empty. */
char *strbuf__detach(struct strbuf *buffer);

static inline const char *strbuf__str(const struct strbuf *buffer)
{
	return buffer->text ?: "";
}

#endif
