// SPDX-License-Identifier: GPL-2.0
/* A few masks find every branch. Capstone 4 lacks all that POWER9 and later added. */
#include "arch/decoder.h"

static bool moves_vector(u32 word)
{
	unsigned int opcode = word >> 26, extended = bits_at(word, 1, 10);

	if (opcode == 61)
		return (word & 3) == 1; /* lxv, stxv */
	/* lvx, lxvx, lxvw4x and lxvd2x; each store is its load plus 128. */
	extended &= ~128U;
	return opcode == 31 &&
	       (extended == 103 || extended == 268 || extended == 780 || extended == 844);
}

static void decode(void *library __maybe_unused, struct machine_code code,
		   struct decoded *instruction)
{
	unsigned int opcode, extended;
	u32 word;

	if (code.length < 4)
		return;
	word = first_word(code);
	opcode = word >> 26;
	extended = bits_at(word, 1, 10);
	instruction->length = opcode == 1 && code.length >= 8 ? 8 : 4; /* a prefix */
	if (opcode == 18 || opcode == 16)			       /* b, bc */
		set_direct(instruction, word & 1, sign_extend(word & ~3U, opcode == 18 ? 26 : 16));
	else if (opcode == 19 && (extended == 16 || extended == 528 || extended == 560))
		set_indirect(instruction, word & 1, extended == 16); /* bclr, bcctr, bctar */
	else if (word == 0x7fe00008 || word >> 21 == 0x7f || !word)  /* trap, twi 31, traceback */
		instruction->kind = INSTRUCTION_TRAP;
	else if (word == 0x60000000 || word == 0x60420000)
		instruction->kind = INSTRUCTION_NOP;
	if (opcode == 16 || (opcode == 19 && instruction->kind != INSTRUCTION_OTHER))
		instruction->is_conditional = (bits_at(word, 21, 5) & 0x14) != 0x14;
	if (word & 2) /* absolute */
		instruction->has_destination = false;
	instruction->moves_vector = moves_vector(word);
}

const struct decoder ppc64le_decoder = { .decode = decode, .zero_ends_code = true };
