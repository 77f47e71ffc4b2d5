/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_MATCH_H
#define PERF_BPF_MATCH_H

#include "util/bpf/compiler.h"

/* EXPR_MATCH, with the text's address in R0 and its greatest length in R1. */
void compile_match(struct bpf_compiler *compiler, const struct expr *match,
		   struct asm_label failed);

#endif
