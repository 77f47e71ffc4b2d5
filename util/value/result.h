/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RESULT_H
#define PERF_VALUE_RESULT_H

#include "util/value/reader.h"

/* Whether $retval, with @cast or NULL, takes its type from the function. */
bool is_typed_result(struct reader *reader, const char *cast);

/* The reader must have a frame. If there is no result, @reading says so as well as the error. */
struct error *find_result(struct reader *reader, struct reading *reading, struct value *value);

/* False unless the place is a return of a Go function with a result called @name. */
bool open_named_result(struct reader *reader, const char *name, struct value *value);

DEFINE_VEC(value_list, struct value);

/* Appends all of them, at a return of a Go function. */
void open_go_results(struct reader *reader, struct value_list *results);

#endif
