// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/spec-file.h"

#include <errno.h>

#include "util/base/pasted.h"
#include "util/base/string.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

/* A byte order mark goes with the other invisible characters. */
static const char *strip_line(struct arena *arena, const char *text)
{
	char *line = with_plain_blanks(arena, text), *end;

	line += strspn(line, " \t");
	end = line;
	while (*end && (*end != '#' || (end > line && !is_blank(end[-1]))))
		end += *end == '\\' && is_blank(end[1]) && end[2] ? 3 : 1;
	while (end > line && is_blank(end[-1]))
		end--;
	*end = '\0';
	return line;
}

struct error *spec_file__split(struct arena *arena, const char *name, char *text, size_t size,
			       struct spec_lines *lines)
{
	if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
		return error__new(EILSEQ, "%s is in UTF-16. Save it as UTF-8.", name);
	if (strlen(text) != size)
		return error__new(EILSEQ, "%s is not text. --from reads specs, one a line.", name);
	if (text[strspn(text, BYTE_ORDER_MARK " \t\r\n")] == '{')
		return error__new(EINVAL, "%s is JSON, not specs. For a plan, use --apply.", name);
	for (size_t number = 1; *text; number++) {
		char *end = text + strcspn(text, "\r\n");
		size_t ending = starts_with(end, "\r\n") ? 2 : *end != '\0';
		struct spec_line line = { .number = number };

		*end = '\0';
		line.text = strip_line(arena, text);
		if (*line.text)
			vec__push(arena, lines, line);
		text = end + ending;
	}
	return lines->count ? NULL :
			      error__new(ENODATA, "%s has no specs. Write one a line.", name);
}
