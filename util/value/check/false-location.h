/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_FALSE_LOCATION_H
#define PERF_VALUE_CHECK_FALSE_LOCATION_H

#include "util/value/reader.h"

/* Cases in which the debug info of optimized code is false. Each gives the reason, or NULL. */

/* The store of an earlier statement to the @size bytes that @term reads first is yet to come. */
const char *doubt_memory(struct reader *reader, const struct term *term, u64 size);

/* An earlier statement has yet to set it, or it is a parameter that gcc does not follow. */
const char *doubt_variable(struct reader *reader, struct variable *variable);

#endif
