// SPDX-License-Identifier: GPL-2.0
/* IBM Z, big-endian. The entry is the symbol. r15 is the stack pointer. */
#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/stepping.h"
#include "arch/syntax.h"

static const char *const registers[] = {
	"r0", "r1", "r2",  "r3",  "r4",	 "r5",	"r6",  "r7",
	"r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
};

static const struct relocation_kind relocations[] = {
	[R_390_NONE] = { RELOCATION_NONE },
	[R_390_32] = { RELOCATION_SET, 32 },
	[R_390_64] = { RELOCATION_SET, 64 },
	[R_390_TLS_LDO64] = { RELOCATION_NONE },
};

/* One register or stack slot each; whatever does not fill one exactly goes by address. */
static const struct calling_convention calls = {
	.stack_start = 160,
	.largest_direct = 8,
	.largest_result = 0,
	.large_is_indirect = true,
	.records_are_irregular = true,
};

/* orig_gpr2, r3 to r7 */
static const struct syscall_convention syscalls = { "__s390x_", { 152, 48, 56, 64, 72, 80 } };

/* 42, %r2, 160(%r15) */
static const struct operand_syntax syntax = { .number_prefixes = "r" };

const struct arch arch_s390x = {
	.name = "s390x",
	.pointer_size = 8,
	ARCH_REGISTERS(registers),
	.stack_pointer = 15,
	.has_unsigned_char = true,
	.other_registers = "",
	.argument_registers = { 2, 3, 4, 5, 6 },
	.argument_register_count = 5,
	.result_register = 2,
	.return_address = "%r14",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 2,
	.kernel_anchor = "_stext",
	.entry_cfa = 160,
	.goroutine = "%r13",
	.decoder = &s390x_decoder,
	.stepping = &(const struct stepping){},
	.idioms = &(const struct idioms){},
	.calls = &calls,
	.syscalls = &syscalls,
	.has_one_address_range = true,
	.syntax = &syntax,
};
