/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_SHELL_H
#define PERF_BASE_SHELL_H

#include "util/base/strbuf.h"
#include "util/base/vec.h"

/*
 * Splits a line that is still being typed, so a quote may be open and the last word empty; both
 * are errors to wordexp(). Quotes are removed and "~/" is expanded, but nothing else.
 */
void shell__split(struct arena *arena, const char *line, struct strings *words);

/* Appends @word so that a shell reads it back as it is, and a terminal shows it as text. */
void shell__quote(struct strbuf *text, const char *word);

#endif
