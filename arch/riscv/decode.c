// SPDX-License-Identifier: GPL-2.0
/* The first bits give the length, and a few masks find every branch. Capstone 4 lacks RISC-V. */
#include "arch/decoder.h"

static void decode_compressed(struct decoded *instruction, u32 word)
{
	u64 jump = bits_at(word, 12, 1) << 11 | bits_at(word, 11, 1) << 4 |
		   bits_at(word, 9, 2) << 8 | bits_at(word, 8, 1) << 10 | bits_at(word, 7, 1) << 6 |
		   bits_at(word, 6, 1) << 7 | bits_at(word, 3, 3) << 1 | bits_at(word, 2, 1) << 5;
	u64 branch = bits_at(word, 12, 1) << 8 | bits_at(word, 10, 2) << 3 |
		     bits_at(word, 5, 2) << 6 | bits_at(word, 3, 2) << 1 | bits_at(word, 2, 1) << 5;

	if ((word & 0xe003) == 0xa001) /* c.j */
		set_direct(instruction, false, sign_extend(jump, 12));
	else if ((word & 0xc003) == 0xc001) /* c.beqz, c.bnez */
		set_conditional(instruction, sign_extend(branch, 9));
	else if (word == 0x9002 || !word) /* c.ebreak, unimp */
		instruction->kind = INSTRUCTION_TRAP;
	else if ((word & 0xe07f) == 0x8002) /* c.jr, c.jalr */
		set_indirect(instruction, bits_at(word, 12, 1), bits_at(word, 7, 5) == 1);
	else if (word == 0x0001)
		instruction->kind = INSTRUCTION_NOP;
}

static void decode(void *library __maybe_unused, struct machine_code code,
		   struct decoded *instruction)
{
	unsigned int length = (code.bytes[0] & 3) == 3 ? 4 : 2;
	u64 word, jump, branch;

	if (code.length < length)
		return;
	word = load_number(code.bytes, length, false);
	jump = bits_at(word, 31, 1) << 20 | bits_at(word, 21, 10) << 1 |
	       bits_at(word, 20, 1) << 11 | bits_at(word, 12, 8) << 12;
	branch = bits_at(word, 31, 1) << 12 | bits_at(word, 25, 6) << 5 | bits_at(word, 8, 4) << 1 |
		 bits_at(word, 7, 1) << 11;
	instruction->length = length;
	if (length == 2)
		decode_compressed(instruction, word);
	else if (bits_at(word, 0, 7) == 0x6f) /* jal */
		set_direct(instruction, bits_at(word, 7, 5), sign_extend(jump, 21));
	else if (bits_at(word, 0, 7) == 0x67) /* jalr */
		set_indirect(instruction, bits_at(word, 7, 5), bits_at(word, 15, 5) == 1);
	else if (bits_at(word, 0, 7) == 0x63)
		set_conditional(instruction, sign_extend(branch, 13));
	else if (word == 0x00100073) /* ebreak */
		instruction->kind = INSTRUCTION_TRAP;
	else if (word == 0x00000013)
		instruction->kind = INSTRUCTION_NOP;
}

const struct decoder riscv64_decoder = { .decode = decode };
