/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_DURATION_H
#define PERF_TRACE_DURATION_H

#include "util/base/error.h"
#include "util/base/strbuf.h"

/* "312ns", "4.1us", "12.0ms", "2.5s" */
void format_duration(u64 nanoseconds, struct strbuf *text);

/* Seconds, as in "2" or "0.5", or a number and one of ms, s, m and h. */
struct error *parse_duration(const char *text, u64 *nanoseconds);

#endif
