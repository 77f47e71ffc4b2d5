/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SDT_OPERAND_H
#define PERF_PLACE_SDT_OPERAND_H

#include "arch/arch.h"
#include "util/base/vec.h"

enum operand_kind {
	OPERAND_UNREADABLE,
	OPERAND_CONSTANT, /* @number */
	OPERAND_REGISTER,
	OPERAND_MEMORY, /* at the register plus @number */
	OPERAND_STATIC, /* at @symbol plus @number */
};

/* One argument of a marker: [-]SIZE[f]@OPERAND, the operand as the compiler wrote it. */
struct sdt_operand {
	const char *text; /* without the size */
	unsigned int size;
	bool is_signed;
	bool is_float;

	enum operand_kind kind;
	unsigned int register_number; /* DWARF's; the kernel can read it */
	const char *symbol;
	s64 number;
	const char *obstacle; /* if it is unreadable; completes "it ..." */
};

DEFINE_VEC(sdt_operands, struct sdt_operand);

/* Appends one for each argument in @text, whatever that holds. */
void sdt_operands__parse(struct arena *arena, const struct arch *arch, const char *text,
			 struct sdt_operands *operands);

#endif
