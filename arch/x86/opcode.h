/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_X86_OPCODE_H
#define PERF_ARCH_X86_OPCODE_H

#include "arch/decoder.h"

/* Branches, told without decoding. @at is the offset of the distance, which follows the opcode. */

static inline bool is_short_jump(u8 opcode)
{
	return (opcode & 0xf0) == 0x70 || (opcode & 0xfc) == 0xe0 || opcode == 0xeb;
}

static inline bool follows_near_jump(const u8 *bytes, size_t at)
{
	return bytes[at - 1] == 0xe9 ||
	       ((bytes[at - 1] & 0xf0) == 0x80 && at > 1 && bytes[at - 2] == 0x0f);
}

static inline u64 short_destination(struct machine_code code, size_t at)
{
	return code.address + at + 1 + sign_extend(code.bytes[at], 8);
}

static inline u64 near_destination(struct machine_code code, size_t at)
{
	return code.address + at + 4 + sign_extend(load_number(code.bytes + at, 4, false), 32);
}

#endif
