/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_RESULT_H
#define PERF_ARGUMENT_RESULT_H

#include "util/argument/reader.h"

/* Whether @argument is $retval, or a part of it, and takes its type from the function. */
bool is_typed_result(struct reader *reader, const struct probe_argument *argument);

struct error *find_result(struct reader *reader, struct reading *reading, struct value *value);

#endif
