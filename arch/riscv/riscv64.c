// SPDX-License-Identifier: GPL-2.0
/*
 * 64-bit RISC-V. The entry is the symbol. The linker may shorten code, so in a module even the
 * distance between two labels is a pair of relocations. The kernel knows only the ABI's register
 * names.
 */
#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/result.h"
#include "arch/stepping.h"
#include "arch/syntax.h"

static const char *const registers[] = {
	NULL, "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
	"a1", "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
	"s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
};

static const struct relocation_kind relocations[] = {
	[R_RISCV_NONE] = { RELOCATION_NONE },
	[R_RISCV_RELAX] = { RELOCATION_NONE },
	[R_RISCV_32] = { RELOCATION_SET, 32 },
	[R_RISCV_64] = { RELOCATION_SET, 64 },
	[R_RISCV_ADD8] = { RELOCATION_ADD, 8 },
	[R_RISCV_ADD16] = { RELOCATION_ADD, 16 },
	[R_RISCV_ADD32] = { RELOCATION_ADD, 32 },
	[R_RISCV_ADD64] = { RELOCATION_ADD, 64 },
	[R_RISCV_SUB6] = { RELOCATION_SUBTRACT, 6 },
	[R_RISCV_SUB8] = { RELOCATION_SUBTRACT, 8 },
	[R_RISCV_SUB16] = { RELOCATION_SUBTRACT, 16 },
	[R_RISCV_SUB32] = { RELOCATION_SUBTRACT, 32 },
	[R_RISCV_SUB64] = { RELOCATION_SUBTRACT, 64 },
	[R_RISCV_SET6] = { RELOCATION_SET, 6 },
	[R_RISCV_SET8] = { RELOCATION_SET, 8 },
	[R_RISCV_SET16] = { RELOCATION_SET, 16 },
	[R_RISCV_SET32] = { RELOCATION_SET, 32 },
	[60 /* R_RISCV_SET_ULEB128 */] = { RELOCATION_SET, 0 },
	[61 /* R_RISCV_SUB_ULEB128 */] = { RELOCATION_SUBTRACT, 0 },
};

/*
 * Up to 16 bytes go in registers, or are split between the last one and the stack. More go by
 * address.
 */
static const struct calling_convention calls = {
	.stack_start = 0,
	.largest_direct = 16,
	.largest_result = 16,
	.large_is_indirect = true,
	.can_split = true,
};

/* orig_a0, a1 to a5 */
static const struct syscall_convention syscalls = {
	"__riscv_",
	{ 280, 88, 96, 104, 112, 120 },
	{ { "sys_fadvise64", "sys_fadvise64_64" } },
};

static const struct result_convention results = {
	.registers = { 10, 11 },
	.address = 10,
	.floats = FLOATS_UNKNOWN,
	GO_REGISTERS(10, 11, 12, 13, 14, 15, 16, 17, 8, 9, 18, 19, 20, 21, 22, 23),
	.go_float_count = 16,
};

/* 42, a0, -8(s0) */
static const struct operand_syntax syntax = { .zero_registers = { "zero" } };

const struct arch arch_riscv64 = {
	.name = "riscv64",
	.pointer_size = 8,
	ARCH_REGISTERS(registers),
	.stack_pointer = 2,
	.instruction_pointer = "epc",
	.has_unsigned_char = true,
	.other_registers = " epc status badaddr cause orig_a0 ",
	.argument_registers = { 10, 11, 12, 13, 14, 15, 16, 17 },
	.argument_register_count = 8,
	.go_result_register = "a0",
	.result_register = 10,
	.return_address = "%ra",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 2,
	.kernel_anchor = "_stext",
	.goroutine = "%s11",
	.decoder = &riscv64_decoder,
	.stepping = &(const struct stepping){},
	.idioms = &(const struct idioms){},
	.calls = &calls,
	.syscalls = &syscalls,
	.results = &results,
	.syntax = &syntax,
};
