/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_FILL_H
#define PERF_BPF_FILL_H

#include "util/bpf/compiler.h"

/* These write the handler's record into the scratch slot, with its size: at most @room. */
void compile_head(struct bpf_compiler *compiler);
void compile_data(struct bpf_compiler *compiler, size_t room);

/*
 * Sends the record at @offset from @base, whose size is at @size_offset, or goes to @lost if the
 * ring is full.
 */
void compile_send(struct bpf_compiler *compiler, enum bpf_register base, s16 size_offset,
		  size_t offset, size_t room, struct asm_label lost);

#endif
