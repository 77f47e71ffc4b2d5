/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_WORD_H
#define PERF_SYNTAX_WORD_H

#include "util/base/string.h"

/* Where the words of a spec end. */

#define WHITE_SPACE " \t\r\n\v\f"

/* How many letters, digits and underscores @text starts with. */
static inline size_t word_length(const char *text)
{
	size_t length = 0;

	while (is_identifier_char(text[length]))
		length++;
	return length;
}

/* The length of @text before the first of @stops that no backslash escapes. */
static inline size_t span_until(const char *text, const char *stops)
{
	size_t length = 0;

	while (text[length] && !strchr(stops, text[length]))
		length += text[length] == '\\' && text[length + 1] ? 2 : 1;
	return length;
}

#endif
