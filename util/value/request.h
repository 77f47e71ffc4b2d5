/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_REQUEST_H
#define PERF_VALUE_REQUEST_H

#include "util/value/reader.h"

/* What util/operand/ needs to know of the reader's place. @argument may be NULL. */
struct operand_request reader__request(struct reader *reader, const struct probe_argument *argument,
				       struct reading *reading);

#endif
