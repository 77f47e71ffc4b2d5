// SPDX-License-Identifier: GPL-2.0
/*
 * Architectures in which the first bits give an instruction's length and a few masks find every
 * branch. Capstone 4 cannot serve for them: it lacks RISC-V, arm64's authenticated returns and
 * atomics, and all that POWER9 and later added.
 */
#include "util/code/decoder.h"
#include "util/base/bytes.h"

static u64 field(u64 word, unsigned int lowest, unsigned int count)
{
	return word >> lowest & ((1ULL << count) - 1);
}

static void set_direct(struct instruction *instruction, bool is_call, s64 distance)
{
	instruction->kind = is_call ? INSTRUCTION_CALL : INSTRUCTION_JUMP;
	instruction->has_destination = true;
	instruction->destination.value = site__address(instruction->site).value + distance;
}

static void set_conditional(struct instruction *instruction, s64 distance)
{
	set_direct(instruction, false, distance);
	instruction->is_conditional = true;
}

static void set_indirect(struct instruction *instruction, bool is_call, bool is_return)
{
	instruction->is_indirect = is_call || !is_return;
	if (is_call)
		instruction->kind = INSTRUCTION_CALL;
	else
		instruction->kind = is_return ? INSTRUCTION_RETURN : INSTRUCTION_JUMP;
}

void decode_arm64(struct instruction *instruction, size_t left)
{
	u32 word;

	if (left < 4)
		return;
	word = load_number(instruction->bytes, 4, false);
	instruction->length = 4;
	if ((word & 0x7c000000) == 0x14000000) /* b, bl */
		set_direct(instruction, word >> 31, sign_extend(word, 26) * 4);
	else if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz, cbnz */
		set_conditional(instruction, sign_extend(word >> 5, 19) * 4);
	else if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
		set_conditional(instruction, sign_extend(word >> 5, 14) * 4);
	else if ((word & 0xfe000000) == 0xd6000000) /* br, blr, ret, eret, also authenticated */
		set_indirect(instruction, field(word, 21, 3) == 1, field(word, 21, 3) > 1);
	else if ((word & 0xffe0001f) == 0xd4200000 || !(word >> 16)) /* brk, udf */
		instruction->kind = INSTRUCTION_TRAP;
	else if (word == 0xd503201f)
		instruction->kind = INSTRUCTION_NOP;
	instruction->moves_vector = (word & 0xfe800000) == 0x3c800000 || /* ldr, str of a q */
				    (word & 0xfe000000) == 0xac000000 || /* ldp, stp of two */
				    (word & 0xbf000000) == 0x0c000000;	 /* ld1 to st4 */
}

static bool ppc64le_moves_vector(u32 word)
{
	unsigned int opcode = word >> 26, extended = field(word, 1, 10);

	if (opcode == 61)
		return (word & 3) == 1; /* lxv, stxv */
	/* lvx, lxvx, lxvw4x and lxvd2x; each store is its load plus 128. */
	extended &= ~128U;
	return opcode == 31 &&
	       (extended == 103 || extended == 268 || extended == 780 || extended == 844);
}

void decode_ppc64le(struct instruction *instruction, size_t left)
{
	unsigned int opcode, extended;
	u32 word;

	if (left < 4)
		return;
	word = load_number(instruction->bytes, 4, false);
	opcode = word >> 26;
	extended = field(word, 1, 10);
	instruction->length = opcode == 1 && left >= 8 ? 8 : 4; /* a prefix */
	if (opcode == 18 || opcode == 16)			/* b, bc */
		set_direct(instruction, word & 1, sign_extend(word & ~3U, opcode == 18 ? 26 : 16));
	else if (opcode == 19 && (extended == 16 || extended == 528 || extended == 560))
		set_indirect(instruction, word & 1, extended == 16); /* bclr, bcctr, bctar */
	else if (word == 0x7fe00008 || word >> 21 == 0x7f || !word)  /* trap, twi 31, traceback */
		instruction->kind = INSTRUCTION_TRAP;
	else if (word == 0x60000000 || word == 0x60420000)
		instruction->kind = INSTRUCTION_NOP;
	if (opcode == 16 || (opcode == 19 && instruction->kind != INSTRUCTION_OTHER))
		instruction->is_conditional = (field(word, 21, 5) & 0x14) != 0x14;
	if (word & 2) /* absolute */
		instruction->has_destination = false;
	instruction->moves_vector = ppc64le_moves_vector(word);
}

static void decode_compressed_riscv64(struct instruction *instruction, u32 word)
{
	u64 jump = field(word, 12, 1) << 11 | field(word, 11, 1) << 4 | field(word, 9, 2) << 8 |
		   field(word, 8, 1) << 10 | field(word, 7, 1) << 6 | field(word, 6, 1) << 7 |
		   field(word, 3, 3) << 1 | field(word, 2, 1) << 5;
	u64 branch = field(word, 12, 1) << 8 | field(word, 10, 2) << 3 | field(word, 5, 2) << 6 |
		     field(word, 3, 2) << 1 | field(word, 2, 1) << 5;

	if ((word & 0xe003) == 0xa001) /* c.j */
		set_direct(instruction, false, sign_extend(jump, 12));
	else if ((word & 0xc003) == 0xc001) /* c.beqz, c.bnez */
		set_conditional(instruction, sign_extend(branch, 9));
	else if (word == 0x9002 || !word) /* c.ebreak, unimp */
		instruction->kind = INSTRUCTION_TRAP;
	else if ((word & 0xe07f) == 0x8002) /* c.jr, c.jalr */
		set_indirect(instruction, field(word, 12, 1), field(word, 7, 5) == 1);
	else if (word == 0x0001)
		instruction->kind = INSTRUCTION_NOP;
}

void decode_riscv64(struct instruction *instruction, size_t left)
{
	unsigned int length = (instruction->bytes[0] & 3) == 3 ? 4 : 2;
	u64 word, jump, branch;

	if (left < length)
		return;
	word = load_number(instruction->bytes, length, false);
	jump = field(word, 31, 1) << 20 | field(word, 21, 10) << 1 | field(word, 20, 1) << 11 |
	       field(word, 12, 8) << 12;
	branch = field(word, 31, 1) << 12 | field(word, 25, 6) << 5 | field(word, 8, 4) << 1 |
		 field(word, 7, 1) << 11;
	instruction->length = length;
	if (length == 2)
		decode_compressed_riscv64(instruction, word);
	else if (field(word, 0, 7) == 0x6f) /* jal */
		set_direct(instruction, field(word, 7, 5), sign_extend(jump, 21));
	else if (field(word, 0, 7) == 0x67) /* jalr */
		set_indirect(instruction, field(word, 7, 5), field(word, 15, 5) == 1);
	else if (field(word, 0, 7) == 0x63)
		set_conditional(instruction, sign_extend(branch, 13));
	else if (word == 0x00100073) /* ebreak */
		instruction->kind = INSTRUCTION_TRAP;
	else if (word == 0x00000013)
		instruction->kind = INSTRUCTION_NOP;
}

/* brxh, brxle, their 64-bit forms, and the forms of "compare and branch relative". */
static bool is_s390x_compare_and_jump(const u8 *bytes)
{
	if (bytes[0] != 0xec)
		return (bytes[0] & 0xfe) == 0x84;
	return (bytes[5] & 0xde) == 0x44 || (bytes[5] & 0xfe) == 0x76 || (bytes[5] & 0xfc) == 0x7c;
}

void decode_s390x(struct instruction *instruction, size_t left)
{
	static const u8 lengths[] = { 2, 4, 4, 6 };
	const u8 *bytes = instruction->bytes;
	unsigned int length = lengths[bytes[0] >> 6], mask, low, size;
	s64 distance;

	if (left < length)
		return;
	instruction->length = length;
	mask = bytes[1] >> 4;
	low = bytes[1] & 15;
	size = bytes[0] == 0xc0 ? 4 : 2;
	distance = length > 2 ? sign_extend(load_number(bytes + 2, size, true), 8 * size) * 2 : 0;
	if (bytes[0] == 0x07 && low && mask) { /* bcr */
		set_indirect(instruction, false, low == 14);
		instruction->is_conditional = mask != 15;
	} else if (bytes[0] == 0x0d && low) { /* basr */
		set_indirect(instruction, true, false);
	} else if ((bytes[0] == 0xa7 || bytes[0] == 0xc0) && (low == 5 || (low == 4 && mask))) {
		set_direct(instruction, low == 5, distance); /* bras, brc and their long forms */
		instruction->is_conditional = low == 4 && mask != 15;
	} else if ((bytes[0] == 0xa7 && (low & 14) == 6) || is_s390x_compare_and_jump(bytes)) {
		set_conditional(instruction, distance);
	} else if (bytes[0] == 0x07 && !mask) {
		instruction->kind = INSTRUCTION_NOP;
	}
}
