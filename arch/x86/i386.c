// SPDX-License-Identifier: GPL-2.0
/* 32-bit x86. As x86-64, but DWARF numbers the registers in another order. */
#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/stepping.h"
#include "arch/storage.h"
#include "arch/syntax.h"

static const char *const registers[] = {
	"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "ip",
};

static const struct relocation_kind relocations[] = {
	[R_386_NONE] = { RELOCATION_NONE },
	[R_386_32] = { RELOCATION_SET, 32 },
	[R_386_TLS_LDO_32] = { RELOCATION_NONE },
};

/* bx cx dx si di bp */
static const struct syscall_convention syscalls = { "__ia32_", { 0, 4, 8, 12, 16, 20 } };

static const struct thread_storage thread_storage = {
	.saved_in = "thread.tls_array",
	.is_segment = true,
	.is_below = true,
	.vector = 4,
	.offset_type = R_386_TLS_TPOFF,
	.module_type = R_386_TLS_DTPMOD32,
};

const struct arch arch_i386 = {
	.name = "i686",
	.pointer_size = 4,
	ARCH_REGISTERS(registers),
	.stack_pointer = 4,
	.frame_pointer = 5,
	.instruction_pointer = "ip",
	.other_registers = " flags cs ss orig_ax ds es fs gs ",
	.result_register = 0,
	.return_address = "$stack0",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 1,
	.kernel_anchor = "_text",
	.call_pushes = 4,
	.entry_cfa = 4,
	.high_result_register = 2,
	.thread_storage = &thread_storage,
	.decoder = &i386_decoder,
	.stepping = &i386_stepping,
	.idioms = &i386_idioms,
	/* No .calls: an asmlinkage function takes no registers, and its type does not show it. */
	.syscalls = &syscalls,
	.syntax = &i386_syntax,
};
