// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/compiler.h"

#include <errno.h>

#define MAX_TEMPORARIES ((512 + STACK_FRAME_KEY) / (int)sizeof(u64))

void compiler__fail(struct bpf_compiler *compiler, struct error *error)
{
	if (compiler->error)
		error__free(error);
	else
		compiler->error = error;
}

s16 compiler__push(struct bpf_compiler *compiler)
{
	if (++compiler->temporaries > MAX_TEMPORARIES)
		compiler__fail(compiler,
			       error__new(EINVAL, "An expression is nested too deeply for BPF."));
	return (s16)(STACK_FRAME_KEY - compiler->temporaries * (int)sizeof(u64));
}

void compiler__pop(struct bpf_compiler *compiler, int count)
{
	compiler->temporaries -= count;
}

void compile_failure(struct bpf_compiler *compiler, u64 failure, struct asm_label failed)
{
	asm__set(&compiler->code, R0, failure);
	asm__jump(&compiler->code, failed);
}

void compile_fault_if(struct bpf_compiler *compiler, enum bpf_register left, u8 test,
		      struct asm_label failed)
{
	struct assembler *code = &compiler->code;

	asm__move(code, R5, left);
	asm__set(code, R0, DATUM_FAULT);
	asm__jump_if_constant(code, R5, test, 0, failed);
}

void compile_count(struct bpf_compiler *compiler, enum runtime_counter counter)
{
	struct assembler *code = &compiler->code;

	asm__map_value(code, R1, compiler->runtime->globals_fd, counter * sizeof(u64));
	asm__set(code, R2, 1);
	asm__atomic(code, BPF_ADD, R1, 0, R2);
}
