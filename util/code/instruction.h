/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_INSTRUCTION_H
#define PERF_CODE_INSTRUCTION_H

#include "util/target/target.h"

/* As much of machine code as placing probes needs: where instructions start and where they go. */

enum instruction_kind {
	INSTRUCTION_OTHER,
	INSTRUCTION_NOP,
	INSTRUCTION_CALL,
	INSTRUCTION_JUMP,
	INSTRUCTION_RETURN,
	INSTRUCTION_TRAP,
	INSTRUCTION_UNKNOWN, /* not decoded, and neither is the rest of the range */
};

struct instruction {
	struct site site;
	const u8 *bytes;
	unsigned int length;
	enum instruction_kind kind;
	bool is_conditional;
	bool is_indirect;
	bool moves_vector; /* loads or stores a whole vector register */

	/* False if it is indirect, or in a module is left for the loader to fill in. */
	bool has_destination;
	struct image_addr destination;
};

DEFINE_VEC(instructions, struct instruction);

static inline bool instruction__jumps_indirectly(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_JUMP && instruction->is_indirect;
}

/* The arm64 or ppc64le instruction at @site; 0 if it cannot be read. */
u32 instruction_word(const struct target *target, struct site site);

/*
 * Appends the instructions that start in the @size bytes at @start, which must be a boundary.
 * ENODATA if the target has no file with those bytes, ELIBACC if Capstone is needed and missing.
 */
struct error *decode_instructions(struct arena *arena, struct target *target, struct site start,
				  u64 size, struct instructions *instructions);

/* Only saves time: gets the decoder ready on another thread, which ends before @arena does. */
void expect_decoding(struct arena *arena, const struct target *target);

/* False only if no direct jump in those bytes can lead to @destination. Loads no library. */
bool may_jump_to(struct target *target, struct site start, u64 size, struct site destination);

#endif
