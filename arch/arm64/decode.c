// SPDX-License-Identifier: GPL-2.0
/* A few masks find every branch. Capstone 4 lacks the authenticated returns and the atomics. */
#include "arch/decoder.h"

static void decode(void *library __maybe_unused, struct machine_code code,
		   struct decoded *instruction)
{
	u32 word;

	if (code.length < 4)
		return;
	word = first_word(code);
	instruction->length = 4;
	if ((word & 0x7c000000) == 0x14000000) /* b, bl */
		set_direct(instruction, word >> 31, sign_extend(word, 26) * 4);
	else if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz, cbnz */
		set_conditional(instruction, sign_extend(word >> 5, 19) * 4);
	else if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
		set_conditional(instruction, sign_extend(word >> 5, 14) * 4);
	else if ((word & 0xfe000000) == 0xd6000000) /* br, blr, ret, eret, also authenticated */
		set_indirect(instruction, bits_at(word, 21, 3) == 1, bits_at(word, 21, 3) > 1);
	else if ((word & 0xffe0001f) == 0xd4200000 || !(word >> 16)) /* brk, udf */
		instruction->kind = INSTRUCTION_TRAP;
	else if (word == 0xd503201f)
		instruction->kind = INSTRUCTION_NOP;
	instruction->moves_vector = (word & 0xfe800000) == 0x3c800000 || /* ldr, str of a q */
				    (word & 0xfe000000) == 0xac000000 || /* ldp, stp of two */
				    (word & 0xbf000000) == 0x0c000000;	 /* ld1 to st4 */
}

const struct decoder arm64_decoder = { .decode = decode, .has_one_length = true };
