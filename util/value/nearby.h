/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_NEARBY_H
#define PERF_VALUE_NEARBY_H

#include "util/value/reader.h"

/* Appends, as FUNCTION:LINE, the nearest lines at all of whose places @argument can be read. */
void find_lines_with_value(struct reader *reader, const struct probe_argument *argument,
			   struct strings *lines);

#endif
