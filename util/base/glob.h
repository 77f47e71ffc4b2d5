/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_GLOB_H
#define PERF_BASE_GLOB_H

#include "util/base/compiler.h"

/* Patterns have '*', '?', [a-z], [!a-z], and '\' to take the next character as it is. */
bool is_glob(const char *pattern);
bool glob_matches(const char *pattern, const char *text);

/* The same for the first @length bytes of @text. */
bool glob_matches_n(const char *pattern, const char *text, size_t length);

/* The rest of the pattern if its first element, which is no '*', matches @c; else NULL. */
const char *glob_step(const char *pattern, char c);

#endif
