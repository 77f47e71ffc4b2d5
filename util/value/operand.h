/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_OPERAND_H
#define PERF_VALUE_OPERAND_H

#include "util/value/reader.h"

/*
 * Sets the operand of @field, and its origin in words, to @term without its choice of bits.
 * Returns NULL or the reason why the kernel cannot be told.
 */
const char *spell_operand(struct reader *reader, struct term term, bool in_user_memory,
			  struct field *field, struct reading *reading);

/* The reason why @operand, in the kernel's syntax, would be wrong where the probe has moved to. */
const char *check_raw_operand(const struct probe_place *place, const char *operand);

/* NULL, or why the running kernel would misread @fetch in a program with narrower pointers. */
const char *check_pointer_width(struct target *target, const char *fetch, const char *type);

#endif
