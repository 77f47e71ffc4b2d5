// SPDX-License-Identifier: GPL-2.0
/*
 * 32-bit Arm. The entry is the symbol, less the bit that marks Thumb code. Uprobes know only Arm
 * instructions. To the kernel "ip" is r12.
 */
#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/stepping.h"
#include "arch/syntax.h"
#include "util/base/string.h"

static const char *const registers[] = {
	"r0", "r1", "r2",  "r3", "r4", "r5", "r6", "r7",
	"r8", "r9", "r10", "fp", "ip", "sp", "lr", "pc",
};

static const struct relocation_kind relocations[] = {
	[R_ARM_NONE] = { RELOCATION_NONE },
	[R_ARM_ABS32] = { RELOCATION_SET, 32 },
	[R_ARM_TLS_LDO32] = { RELOCATION_NONE },
};

/* Arguments are laid out in words, and the first four of those travel in registers. */
static const struct calling_convention calls = {
	.stack_start = 0,
	.largest_direct = ANY_SIZE,
	.largest_result = 4,
	.can_split = true,
	.aligns_registers = true,
};

static const char *kernel_name(const char *name, char *buffer __maybe_unused)
{
	return streq(name, "sl") ? "r10" : name;
}

/* #42, r1, [fp, #-8] */
static const struct operand_syntax syntax = { .number_prefixes = "r", .kernel_name = kernel_name };

const struct arch arch_arm = {
	.name = "armv7l",
	.pointer_size = 4,
	ARCH_REGISTERS(registers),
	.stack_pointer = 13,
	.instruction_pointer = "pc",
	.has_unsigned_char = true,
	.other_registers = " cpsr ORIG_r0 ",
	.argument_registers = { 0, 1, 2, 3 },
	.argument_register_count = 4,
	.result_register = 0,
	.return_address = "%lr",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 2,
	.kernel_anchor = "_stext",
	.has_thumb_bit = true,
	.decoder = &arm_decoder,
	.stepping = &(const struct stepping){},
	.idioms = &(const struct idioms){},
	.calls = &calls,
	.syntax = &syntax,
};
