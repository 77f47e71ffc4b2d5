// SPDX-License-Identifier: GPL-2.0
#define DEFINES_ERRORS
#include "util/base/error.h"

#include <stdlib.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/memory.h"
#include "util/base/message.h"

#define HINT_START "\n "

/* Adds @length bytes to a part, which may be NULL so far. */
static void extend(char **part, const char *text, size_t length)
{
	struct strbuf longer = {};

	strbuf__add(&longer, *part ?: "");
	strbuf__add_bytes(&longer, text, length);
	free(*part);
	*part = strbuf__detach(&longer);
}

/* Adds @text at the end, and releases it. */
static struct error *error__take(struct error *error, struct strbuf *text)
{
	extend(error->hint ? &error->hint : &error->message, strbuf__str(text), text->length);
	strbuf__release(text);
	return error;
}

static struct error *error__from_text(int code, struct strbuf *text)
{
	struct error *error = xcalloc(1, sizeof(*error));

	error->code = code;
	return error__take(error, text);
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

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	return error__take(error, &text);
}

struct error *error__hint(struct error *error, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	strbuf__add(&text, error->hint ? HINT_START : "");
	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	extend(&error->hint, strbuf__str(&text), text.length);
	return error;
}

struct error *error__add_line(struct error *error, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	strbuf__add_char(&text, '\n');
	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	extend(&error->message, text.text, text.length);
	return error;
}

struct error *error__quote(struct error *error, const char *format, ...)
{
	struct strbuf text = {};
	va_list args;

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	free(error->excerpt);
	error->excerpt = strbuf__detach(&text);
	return error;
}

const char *error__text(struct error *error)
{
	struct strbuf text = {};

	strbuf__add(&text, error->message);
	if (error->excerpt)
		strbuf__addf(&text, "\n%s", error->excerpt);
	if (error->hint)
		strbuf__addf(&text, HINT_START "%s", error->hint);
	free(error->text);
	error->text = strbuf__detach(&text);
	return error->text;
}

void error__free(struct error *error)
{
	if (!error)
		return;
	free(error->message);
	free(error->excerpt);
	free(error->hint);
	free(error->text);
	free(error);
}

bool error__ignore(struct error *error)
{
	if (!error)
		return false;
	pr_debug("%-s\n", error__text(error));
	error__free(error);
	return true;
}

void error__include(struct error *error, struct error *other)
{
	const char *joint = *error->message ? "\n" : "";

	if (error->hint) {
		error__append(error, "%-s%-s", joint, error__text(other));
		return;
	}
	error__append(error, "%-s%-s", joint, other->message);
	if (other->excerpt)
		error__quote(error, "%-s", other->excerpt);
	if (other->hint)
		error__hint(error, "%-s", other->hint);
}

char *error__headline(const struct error *error, struct arena *arena)
{
	return arena__strndup(arena, error->message, strcspn(error->message, "\n"));
}

struct error *error__combine(struct error *first, struct error *second)
{
	if (!first || !second)
		return first ?: second;
	error__include(first, second);
	error__free(second);
	return first;
}
