// SPDX-License-Identifier: GPL-2.0
/* Not fnmatch(), which needs a terminated string, follows the locale and is slower. */
#include "util/base/glob.h"

#include <string.h>

/* The ']' that closes the class at @open, or NULL: then the '[' is an ordinary character. */
static const char *class_end(const char *open)
{
	const char *first = open + 1 + (open[1] == '!');

	return *first ? strchr(first + 1, ']') : NULL;
}

bool is_glob(const char *pattern)
{
	for (; *pattern; pattern++) {
		if (*pattern == '\\' && pattern[1])
			pattern++;
		else if (*pattern == '*' || *pattern == '?' ||
			 (*pattern == '[' && class_end(pattern)))
			return true;
	}
	return false;
}

static bool class_contains(const char *member, const char *end, u8 c)
{
	bool negated = *member == '!', found = false;

	for (member += negated; member < end; member++) {
		u8 low = *member, high = low;

		if (member + 2 < end && member[1] == '-') {
			member += 2;
			high = *member;
		}
		found |= low <= c && c <= high;
	}
	return found != negated;
}

const char *glob_step(const char *pattern, char c)
{
	const char *end = *pattern == '[' ? class_end(pattern) : NULL;

	if (end)
		return class_contains(pattern + 1, end, c) ? end + 1 : NULL;
	if (*pattern == '?')
		return pattern + 1;
	if (*pattern == '\\' && pattern[1])
		pattern++;
	return *pattern && *pattern == c ? pattern + 1 : NULL;
}

bool glob_matches_n(const char *pattern, const char *text, size_t length)
{
	const char *after_star = NULL;
	size_t position = 0, star_position = 0;

	while (position < length) {
		if (*pattern == '*') {
			after_star = ++pattern;
			if (!*pattern)
				return true;
			star_position = position;
			continue;
		}
		pattern = glob_step(pattern, text[position++]);
		if (pattern)
			continue;
		if (!after_star)
			return false;
		pattern = after_star;
		position = ++star_position;
	}
	while (*pattern == '*')
		pattern++;
	return !*pattern;
}

bool glob_matches(const char *pattern, const char *text)
{
	return glob_matches_n(pattern, text, strlen(text));
}
