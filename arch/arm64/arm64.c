// SPDX-License-Identifier: GPL-2.0
/*
 * 64-bit Arm. The entry is the symbol. In the kernel two NOPs for ftrace come first and DWARF
 * starts the function after them, but the kernel refuses a probe on the second NOP and a return
 * probe anywhere but on the first. Its kallsyms may lack _text.
 */
#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/result.h"
#include "arch/stepping.h"
#include "arch/storage.h"
#include "arch/syntax.h"

static const char *const registers[] = {
	"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",	 "x7",	"x8",  "x9",  "x10",
	"x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
	"x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
};

#define SAMPLED_REGISTERS                                                        \
	"x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 x19 " \
	"x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 x30=lr sp pc"

static const char saved_registers[] = SAMPLED_REGISTERS " pstate";

static const struct relocation_kind relocations[] = {
	[R_AARCH64_NONE] = { RELOCATION_NONE },
	[R_AARCH64_ABS64] = { RELOCATION_SET, 64 },
	[R_AARCH64_ABS32] = { RELOCATION_SET, 32 },
};

/*
 * Up to 16 bytes go in registers if all fit; else on the stack, which is final. More go by address.
 */
static const struct calling_convention calls = {
	.stack_start = 0,
	.largest_direct = 16,
	.largest_result = ANY_SIZE,
	.large_is_indirect = true,
	.aligns_registers = true,
};

/* x0 to x5 */
static const struct syscall_convention syscalls = {
	"__arm64_",
	{ 0, 8, 16, 24, 32, 40 },
	{ { "sys_fadvise64", "sys_fadvise64_64" } },
};

static const struct result_convention results = {
	.registers = { 0, 1 },
	.address = 8,
	.floats = FLOATS_IF_ALIKE,
	.float_limit = 4,
	GO_REGISTERS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
	.go_float_count = 16,
};

/* 42, x1, w1, [sp, 28] */
static const struct operand_syntax syntax = { .zero_registers = { "xzr", "wzr" },
					      .number_prefixes = "xw" };

static const struct thread_storage thread_storage = {
	.saved_in = "thread.uw.tp_value",
	.first_block = 16,
	.offset_type = R_AARCH64_TLS_TPREL,
	.module_type = R_AARCH64_TLS_DTPMOD,
	.descriptor_type = R_AARCH64_TLSDESC,
};

const struct arch arch_arm64 = {
	.name = "aarch64",
	.pointer_size = 8,
	ARCH_REGISTERS(registers),
	.stack_pointer = 31,
	.saved_registers = saved_registers,
	.sampled_registers = SAMPLED_REGISTERS,
	.frame_pointer = 29,
	.link_register = 30,
	.preempt_counts = { { NULL, 8 } },
	.instruction_pointer = "pc",
	.has_unsigned_char = true,
	.other_registers = " lr pc pstate ",
	.argument_registers = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.argument_register_count = 8,
	.go_result_register = "x0",
	.result_register = 0,
	.return_address = "%x30",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 4,
	.kernel_anchor = "_stext",
	.goroutine = "%x28",
	.high_result_register = 1,
	.thread_storage = &thread_storage,
	.decoder = &arm64_decoder,
	.stepping = &arm64_stepping,
	.idioms = &arm64_idioms,
	.effects = &arm64_effects,
	.calls = &calls,
	.syscalls = &syscalls,
	.results = &results,
	.tags_pointers = true,
	.clears_upper_half = true,
	.syntax = &syntax,
};
