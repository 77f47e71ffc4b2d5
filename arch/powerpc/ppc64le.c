// SPDX-License-Identifier: GPL-2.0
/*
 * 64-bit little-endian POWER, ELFv2. A function that uses the TOC has two entries. The global one,
 * at its symbol, sets up r2 and runs on into the local one, whose distance is coded in st_other.
 * Callers that share the TOC jump straight to the local entry, so only a probe there sees every
 * call.
 */
#include <elf.h>

#include "arch/convention.h"
#include "arch/idioms.h"
#include "arch/result.h"
#include "arch/stepping.h"
#include "arch/storage.h"
#include "arch/syntax.h"
#include "util/base/string.h"

static const char *const registers[] = {
	"gpr0",	 "gpr1",  "gpr2",  "gpr3",  "gpr4",  "gpr5",	    "gpr6",	  "gpr7",  "gpr8",
	"gpr9",	 "gpr10", "gpr11", "gpr12", "gpr13", "gpr14",	    "gpr15",	  "gpr16", "gpr17",
	"gpr18", "gpr19", "gpr20", "gpr21", "gpr22", "gpr23",	    "gpr24",	  "gpr25", "gpr26",
	"gpr27", "gpr28", "gpr29", "gpr30", "gpr31", [65] = "link", [66] = "ctr",
};

static const char saved_registers[] =
	"gpr0=r0 gpr1=r1 gpr2=r2 gpr3=r3 gpr4=r4 gpr5=r5 gpr6=r6 gpr7=r7 "
	"gpr8=r8 gpr9=r9 gpr10=r10 gpr11=r11 gpr12=r12 gpr13=r13 gpr14=r14 "
	"gpr15=r15 gpr16=r16 gpr17=r17 gpr18=r18 gpr19=r19 gpr20=r20 gpr21=r21 "
	"gpr22=r22 gpr23=r23 gpr24=r24 gpr25=r25 gpr26=r26 gpr27=r27 gpr28=r28 "
	"gpr29=r29 gpr30=r30 gpr31=r31 nip msr orig_gpr3 ctr link xer ccr softe "
	"trap dar dsisr";

static const struct relocation_kind relocations[] = {
	[R_PPC64_NONE] = { RELOCATION_NONE },	    [R_PPC64_ADDR32] = { RELOCATION_SET, 32 },
	[R_PPC64_ADDR64] = { RELOCATION_SET, 64 },  [R_PPC64_UADDR32] = { RELOCATION_SET, 32 },
	[R_PPC64_UADDR64] = { RELOCATION_SET, 64 }, [R_PPC64_DTPREL64] = { RELOCATION_NONE },
};

static unsigned int local_entry_offset(unsigned char st_other)
{
	return PPC64_LOCAL_ENTRY_OFFSET(st_other);
}

/* With -Os, the linker's own routines save and restore registers. */
static uint64_t changed_by_helper(const char *callee, uint64_t usual)
{
	if (starts_with(callee, "_savegpr") || starts_with(callee, "_savefpr"))
		return 0;
	return starts_with(callee, "_rest") ? ALL_REGISTERS : usual;
}

static bool is_epilogue(const char *callee)
{
	return starts_with(callee, "_restgpr0_") || starts_with(callee, "_restfpr_");
}

/*
 * Arguments are laid out in doublewords, whatever their size, and the first eight of those travel
 * in registers. The stack keeps room for these too.
 */
static const struct calling_convention calls = {
	.stack_start = 96,
	.largest_direct = ANY_SIZE,
	.largest_result = 16,
	.can_split = true,
	.aligns_registers = true,
};

/* r3 to r8 */
static const struct syscall_convention syscalls = {
	"",
	{ 24, 32, 40, 48, 56, 64 },
	{ { "sys__llseek", "sys_llseek" },
	  { "sys__newselect", "sys_select" },
	  { "sys_personality", "sys_ppc64_personality" },
	  { "sys_ugetrlimit", "sys_getrlimit" } },
};

static const struct result_convention results = {
	.registers = { 3, 4 },
	.address = 3,
	.floats = FLOATS_IF_ALIKE,
	.float_limit = 8,
	GO_REGISTERS(3, 4, 5, 6, 7, 8, 9, 10, 14, 15, 16, 17),
	.go_float_count = 12,
};

/* i42, 9, -8(31) */
static const struct operand_syntax syntax = { .constant_prefix = "i",
					      .number_prefixes = "r",
					      .has_bare_numbers = true };

static const struct thread_storage thread_storage = {
	.pointer = 13,
	.bias = 0x7000,
	.vector = -0x7008,
	.block_bias = 0x8000,
	.offset_type = R_PPC64_TPREL64,
	.module_type = R_PPC64_DTPMOD64,
	.second_type = R_PPC64_DTPREL64,
};

const struct arch arch_ppc64le = {
	.name = "ppc64le",
	.pointer_size = 8,
	ARCH_REGISTERS(registers),
	/* clang 14 names a 32-bit value by the SPE register that would contain its own. */
	.register_aliases = 1200,
	.stack_pointer = 1,
	.saved_registers = saved_registers,
	.sampled_registers = saved_registers,
	.link_register = 65,
	.instruction_pointer = "nip",
	.has_unsigned_char = true,
	.other_registers = " nip msr xer ccr softe trap dar dsisr r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 "
			   "r10 r11 r12 r13 r14 r15 r16 r17 r18 r19 r20 "
			   "r21 r22 r23 r24 r25 r26 r27 r28 r29 r30 r31 ",
	.argument_registers = { 3, 4, 5, 6, 7, 8, 9, 10 },
	.argument_register_count = 8,
	.floats_use_argument_slots = true,
	.kernel_red_zone = 288,
	.stack_arguments = 96,
	.go_result_register = "gpr3",
	.result_register = 3,
	.return_address = "%link",
	ARCH_RELOCATIONS(relocations),
	.instruction_alignment = 4,
	.kernel_anchor = "_text",
	.entry_offset = local_entry_offset,
	.usual_entry_offset = 8,
	.widens_floats = true,
	.changed_by_helper = changed_by_helper,
	.is_epilogue = is_epilogue,
	.goroutine = "%gpr30",
	.high_result_register = 4,
	.thread_storage = &thread_storage,
	.decoder = &ppc64le_decoder,
	.stepping = &ppc64le_stepping,
	.idioms = &ppc64le_idioms,
	.effects = &ppc64le_effects,
	.calls = &calls,
	.syscalls = &syscalls,
	.results = &results,
	.syntax = &syntax,
};
