/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_USAGE_H
#define PERF_UI_USAGE_H

#include "util/base/options.h"

/* Shows our own page of @command, such as "probe", or that of "perf" itself. */
struct error *show_manual(const char *command);

/* Prints @error, if any, and the usage, and returns EXIT_USAGE. --help exits with the manual. */
int print_usage(const struct option_parser *parser, struct error *error);

#endif
