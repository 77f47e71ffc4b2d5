// SPDX-License-Identifier: GPL-2.0
#include "arch/capstone.h"
#include "arch/x86/opcode.h"

static void classify(const struct capstone *capstone, struct decoded *instruction)
{
	const cs_x86 *x86 = &capstone->decoded->detail->x86;
	bool is_direct = x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM;
	unsigned int id = capstone->decoded->id;

	if (capstone__in_group(capstone, CS_GRP_CALL)) {
		capstone__set_branch(capstone, instruction, true, is_direct, x86->operands[0].imm);
	} else if (capstone__in_group(capstone, CS_GRP_JUMP) ||
		   capstone__in_group(capstone, CS_GRP_BRANCH_RELATIVE)) {
		capstone__set_branch(capstone, instruction, false, is_direct, x86->operands[0].imm);
		instruction->is_conditional = id != X86_INS_JMP && id != X86_INS_LJMP;
	} else if (capstone__in_group(capstone, CS_GRP_RET) ||
		   capstone__in_group(capstone, CS_GRP_IRET)) {
		instruction->kind = INSTRUCTION_RETURN;
	} else if (id == X86_INS_UD2 || id == X86_INS_INT3) {
		instruction->kind = INSTRUCTION_TRAP;
	} else if (id == X86_INS_NOP) {
		instruction->kind = INSTRUCTION_NOP;
	}
	for (unsigned int i = 0; i < x86->op_count; i++)
		instruction->moves_vector |=
			x86->operands[i].type == X86_OP_MEM && x86->operands[i].size >= 16;
}

/* The ModRM byte at @bytes with the index and displacement that it calls for. */
static size_t operand_length(const u8 *bytes)
{
	unsigned int mode = bytes[0] >> 6, base = bytes[0] & 7;
	size_t length = 1;

	if (mode == 3)
		return length;
	if (base == 4)
		base = bytes[length++] & 7;
	if (mode == 1)
		return length + 1;
	return length + (mode == 2 || base == 5 ? 4 : 0);
}

/*
 * Capstone 4 lacks much of AVX-512 and the newer system instructions. None of them branches, and
 * their lengths follow from the opcode map. Returns 0 for anything else.
 */
static size_t newer_length(const u8 *code, size_t left)
{
	unsigned int map, opcode;
	u8 bytes[24] = {};
	size_t at = 0;

	memcpy(bytes, code, left < 15 ? left : 15);
	while (at < 4 && bytes[at] && strchr("\x66\xf2\xf3\x2e\x3e\x64\x65", bytes[at]))
		at++;
	at += (bytes[at] & 0xf0) == 0x40;
	if (bytes[at] == 0x62 || bytes[at] == 0xc4) {
		map = bytes[at + 1] & 7;
		at += bytes[at] == 0x62 ? 4 : 3;
	} else if (bytes[at] == 0xc5) {
		map = 1;
		at += 2;
	} else if (bytes[at] == 0x0f && (bytes[at + 1] & 0xfd) == 0x38) {
		map = bytes[at + 1] == 0x38 ? 2 : 3;
		at += 2;
	} else if (bytes[at] == 0x0f && bytes[at + 1] &&
		   strchr("\x01\x0d\x18\x1c\x1e\xae\xc7", bytes[at + 1])) {
		map = 1;
		at++;
	} else {
		return 0;
	}
	opcode = bytes[at++];
	at += operand_length(bytes + at);
	at += map == 3 || (map == 1 && ((opcode & 0xfc) == 0x70 || opcode == 0xc2 ||
					(opcode >= 0xc4 && opcode <= 0xc6)));
	return at <= left ? at : 0;
}

static void decode(struct capstone *capstone, struct machine_code code, struct decoded *instruction)
{
	/* Capstone 4 also gets the length of some EVEX forms wrong, those with a rounding mode. */
	if (code.length > 1 && code.bytes[0] == 0x62) {
		instruction->length = newer_length(code.bytes, code.length);
		instruction->moves_vector = instruction->length && code.bytes[5] >> 6 != 3;
	} else if (capstone__decode(capstone, code, instruction)) {
		classify(capstone, instruction);
	} else {
		instruction->length = newer_length(code.bytes, code.length);
	}
}

/* Loading Capstone takes longer than a whole query, so every byte is tried as a jump first. */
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

static struct error *open_64(struct arena *arena, bool is_thumb __maybe_unused,
			     struct capstone **library)
{
	return capstone__open(arena, "x86_64", CS_ARCH_X86, CS_MODE_64, library);
}

const struct decoder x86_64_decoder = { open_64, decode, may_jump_to, awaits_relocation,
					.counts_from_end = true };

static struct error *open_32(struct arena *arena, bool is_thumb __maybe_unused,
			     struct capstone **library)
{
	return capstone__open(arena, "i686", CS_ARCH_X86, CS_MODE_32, library);
}

const struct decoder i386_decoder = { open_32, decode, may_jump_to, awaits_relocation,
				      .counts_from_end = true };
