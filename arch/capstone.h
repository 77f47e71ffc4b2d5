/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_CAPSTONE_H
#define PERF_ARCH_CAPSTONE_H

#include <capstone.h>

#include "arch/decoder.h"
#include "util/base/dynlib.h"

/* Capstone, loaded on use: for x86 and 32-bit Arm, whose encodings take a real disassembler. */

struct capstone {
	DYNLIB_POINTER(cs_open);
	DYNLIB_POINTER(cs_option);
	DYNLIB_POINTER(cs_malloc);
	DYNLIB_POINTER(cs_disasm_iter);
	DYNLIB_POINTER(cs_insn_group);
	DYNLIB_POINTER(cs_free);
	DYNLIB_POINTER(cs_close);
	csh handle;
	cs_insn *decoded;
};

/* It closes with @arena. @name is the architecture's, for the error. */
struct error *capstone__open(struct arena *arena, const char *name, cs_arch arch, cs_mode mode,
			     struct capstone **result);

/* Starts to load the library on another thread, which ends before @arena does. */
void capstone__preload(struct arena *arena);

/* Sets @capstone->decoded and the length of @instruction. False if the library does not know it. */
bool capstone__decode(struct capstone *capstone, struct machine_code code,
		      struct decoded *instruction);

static inline bool capstone__in_group(const struct capstone *capstone, unsigned int group)
{
	return capstone->cs_insn_group(capstone->handle, capstone->decoded, group);
}

/* Makes @instruction a call or a jump. @destination counts only if it @is_direct. */
static inline void capstone__set_branch(const struct capstone *capstone,
					struct decoded *instruction, bool is_call, bool is_direct,
					u64 destination)
{
	if (is_direct)
		set_direct(instruction, is_call, (s64)(destination - capstone->decoded->address));
	else
		set_indirect(instruction, is_call, false);
}

#endif
