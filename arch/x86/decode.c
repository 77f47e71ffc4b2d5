// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/opcode.h"
#include "arch/x86/zydis.h"

static void classify(const struct x86_instruction *x86, struct decoded *instruction)
{
	ZydisInstructionCategory category = x86->whole.meta.category;
	ZydisMnemonic mnemonic = x86->whole.mnemonic;
	bool is_call = category == ZYDIS_CATEGORY_CALL;

	if (x86->whole.raw.imm[0].is_relative) {
		set_direct(instruction, is_call, x86->whole.length + x86->whole.raw.imm[0].value.s);
		instruction->is_conditional = !is_call && mnemonic != ZYDIS_MNEMONIC_JMP;
	} else if (is_call || mnemonic == ZYDIS_MNEMONIC_JMP || category == ZYDIS_CATEGORY_RET ||
		   category == ZYDIS_CATEGORY_SYSRET) {
		set_indirect(instruction, is_call, mnemonic != ZYDIS_MNEMONIC_JMP);
	} else if (mnemonic == ZYDIS_MNEMONIC_UD2 || mnemonic == ZYDIS_MNEMONIC_INT3) {
		instruction->kind = INSTRUCTION_TRAP;
	} else if (mnemonic == ZYDIS_MNEMONIC_NOP) {
		instruction->kind = INSTRUCTION_NOP;
	}
}

static void decode(struct machine_code code, bool is_64_bit, struct decoded *instruction)
{
	struct x86_instruction x86;

	if (!zydis__decode(code, is_64_bit, &x86))
		return;
	instruction->length = x86.whole.length;
	classify(&x86, instruction);
	for (unsigned int i = 0; i < x86.whole.operand_count_visible; i++)
		instruction->moves_vector |= x86.operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
					     x86.operands[i].size >= 128 &&
					     x86.operands[i].size <= 512;
}

/* Trying every byte as a jump is far quicker than decoding. */
static bool may_jump_to(struct machine_code code, u64 destination)
{
	for (size_t at = 1; at < code.length; at++) {
		if (is_short_jump(code.bytes[at - 1]) && short_destination(code, at) == destination)
			return true;
		if (follows_near_jump(code.bytes, at) && at + 4 <= code.length &&
		    near_destination(code, at) == destination)
			return true;
	}
	return false;
}

/* It leads to itself or just past itself. A short jump has no relocation. */
static bool awaits_relocation(const struct decoded *branch)
{
	return branch->length >= 5 && (u64)branch->distance <= branch->length;
}

static struct error *open_library(struct arena *arena __maybe_unused, bool is_thumb __maybe_unused,
				  void **library __maybe_unused)
{
	return zydis__load();
}

static void decode_64(void *library __maybe_unused, struct machine_code code,
		      struct decoded *instruction)
{
	decode(code, true, instruction);
}

const struct decoder x86_64_decoder = { open_library, decode_64, may_jump_to, awaits_relocation,
					.counts_from_end = true };

static void decode_32(void *library __maybe_unused, struct machine_code code,
		      struct decoded *instruction)
{
	decode(code, false, instruction);
}

const struct decoder i386_decoder = { open_library, decode_32, may_jump_to, awaits_relocation,
				      .counts_from_end = true };
