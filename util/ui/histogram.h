/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_HISTOGRAM_H
#define PERF_UI_HISTOGRAM_H

#include "util/base/json.h"
#include "util/trace/distribution.h"

/* Distributions, of nanoseconds if @is_time, as text and as JSON. */

void format_measure(u64 number, bool is_signed, bool is_time, struct strbuf *text);
void measure_to_json(u64 number, bool is_signed, struct json object, const char *key);

/* One line for each bar. */
void format_histogram(const struct distribution *distribution, bool is_time, struct strbuf *text);

/* Sets @key to an object, or to null if it is empty. The keys of times end in "_ns". */
void distribution_to_json(const struct distribution *distribution, bool is_time, struct json parent,
			  const char *key);

#endif
