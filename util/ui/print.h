/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_PRINT_H
#define PERF_UI_PRINT_H

#include <stdio.h>

#include "util/base/context.h"
#include "util/base/error.h"

/* Exit statuses besides 0 and 1. */
#define EXIT_USAGE 129

/* Prints one line, with control characters escaped: names come from files that anyone can write. */
__printf(2, 3) void print_line(FILE *stream, const char *format, ...);

/* By their ANSI codes. */
enum color {
	COLOR_NONE = 0,
	COLOR_BOLD = 1,
	COLOR_RED = 31,
	COLOR_YELLOW = 33,
	COLOR_BLUE = 34,
};

/* The same, in colour where that is wanted. */
__printf(3, 4) void print_colored(FILE *stream, enum color color, const char *format, ...);

/* A line to stdout that keeps the tabs of @format, and those of text given as "%-s". */
__printf(2, 3) void print_tabbed(enum color color, const char *format, ...);

/* To stderr, unless -q was given. The text may have several lines and needs no final newline. */
__printf(1, 2) void print_message(const char *format, ...);

/* To stderr, even with -q. Off a terminal the hint shares the message's line. Frees the error. */
void print_error(struct error *error);

/* Prints the warnings that have come up since the last call. */
void print_notes(struct context *context);

/* Flushes standard output. Returns @status, or 1 if output was lost for all but a closed pipe. */
int finish_output(int status);

/* Each as a line of standard output. */
void print_each_line(const struct strings *lines);

#endif
