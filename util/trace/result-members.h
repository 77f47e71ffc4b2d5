/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_RESULT_MEMBERS_H
#define PERF_TRACE_RESULT_MEMBERS_H

#include "util/trace/hit-text.h"

/* A struct that a call returns is recorded as a field for each member. */

/* Appends " = {code=204, size=1}" if @values has such fields. */
void format_result_members(const struct values *values, struct strbuf *text);

/* Sets @key to an object of them, or to null. */
void result_members_to_json(const struct values *values, struct json object, const char *key);

#endif
