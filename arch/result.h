/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_RESULT_H
#define PERF_ARCH_RESULT_H

#include "arch/arch.h"

/*
 * Where a function leaves its result, from each processor's ELF ABI and from Go's
 * cmd/compile/abi-internal.md. Registers have their DWARF numbers.
 */
struct result_convention {
	unsigned char registers[2]; /* of C's, for up to 16 bytes */
	unsigned char address;	    /* brings the address for a larger one */
	bool returns_address;	    /* in registers[0] */

	/* How floating-point members get into registers of their own. */
	enum {
		FLOATS_BY_WORD,	 /* each 8 bytes that hold nothing else */
		FLOATS_IF_ALIKE, /* all or none: if they are of one type and at most @float_limit */
		FLOATS_UNKNOWN,
	} floats;
	unsigned int float_limit;

	unsigned char go_registers[16];
	unsigned int go_register_count, go_float_count;
};

#define GO_REGISTERS(...) \
	.go_registers = { __VA_ARGS__ }, .go_register_count = sizeof((char[]){ __VA_ARGS__ })

#endif
