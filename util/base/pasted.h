/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_PASTED_H
#define PERF_BASE_PASTED_H

#include "util/base/arena.h"

/* Characters that web pages and word processors put in place of the ones that were typed. */

/* The bytes in the space or invisible character at @text, if it is not ASCII; else 0. */
size_t pasted_blank_length(const char *text);

/*
 * @text with such spaces made plain, and without invisible characters. What is in ASCII quotes or
 * follows a backslash stays.
 */
char *with_plain_blanks(struct arena *arena, const char *text);

/* A sentence that names the first pasted character in @text; NULL if there is none. */
const char *describe_pasted(struct arena *arena, const char *text);

#endif
