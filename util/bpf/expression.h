/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_EXPRESSION_H
#define PERF_BPF_EXPRESSION_H

#include "util/bpf/compiler.h"

/* Leaves the value in R0, or goes to @failed with the failure there. Changes R1 to R5 and COUNT. */
void compile_expr(struct bpf_compiler *compiler, const struct expr *expr, struct asm_label failed);

/* The same for the ID of the handler. */
void compile_id(struct bpf_compiler *compiler, struct asm_label failed);

/* The same for two, which it leaves in R0 and R1. */
void compile_pair(struct bpf_compiler *compiler, const struct expr *left, const struct expr *right,
		  struct asm_label failed);

void compile_fact(struct bpf_compiler *compiler, enum hit_fact fact, struct asm_label failed);

/* Leaves the PID in the upper half of R0 and the TID in the lower, or 0 outside our namespace. */
void compile_task_ids(struct bpf_compiler *compiler);

#endif
