/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_SYNTAX_H
#define PERF_ARCH_SYNTAX_H

#include "arch/arch.h"

/* How the assembler spells operands, which is how an SDT note holds them. All is optional. */

#define MAX_REGISTER_NAME 8

struct operand_syntax {
	const char *constant_prefix; /* without one, "#" may stand before a constant */
	const char *zero_registers[2];
	const char
		*number_prefixes;  /* the letters that may stand before a register's DWARF number */
	const char *relative_base; /* in "SYMBOL(BASE)" */
	bool has_bare_symbols;	   /* what has no "%" is one */

	/* "9" is a register, of any kind, but as a base "0" is the number. "A,B" is their sum. */
	bool has_bare_numbers;

	/* The kernel's name for a register with several. @buffer has MAX_REGISTER_NAME bytes. */
	const char *(*kernel_name)(const char *name, char *buffer);
};

extern const struct operand_syntax x86_64_syntax, i386_syntax;

#endif
