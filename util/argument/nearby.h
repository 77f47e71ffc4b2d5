/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_NEARBY_H
#define PERF_ARGUMENT_NEARBY_H

#include "util/argument/reader.h"

/* Appends, as FUNCTION:LINE, the nearest lines at all of whose places @argument can be read. */
void find_lines_with_value(struct reader *reader, const struct probe_argument *argument,
			   struct strings *lines);

#endif
