// SPDX-License-Identifier: GPL-2.0
/* The first bits give the length, and a few masks find every branch. */
#include "arch/decoder.h"

/* brxh, brxle, their 64-bit forms, and the forms of "compare and branch relative". */
static bool is_compare_and_jump(const u8 *bytes)
{
	if (bytes[0] != 0xec)
		return (bytes[0] & 0xfe) == 0x84;
	return (bytes[5] & 0xde) == 0x44 || (bytes[5] & 0xfe) == 0x76 || (bytes[5] & 0xfc) == 0x7c;
}

static void decode(void *library __maybe_unused, struct machine_code code,
		   struct decoded *instruction)
{
	static const u8 lengths[] = { 2, 4, 4, 6 };
	const u8 *bytes = code.bytes;
	unsigned int length = lengths[bytes[0] >> 6], mask, low, size;
	s64 distance;

	if (code.length < length)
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
	} else if ((bytes[0] == 0xa7 && (low & 14) == 6) || is_compare_and_jump(bytes)) {
		set_conditional(instruction, distance);
	} else if (bytes[0] == 0x07 && !mask) {
		instruction->kind = INSTRUCTION_NOP;
	}
}

const struct decoder s390x_decoder = { .decode = decode };
