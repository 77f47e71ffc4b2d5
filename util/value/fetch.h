/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_FETCH_H
#define PERF_VALUE_FETCH_H

#include "util/value/reader.h"

/* Turns @value into fields, of the type that @argument asks for or else of its own. */
struct error *fetch_value(struct reader *reader, struct value *value,
			  const struct probe_argument *argument, struct reading *reading);

/* The same for an argument in the kernel's own syntax. */
struct error *fetch_raw(struct reader *reader, const struct probe_argument *argument,
			struct reading *reading);

/* Whether it is an array of characters or points at one. */
bool is_string_type(struct type *type);

/* @argument so that "[1]" or ".member" can follow: "*p" is "p[0]", and "p@2" is "(p@2)". */
const char *stem_of(struct arena *arena, const struct probe_argument *argument);

/* "a" and "b" make "a.b" or "a->b". */
const char *member_expression(struct arena *arena, const char *stem, bool is_pointer,
			      const char *member);

#endif
