/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_TERMINAL_H
#define PERF_UI_TERMINAL_H

#include <stdio.h>

#include "util/base/compiler.h"

/*
 * If standard output is a terminal, sends it through $PERF_PAGER, $PAGER or less from here on, and
 * standard error with it. The process waits for the pager before it ends.
 */
void start_pager(void);

/* For "perf --no-pager". */
void disable_pager(void);

/* Whether the terminal has colours and the user has not declined them with NO_COLOR. */
bool color_is_wanted(void);

/* That, and @stream leads to the terminal, directly or through the pager. */
bool use_color(FILE *stream);

/* Directly, or through the pager. */
bool reaches_terminal(FILE *stream);

#endif
