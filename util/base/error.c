// SPDX-License-Identifier: GPL-2.0
#define DEFINES_ERRORS
#include "util/base/error.h"

#include <stdlib.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/memory.h"
#include "util/base/message.h"

static struct error *error__from_text(int code, struct strbuf *text)
{
	struct error *error = xcalloc(1, sizeof(*error));

	error->code = code;
	error->message = strbuf__detach(text);
	return error;
}

struct error *error__new(int code, const char *format, ...)
{
	struct strbuf text = {};
	va_list args;

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	return error__from_text(code, &text);
}

struct error *error__errno(int code, const char *format, ...)
{
	struct strbuf text = {};
	va_list args;

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	strbuf__addf(&text, ": %s", strerror(code));
	return error__from_text(code, &text);
}

struct error *error__prepend(struct error *error, const char *format, ...)
{
	struct strbuf text = {};
	va_list args;

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	strbuf__add(&text, error->message);
	free(error->message);
	error->message = strbuf__detach(&text);
	return error;
}

struct error *error__append(struct error *error, const char *format, ...)
{
	struct strbuf text = {};
	va_list args;

	strbuf__add(&text, error->message);
	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	free(error->message);
	error->message = strbuf__detach(&text);
	return error;
}

void error__free(struct error *error)
{
	if (error)
		free(error->message);
	free(error);
}

bool error__ignore(struct error *error)
{
	if (!error)
		return false;
	pr_debug("%-s\n", error->message);
	error__free(error);
	return true;
}

struct error *error__combine(struct error *first, struct error *second)
{
	if (!first || !second)
		return first ?: second;
	error__append(first, "\n%-s", second->message);
	error__free(second);
	return first;
}
