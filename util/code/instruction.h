/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_INSTRUCTION_H
#define PERF_CODE_INSTRUCTION_H

#include "arch/decoder.h"
#include "util/target/target.h"

/* A struct decoded, at its place in a target. */
struct instruction {
	struct site site;
	const u8 *bytes;
	unsigned int length;
	enum instruction_kind kind;
	bool is_conditional;
	bool is_indirect;
	bool moves_vector;

	/* False if it is indirect, or in a module is left for the loader to fill in. */
	bool has_destination;
	struct image_addr destination;
};

DEFINE_VEC(instructions, struct instruction);

static inline bool instruction__jumps_indirectly(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_JUMP && instruction->is_indirect;
}

static inline bool instruction__falls_through(const struct instruction *instruction)
{
	return instruction->is_conditional || instruction->kind <= INSTRUCTION_CALL;
}

static inline bool instruction__may_be_padding(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_NOP || instruction->kind == INSTRUCTION_TRAP;
}

static inline struct machine_code instruction__code(const struct instruction *instruction)
{
	return (struct machine_code){ instruction->bytes, instruction->length,
				      site__address(instruction->site).value };
}

/* From @site to the end of its section. It is empty if the target has no file with those bytes. */
struct machine_code code_at(const struct target *target, struct site site);

/*
 * Appends the instructions that start in the @size bytes at @start, which must be a boundary.
 * ENODATA if the target has no file with those bytes, ELIBACC if a library is needed and missing.
 */
struct error *decode_instructions(struct arena *arena, struct target *target, struct site start,
				  u64 size, struct instructions *instructions);

/* The same from a copy of the @code at @start. */
struct error *decode_code(struct arena *arena, struct target *target, struct site start,
			  struct machine_code code, u64 size, struct instructions *instructions);

/* The symbol that holds the destination of a direct call or jump; else NULL. */
const struct symbol *destination_symbol(struct target *target, const struct instruction *branch);

/* False only if no direct jump in those bytes can lead to @destination. Loads no library. */
bool may_jump_to(struct target *target, struct site start, u64 size, struct site destination);

#endif
