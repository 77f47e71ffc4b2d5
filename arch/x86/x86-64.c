// SPDX-License-Identifier: GPL-2.0
/*
 * x86-64. A function's entry is its symbol; where that holds an endbr64, the kernel steps over it
 * by itself. Instructions have any length. The kernel names registers without their size prefix.
 */
#include <string.h>

#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/operation.h"
#include "arch/result.h"
#include "arch/stepping.h"
#include "arch/storage.h"
#include "arch/syntax.h"

static const char *const registers[] = {
	"ax", "dx",  "cx",  "bx",  "si",  "di",	 "bp",	"sp", "r8",
	"r9", "r10", "r11", "r12", "r13", "r14", "r15", "ip",
};

static const struct relocation_kind relocations[] = {
	[R_X86_64_NONE] = { RELOCATION_NONE },	   [R_X86_64_64] = { RELOCATION_SET, 64 },
	[R_X86_64_32] = { RELOCATION_SET, 32 },	   [R_X86_64_32S] = { RELOCATION_SET, 32 },
	[R_X86_64_DTPOFF64] = { RELOCATION_NONE }, [R_X86_64_DTPOFF32] = { RELOCATION_NONE },
};

/*
 * Up to 16 bytes go in registers if all fit; else on the stack, and later arguments may still take
 * the registers that are left.
 */
static const struct calling_convention calls = {
	.stack_start = 8,
	.largest_direct = 16,
	.largest_result = 16,
	.refills_registers = true,
};

/* di si dx r10 r8 r9 */
static const struct syscall_convention syscalls = { "__x64_", { 112, 104, 96, 56, 72, 64 } };

static const struct result_convention results = {
	.registers = { 0, 1 },
	.address = 5,
	.returns_address = true,
	.floats = FLOATS_BY_WORD,
	GO_REGISTERS(0, 3, 2, 5, 4, 8, 9, 10, 11),
	.go_float_count = 15,
};

static const struct thread_storage thread_storage = {
	.saved_in = "thread.fsbase",
	.is_below = true,
	.vector = 8,
	.offset_type = R_X86_64_TPOFF64,
	.module_type = R_X86_64_DTPMOD64,
	.descriptor_type = R_X86_64_TLSDESC,
};

static const struct data_references data_references = { R_X86_64_32S, R_X86_64_PC32 };

/* -mfunction-return=thunk */
static bool is_epilogue(const char *callee)
{
	return !strcmp(callee, "__x86_return_thunk");
}

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.pointer_size = 8,
	ARCH_REGISTERS(registers),
	.stack_pointer = 7,
	.saved_registers = "r15 r14 r13 r12 bp bx r11 r10 r9 r8 ax cx dx si di orig_ax ip cs flags "
			   "sp ss",
	.links_entries = true,
	.is_epilogue = is_epilogue,
	.preempt_counts = { { "__preempt_count" }, { "pcpu_hot", 8 } },
	.sampled_registers =
		"ax bx cx dx si di bp sp ip flags cs ss - - - - r8 r9 r10 r11 r12 r13 r14 r15",
	.frame_pointer = 6,
	.instruction_pointer = "ip",
	.other_registers = " flags cs ss orig_ax ",
	.argument_registers = { 5, 4, 1, 2, 8, 9 },
	.argument_register_count = 6,
	.kallsyms_has_data = true,
	.clears_upper_half = true,
	.names_globals = true,
	.go_result_register = "ax",
	.result_register = 0,
	.return_address = "$stack0",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 1,
	.kernel_anchor = "_text",
	.call_pushes = 8,
	.entry_cfa = 8,
	.goroutine = "%r14",
	.data_references = &data_references,
	.high_result_register = 1,
	.thread_storage = &thread_storage,
	.decoder = &x86_64_decoder,
	.stepping = &x86_64_stepping,
	.idioms = &x86_64_idioms,
	.effects = &x86_64_effects,
	.operations = &x86_64_operations,
	.calls = &calls,
	.syscalls = &syscalls,
	.results = &results,
	.also_runs = &arch_i386,
	.syntax = &x86_64_syntax,
};
