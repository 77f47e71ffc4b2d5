/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_COUNTING_H
#define PERF_BPF_COUNTING_H

#include "util/bpf/compiler.h"

/* ACTION_TALLY, as tally.h describes it. It may leave by @skip. */
void compile_tally(struct bpf_compiler *compiler, struct asm_label skip);

#endif
