// SPDX-License-Identifier: GPL-2.0
#include "util/base/strbuf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/memory.h"
#include "util/base/string.h"

static void strbuf__reserve(struct strbuf *buffer, size_t more)
{
	if (buffer->text && buffer->length + more < buffer->capacity)
		return;
	buffer->capacity = (buffer->length + more) * 2 + 64;
	buffer->text = xreallocarray(buffer->text, buffer->capacity, 1);
	buffer->text[buffer->length] = '\0';
}

void strbuf__release(struct strbuf *buffer)
{
	free(buffer->text);
	*buffer = (struct strbuf){};
}

void strbuf__add_bytes(struct strbuf *buffer, const void *bytes, size_t length)
{
	strbuf__reserve(buffer, length);
	if (length)
		memcpy(buffer->text + buffer->length, bytes, length);
	buffer->length += length;
	buffer->text[buffer->length] = '\0';
}

void strbuf__add(struct strbuf *buffer, const char *text)
{
	strbuf__add_bytes(buffer, text, strlen(text));
}

void strbuf__add_char(struct strbuf *buffer, char c)
{
	strbuf__add_bytes(buffer, &c, 1);
}

void strbuf__vaddf(struct strbuf *buffer, const char *format, va_list args)
{
	size_t room = 0;

	for (;;) {
		va_list copy;
		int length;

		strbuf__reserve(buffer, room);
		room = buffer->capacity - buffer->length;
		va_copy(copy, args);
		length = vsnprintf(buffer->text + buffer->length, room, format, copy);
		va_end(copy);
		if (length < 0)
			out_of_memory();
		if ((size_t)length < room) {
			buffer->length += length;
			return;
		}
		room = length;
	}
}

void strbuf__addf(struct strbuf *buffer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strbuf__vaddf(buffer, format, args);
	va_end(args);
}

void strbuf__add_printable(struct strbuf *buffer, const char *text, const char *keep)
{
	while (*text) {
		const char *start = text;
		size_t length;

		while (*text >= ' ' && *text < 0x7f)
			text++;
		while (*text && (length = printable_length(text) ?: strchr(keep, *text) != NULL))
			text += length;
		strbuf__add_bytes(buffer, start, text - start);
		if (*text)
			strbuf__addf(buffer, "\\x%02x", (u8)*text++);
	}
}

void *strbuf__zeros(struct strbuf *buffer, size_t length)
{
	*buffer = (struct strbuf){ xcalloc(length + 1, 1), length, length + 1 };
	return buffer->text;
}

void strbuf__truncate(struct strbuf *buffer, size_t length)
{
	if (length >= buffer->length)
		return;
	buffer->length = length;
	buffer->text[length] = '\0';
}

char *strbuf__detach(struct strbuf *buffer)
{
	char *text;

	strbuf__reserve(buffer, 0);
	text = buffer->text;
	*buffer = (struct strbuf){};
	return text;
}
