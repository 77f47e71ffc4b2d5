/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_MEMORY_H
#define PERF_BPF_MEMORY_H

#include "util/bpf/compiler.h"

#define SMALLEST_PAGE 4096

/*
 * Reads of the traced memory. Both take the destination in R1, the size in R2 and the address in
 * R3. @address is the tree that gave it.
 */

void compile_read(struct bpf_compiler *compiler, const struct expr *address,
		  struct asm_label failed);

/* The size counts the NUL, and is at most @most. Leaves the length without that in R0. */
void compile_read_string(struct bpf_compiler *compiler, const struct expr *address, u32 most,
			 struct asm_label failed);

#endif
