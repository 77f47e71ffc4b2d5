/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_STRING_H
#define PERF_BASE_STRING_H

#include <string.h>

#include "util/base/compiler.h"

static inline bool streq(const char *a, const char *b)
{
	return !strcmp(a, b);
}

/* Like streq(), with NULL equal only to NULL. */
bool streq_or_null(const char *a, const char *b);

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* What follows @prefix in @text, or NULL if @text does not start with it. */
const char *skip_prefix(const char *text, const char *prefix);

/* Letters, digits and '_', whatever the locale. */
bool is_identifier_char(char c);
bool is_identifier(const char *text);

/* All of @text as a number, with C's prefixes if @base is 0. No sign, space or overflow. */
bool parse_u64(const char *text, int base, u64 *value);

/* The bytes in the UTF-8 character at @text; 0 if it is invalid or a control character. */
size_t printable_length(const char *text);

const char *path_basename(const char *path);

/* By components: "/src/fs/open.c" matches "fs/open.c". An absolute @tail may be the longer. */
bool path_tail_matches(const char *path, const char *tail);

/* For qsort() on an array of strings. */
int compare_strings(const void *a, const void *b);

#endif
