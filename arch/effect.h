/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_EFFECT_H
#define PERF_ARCH_EFFECT_H

#include "arch/arch.h"
#include "arch/decoder.h"

/*
 * What an instruction does to registers and memory, on x86-64, arm64 and ppc64le. Integer registers
 * have their DWARF numbers. Floating-point ones follow, and only their first 8 bytes count.
 */
#define FIRST_FLOAT_REGISTER 32
#define REGISTER_COUNT 64
#define IN_MEMORY 64   /* as an end of a copy: at the instruction's access */
#define NO_REGISTER 65 /* as a base: the offset is an image address */

/* Afterwards @to has the @size low bytes that @from had. */
struct copy {
	u8 from, to, size;
};

struct memory_access {
	unsigned int size; /* 0 if there is none, or it only computes the address */
	u8 base;
	s64 offset;
	bool is_store;
	bool is_vague; /* something more goes into the address */
};

struct effect {
	u64 changed; /* all that it may set; for a call, all that the callee may */
	u64 needed;  /* some of the integer registers that it reads, and none that it does not */
	struct memory_access access;
	struct copy copies[2]; /* in memory, the second lies behind the first */
	bool takes_address;    /* of the access, which is a register plus a constant or more */
	bool is_choice;	       /* a conditional move: what it reads may go unused */
	u8 shifted_out;	       /* on x86-64, the low bits that a shift discards */
	u8 width;     /* the bytes of integer registers that it works on; 0 if that is not known */
	u64 operands; /* on x86-64, the integer registers that it names outside an address */
};

/* An instruction that is not known changes every register. */
#define ALL_REGISTERS (~0ULL)

#define REGISTERS(first, last) ((~0ULL << (first)) & (~0ULL >> (63 - (last))))
#define FLOATS(first, last) (REGISTERS(first, last) << FIRST_FLOAT_REGISTER)

struct effect_model {
	unsigned int integer_count;
	unsigned int first_float, float_count; /* by DWARF number */
	u64 kept_by_calls;

	/* Fills in a zeroed @effect for an instruction that is no call. False if it is unknown. */
	bool (*describe)(struct machine_code instruction, struct effect *effect);

	/* Only where @describe may miss a rare store: true unless it is known to make none. */
	bool (*may_store)(struct machine_code instruction, const struct effect *effect);
};

extern const struct effect_model x86_64_effects, arm64_effects, ppc64le_effects;

/* Whether it stores to its base plus its offset. */
static inline bool effect__stores_plainly(const struct effect *effect)
{
	return effect->access.size && effect->access.is_store && !effect->access.is_vague;
}

static inline u64 register_bit(unsigned int number)
{
	return number < REGISTER_COUNT ? 1ULL << number : 0;
}

/* The number here of a DWARF register, or NO_REGISTER. */
unsigned int register_from_dwarf(const struct arch *arch, u64 dwarf_number);

#endif
