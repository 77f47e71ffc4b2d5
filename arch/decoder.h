/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_DECODER_H
#define PERF_ARCH_DECODER_H

#include "util/base/arena.h"
#include "util/base/bytes.h"
#include "util/base/error.h"

/* As much of machine code as placing probes needs: where instructions start and where they go. */

struct machine_code {
	const u8 *bytes;
	size_t length; /* of one instruction, or of all that can be read: each hook says which */
	u64 address;
};

enum instruction_kind {
	INSTRUCTION_OTHER,
	INSTRUCTION_NOP,
	INSTRUCTION_CALL,
	INSTRUCTION_JUMP,
	INSTRUCTION_RETURN,
	INSTRUCTION_TRAP,
	INSTRUCTION_UNKNOWN, /* not decoded, and neither is the rest of the range */
};

struct decoded {
	unsigned int length; /* 0 if it is not known */
	enum instruction_kind kind;
	bool is_conditional;
	bool is_indirect;
	bool moves_vector; /* loads or stores a whole vector register */
	bool has_destination;
	s64 distance; /* from its own start to the destination */
};

struct decoder {
	/* Only where a library does the work. It closes with @arena. */
	struct error *(*open)(struct arena *arena, bool is_thumb, void **library);

	/* Fills in a zeroed @instruction from the start of @code. */
	void (*decode)(void *library, struct machine_code code, struct decoded *instruction);

	/* Optional, and needs no library: false only if no direct jump in @code leads there. */
	bool (*may_jump_to)(struct machine_code code, u64 destination);

	/* Optional: whether the loader has yet to fill in a branch. Else it leads to itself. */
	bool (*awaits_relocation)(const struct decoded *branch);

	bool counts_from_end; /* a branch holds the distance from its end, not from its start */
	bool has_one_length;  /* so every aligned address starts an instruction */
	bool zero_ends_code;  /* a word of zeros ends a function's code, and data follows it */
};

extern const struct decoder x86_64_decoder, i386_decoder, arm64_decoder, ppc64le_decoder,
	riscv64_decoder, s390x_decoder, arm_decoder;

/* The first 4 bytes, little-endian; 0 if there are fewer. */
static inline u32 first_word(struct machine_code code)
{
	return code.length >= 4 ? load_number(code.bytes, 4, false) : 0;
}

/* For those who write a decoder. */

static inline u64 bits_at(u64 word, unsigned int lowest, unsigned int count)
{
	return word >> lowest & ((1ULL << count) - 1);
}

static inline void set_direct(struct decoded *instruction, bool is_call, s64 distance)
{
	instruction->kind = is_call ? INSTRUCTION_CALL : INSTRUCTION_JUMP;
	instruction->has_destination = true;
	instruction->distance = distance;
}

static inline void set_conditional(struct decoded *instruction, s64 distance)
{
	set_direct(instruction, false, distance);
	instruction->is_conditional = true;
}

static inline void set_indirect(struct decoded *instruction, bool is_call, bool is_return)
{
	instruction->is_indirect = is_call || !is_return;
	if (is_call)
		instruction->kind = INSTRUCTION_CALL;
	else
		instruction->kind = is_return ? INSTRUCTION_RETURN : INSTRUCTION_JUMP;
}

#endif
