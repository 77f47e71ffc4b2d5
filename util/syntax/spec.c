// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/spec.h"

#include <errno.h>
#include <limits.h>

#include "util/base/string.h"
#include "util/syntax/function-name.h"

#define WHITE_SPACE " \t\r\n\v\f"

/* The length of @text before the first of @stops that no backslash escapes. */
static size_t span_until(const char *text, const char *stops)
{
	size_t length = 0;

	while (text[length] && !strchr(stops, text[length]))
		length += text[length] == '\\' && text[length + 1] ? 2 : 1;
	return length;
}

static char *unescape(struct arena *arena, const char *text, size_t length)
{
	char *plain = arena__alloc(arena, length + 1, 1), *end = plain;

	for (size_t i = 0; i < length; i++) {
		i += text[i] == '\\' && i + 1 < length;
		*end++ = text[i];
	}
	return plain;
}

static struct error *check_name(const char *name)
{
	if (is_identifier(name))
		return NULL;
	return semantic_error("%s is bad for event name -it must follow C symbol-naming rule.",
			      name);
}

/* Takes "[GROUP:]EVENT=" off the front of *@text, if it is there. */
static struct error *parse_event_name(struct arena *arena, const char **text,
				      struct probe_spec *spec)
{
	size_t length = span_until(*text, WHITE_SPACE ";=@+%");
	char *name, *colon;

	if ((*text)[length] != '=' || function_name_length(*text) > length)
		return NULL;
	name = unescape(arena, *text, length);
	*text += length + 1;
	colon = strchr(name, ':');
	if (colon) {
		*colon = '\0';
		spec->group = name;
		TRY(check_name(name));
	}
	spec->event = colon ? colon + 1 : name;
	return check_name(spec->event);
}

/* The first part of a point is a file if it has a dot and a line or a pattern follows. */
static struct error *parse_subject(struct arena *arena, const char *text, size_t length,
				   struct probe_point *point)
{
	const char *raw = arena__strndup(arena, text, length),
		   *plain = unescape(arena, text, length);
	bool has_line = text[length] == ':' || text[length] == ';';

	if (has_line && strchr(plain, '.') && text[span_until(text, "@;")] != '@') {
		point->file = plain;
	} else if (starts_with(raw, "0x")) {
		point->is_address = true;
		if (!parse_u64(raw, 16, &point->address))
			return semantic_error("Invalid absolute address.");
	} else if (length) {
		point->function = function_name__pattern(arena, text, length);
	}
	return NULL;
}

static struct error *parse_modifier(char mark, const char *text, struct probe_point *point)
{
	u64 line;

	switch (mark) {
	case ':':
		if (!parse_u64(text, 10, &line) || line > INT_MAX)
			return semantic_error("There is non-digit char in line number.");
		point->line = (int)line;
		return NULL;
	case '+':
		if (!parse_u64(text, 0, &point->offset))
			return semantic_error("There is non-digit character in offset.");
		return NULL;
	case '@':
		if (point->file)
			return semantic_error("SRC@SRC is not allowed.");
		point->file = text;
		return *text ? NULL : semantic_error("There is no file name after '@'.");
	default:
		point->is_return = true;
		return streq(text, "return") ? NULL :
					       semantic_error("%%%s is not supported.", text);
	}
}

static struct error *check_point(const struct probe_point *point)
{
	bool has_subject = point->function.text || point->is_address;

	if (point->lazy_pattern && point->line)
		return semantic_error("Lazy pattern can't be used with line number.");
	if (point->lazy_pattern && point->offset)
		return semantic_error("Lazy pattern can't be used with offset.");
	if (point->line && point->offset)
		return semantic_error("Offset can't be used with line number.");
	if (!point->line && !point->lazy_pattern && point->file && !has_subject)
		return semantic_error("File always requires line number or lazy pattern.");
	if (point->offset && !point->function.text)
		return semantic_error("Offset requires an entry function.");
	if ((point->offset || point->line || point->lazy_pattern) && point->is_return)
		return semantic_error("Offset/Line/Lazy pattern can't be used with return probe.");
	if (point->is_address && (point->file || point->line || point->lazy_pattern))
		return semantic_error(
			"An address can't be used with a file, line or lazy pattern.");
	if (!has_subject && !point->file)
		return semantic_error("There is no function, file or address to probe.");
	return NULL;
}

static struct error *parse_point(struct arena *arena, const char *text, struct probe_point *point)
{
	static const char marks[] = ";:+@%";
	size_t length = function_name_length(text);

	if (text[length] == '=')
		length += span_until(text + length, marks);
	TRY(parse_subject(arena, text, length, point));
	for (text += length; *text && *text != ';'; text += length) {
		char mark = *text++;

		length = span_until(text, marks);
		TRY(parse_modifier(mark, unescape(arena, text, length), point));
	}
	if (*text)
		point->lazy_pattern = text + 1;
	return check_point(point);
}

static const char *next_word(struct arena *arena, const char **text)
{
	const char *start = *text + strspn(*text, WHITE_SPACE);
	size_t length = span_until(start, WHITE_SPACE);

	*text = start + length;
	return length ? arena__strndup(arena, start, length) : NULL;
}

struct error *probe_spec__parse(struct arena *arena, const char *text, struct probe_spec *spec)
{
	const char *word;
	size_t length;

	*spec = (struct probe_spec){ .text = arena__strdup(arena, text) };
	text += strspn(text, WHITE_SPACE);
	TRY(parse_event_name(arena, &text, spec));
	length = function_name_length(text);
	length += span_until(text + length, WHITE_SPACE);
	TRY(parse_point(arena, arena__strndup(arena, text, length), &spec->point));
	text += length;
	while ((word = next_word(arena, &text))) {
		struct probe_argument argument;

		TRY(probe_argument__parse(arena, word, &argument));
		if (argument.variable && spec->point.is_return)
			return semantic_error("You can't specify local variable for kretprobe.");
		vec__push(arena, &spec->arguments, argument);
	}
	return NULL;
}

void probe_point__format(const struct probe_point *point, struct strbuf *text)
{
	if (point->is_address)
		strbuf__addf(text, "0x%llx", point->address);
	else
		strbuf__add(text, point->function.text ?: "");
	if (point->offset)
		strbuf__addf(text, "+%llu", point->offset);
	else if (point->line && point->function.text)
		strbuf__addf(text, ":%d", point->line);
	else if (point->is_return)
		strbuf__add(text, "%return");
	if (point->file)
		strbuf__addf(text, "@%s", point->file);
	if (point->line && !point->function.text)
		strbuf__addf(text, ":%d", point->line);
}
