// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/line-range.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "util/base/pasted.h"
#include "util/base/strbuf.h"
#include "util/syntax/function-name.h"

/* The last colon that is not in a name, quoted, escaped or half of a "::"; else the end. */
static const char *find_numbers(const char *text)
{
	const char *colon = NULL;

	text += quoted_length(text) ?: function_name_length(text);
	for (; *text; text++) {
		if ((*text == '\\' && text[1]) || (*text == ':' && text[1] == ':'))
			text++;
		else if (*text == '@')
			text += quoted_length(text + 1);
		else if (*text == ':')
			colon = text;
	}
	return colon ?: text;
}

static struct error *parse_number(const char **text, const char *what, int *number)
{
	bool has_digit = **text >= '0' && **text <= '9';
	char *end;
	u64 value = strtoull(*text, &end, 10);

	if (!has_digit || value > INT_MAX / 2)
		return semantic_error("'%s' is not a valid number.", what);
	*number = (int)value;
	*text = end;
	return NULL;
}

static struct error *parse_numbers(const char *text, struct line_range *range)
{
	TRY(parse_number(&text, "start line", &range->first));
	if (*text == '+' || *text == '-') {
		bool is_count = *text++ == '+';

		TRY(parse_number(&text, "end line", &range->last));
		range->last += is_count ? range->first - 1 : 0;
	}
	if (range->first > range->last)
		return semantic_error("Start line must be smaller than end line.");
	return *text ? semantic_error("Tailing with invalid str '%s'.", text) : NULL;
}

/* A range has no offset, so as in perf the + of "c++/list.h" needs no backslash. */
static const char *escape_pluses_of_file(struct arena *arena, const char *subject)
{
	STRBUF(text);

	for (const char *c = subject; *c; c++) {
		if (*c == '+' && strchr(c, '.') && (c == subject || c[-1] != '\\'))
			strbuf__add_char(&text, '\\');
		strbuf__add_char(&text, *c);
	}
	return arena__strdup(arena, strbuf__str(&text));
}

/* What it names is what a probe on its first line would. */
static bool parse_subject(struct arena *arena, const char *subject, struct probe_spec *spec)
{
	return !error__ignore(
		       probe_spec__parse(arena, arena__printf(arena, "%s:1", subject), spec)) &&
	       !spec->event && !spec->arguments.count && spec->point.line == 1;
}

static const char *trimmed(struct arena *arena, const char *text)
{
	size_t length = strlen(text += strspn(text, " "));

	while (length > 1 && text[length - 1] == ' ' && text[length - 2] != '\\')
		length--;
	return arena__strndup(arena, text, length);
}

struct error *line_range__parse(struct arena *arena, const char *typed, struct line_range *range)
{
	const char *text = trimmed(arena, with_plain_blanks(arena, typed));
	const char *numbers = find_numbers(text);
	const char *subject = arena__strndup(arena, text, numbers - text);
	struct probe_spec spec;
	struct error *error;

	*range = (struct line_range){ .last = INT_MAX };
	error = *numbers ? parse_numbers(numbers + 1, range) : NULL;
	if (error)
		return point_at_fault(error, text, numbers + 1, strlen(numbers + 1));
	if (!parse_subject(arena, subject, &spec) &&
	    !parse_subject(arena, escape_pluses_of_file(arena, subject), &spec))
		return point_at_fault(semantic_error("'%s' is not a valid function name.", subject),
				      text, text, strlen(subject));
	range->function = spec.point.function;
	range->file = spec.point.file;
	return NULL;
}
