/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_NUMBER_H
#define PERF_OPERAND_NUMBER_H

#include "util/operand/operand.h"

/* The kernel's types: "s32", "b3@2/32", "x8[16]". The source's type is in field->facts. */

#define MAX_ARRAY_LENGTH 64

static inline bool is_word_size(u64 size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

/* Sets the type and the size of @field. *@expr may become a narrower load of the same bytes. */
enum absence choose_number_type(const struct operand_request *request, const struct expr **expr,
				bool is_bitfield, struct field *field);

/* The same for an array of facts.length numbers, or for as many as the kernel takes. */
void choose_array_type(const struct operand_request *request, struct field *field);

#endif
