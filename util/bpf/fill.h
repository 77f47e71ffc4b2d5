/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_FILL_H
#define PERF_BPF_FILL_H

#include "util/bpf/compiler.h"

/* Writes the handler's record into the scratch slot, with its size, which is at most @room. */
void compile_record(struct bpf_compiler *compiler, size_t room);

#endif
