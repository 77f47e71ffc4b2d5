/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_LOG_H
#define PERF_BASE_LOG_H

#include "util/base/compiler.h"

/* Below zero with -q, above with -v. */
extern int log_level;

/* To stderr, with -v. The only printing that library code does. */
__printf(1, 2) void pr_debug(const char *format, ...);

#endif
