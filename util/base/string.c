// SPDX-License-Identifier: GPL-2.0
#include "util/base/string.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

bool streq_or_null(const char *a, const char *b)
{
	return a && b ? streq(a, b) : a == b;
}

const char *skip_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

bool starts_with(const char *text, const char *prefix)
{
	return skip_prefix(text, prefix) != NULL;
}

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && streq(text + length - suffix_length, suffix);
}

bool is_identifier_char(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_';
}

bool is_identifier(const char *text)
{
	if (!*text || isdigit((u8)*text))
		return false;
	while (is_identifier_char(*text))
		text++;
	return !*text;
}

bool parse_u64(const char *text, int base, u64 *value)
{
	char *end;

	if (!isxdigit((u8)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, base);
	return !errno && !*end;
}

size_t printable_length(const char *text)
{
	/* Below these a sequence is overlong or, for two bytes, a C1 control. */
	static const u32 lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	const u8 *bytes = (const u8 *)text;
	size_t length;
	u32 code;

	if (bytes[0] < 0x80)
		return bytes[0] >= ' ' && bytes[0] != 0x7f;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
	code = bytes[0] & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return length;
}

const char *path_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

bool path_tail_matches(const char *path, const char *tail)
{
	size_t path_left, tail_left;

	while (starts_with(path, "./"))
		path += 2;
	while (starts_with(tail, "./"))
		tail += 2;
	path_left = strlen(path);
	tail_left = strlen(tail);
	if (!path_left || !tail_left)
		return false;
	while (path_left && tail_left) {
		if (path[--path_left] != tail[--tail_left])
			return false;
	}
	if (path_left)
		return path[path_left - 1] == '/';
	/* A relative path in DWARF also answers to the absolute one that the user has. */
	return !tail_left || (tail[0] == '/' && tail[tail_left - 1] == '/');
}

int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}
