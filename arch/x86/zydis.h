/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_X86_ZYDIS_H
#define PERF_ARCH_X86_ZYDIS_H

#include <Zydis/Zydis.h>

#include "arch/decoder.h"

/* Zydis, which decodes x86 and says what each operand is used for. It is loaded on use. */

struct x86_instruction {
	ZydisDecodedInstruction whole;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

struct error *zydis__load(void);

/* False if @code starts with no instruction, or zydis__load() has not succeeded. */
bool zydis__decode(struct machine_code code, bool is_64_bit, struct x86_instruction *instruction);

/* As effect.h has it: NO_REGISTER unless it is an SSE register or within an integer one. */
u8 zydis__register_number(ZydisRegister name);

static inline bool zydis__is_high_byte(ZydisRegister name)
{
	return name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
}

#endif
