/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_COMPILER_H
#define PERF_BPF_COMPILER_H

#include "util/bpf/program.h"
#include "util/bpf/scratch.h"

/*
 * What the files that write a program share. The code is that of a plain stack machine: each
 * expression leaves its value in R0, or jumps to a label with its failure there.
 */

#define HIT_REGISTERS R6 /* the program's context */
#define SCRATCH R7
#define FRAME R8 /* 0 if the call has none */
#define COUNT R9 /* a counter or a pointer that outlasts helpers; an expression may change it */

#define SCRATCH_FIELD(name) ((s16)offsetof(struct scratch_head, name))

/* The stack, from the top. Temporaries follow. */
#define STACK_WORD (-8) /* what a helper fills */
#define STACK_FRAME_KEY (STACK_WORD - (int)sizeof(struct frame_key))

/* A datum's state, and above it the reason if that is DATUM_ABSENT. Never 0. */
#define FAILURE_REASON_SHIFT 8

struct bpf_compiler {
	struct assembler code;
	struct runtime *runtime;
	const struct program *program;
	const struct handler *handler; /* NULL while the selector is compiled */
	bool has_id_in_scratch;
	int temporaries;
	VEC(struct shared_end {
		struct assembler code; /* linked */
		u32 hash;
		struct asm_label label;
	})
	shared_ends;
	struct error *error; /* the first; the code is then worthless */
};

void compiler__fail(struct bpf_compiler *compiler, struct error *error);

/* A word of the stack. They are given back in the opposite order. */
s16 compiler__push(struct bpf_compiler *compiler);
void compiler__pop(struct bpf_compiler *compiler, int count);

void compile_failure(struct bpf_compiler *compiler, u64 failure, struct asm_label failed);

/* Fails with DATUM_FAULT if @left passes @test against 0. Else R5 has its value, and R0 none. */
void compile_fault_if(struct bpf_compiler *compiler, enum bpf_register left, u8 test,
		      struct asm_label failed);

/* Adds one to @counter. */
void compile_count(struct bpf_compiler *compiler, enum runtime_counter counter);

#endif
