/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_DOUBT_H
#define PERF_ARGUMENT_DOUBT_H

#include "util/argument/reader.h"

/* Cases in which the debug info of optimized code is false. Each gives the reason, or NULL. */

/* The store of an earlier statement to the @size bytes that @term reads first is yet to come. */
const char *doubt_memory(struct reader *reader, const struct term *term, u64 size);

/* The compiler goes on giving the first value of a parameter that has changed. */
const char *doubt_parameter(struct reader *reader, struct variable *variable);

#endif
