// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/memory.h"

#define TAG_BITS 8

/* The kernel's addresses are negative. A program's wild pointer must not read them. */
static void jump_if_in_kernel(struct bpf_compiler *compiler, const struct expr *address,
			      struct asm_label in_kernel)
{
	struct assembler *code = &compiler->code;

	if (compiler->runtime->arch->tags_pointers) {
		asm__apply_constant(code, BPF_LSH, R3, TAG_BITS);
		asm__apply_constant(code, BPF_ARSH, R3, TAG_BITS);
	}
	if (!compiler->program->is_sleepable || expr__leads_into_kernel(address))
		asm__jump_if_constant(code, R3, BPF_JSLT, 0, in_kernel);
}

void compile_read(struct bpf_compiler *compiler, const struct expr *address,
		  struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	struct asm_label in_kernel = asm__label(code), done = asm__label(code);

	jump_if_in_kernel(compiler, address, in_kernel);
	asm__call(code, compiler->program->is_sleepable ? BPF_FUNC_copy_from_user :
							  BPF_FUNC_probe_read_user);
	if (asm__is_used(code, in_kernel)) {
		asm__jump(code, done);
		asm__place(code, in_kernel);
		asm__call(code, BPF_FUNC_probe_read_kernel);
	}
	asm__place(code, done);
	compile_fault_if(compiler, R0, BPF_JNE, failed);
}

/* No helper reads a string and may sleep, so this touches one more page after each failure. */
static void read_paged_string(struct bpf_compiler *compiler, u32 most, struct asm_label done)
{
	struct assembler *code = &compiler->code;
	struct asm_label again = asm__label(code);
	s16 destination = compiler__push(compiler), size = compiler__push(compiler);
	s16 address = compiler__push(compiler);

	asm__store(code, 8, FP, destination, R1);
	asm__store(code, 8, FP, size, R2);
	asm__store(code, 8, FP, address, R3);
	asm__set(code, COUNT, 0);
	asm__place(code, again);
	asm__call(code, BPF_FUNC_probe_read_user_str);
	asm__jump_if_constant(code, R0, BPF_JSGE, 0, done);
	asm__jump_if_constant(code, COUNT, BPF_JGE, (s32)most + SMALLEST_PAGE, done);
	asm__address(code, R1, FP, STACK_WORD);
	asm__set(code, R2, 1);
	asm__load(code, 8, R3, FP, address);
	asm__apply(code, BPF_ADD, R3, COUNT);
	asm__call(code, BPF_FUNC_copy_from_user);
	asm__jump_if_constant(code, R0, BPF_JSLT, 0, done);
	asm__apply_constant(code, BPF_ADD, COUNT, SMALLEST_PAGE);
	asm__load(code, 8, R1, FP, destination);
	asm__load(code, 8, R2, FP, size);
	asm__load(code, 8, R3, FP, address);
	asm__jump(code, again);
	compiler__pop(compiler, 3);
}

void compile_read_string(struct bpf_compiler *compiler, const struct expr *address, u32 most,
			 struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	struct asm_label in_kernel = asm__label(code), done = asm__label(code);
	struct asm_label is_empty = asm__label(code);

	jump_if_in_kernel(compiler, address, in_kernel);
	if (compiler->program->is_sleepable) {
		read_paged_string(compiler, most, done);
	} else {
		asm__call(code, BPF_FUNC_probe_read_user_str);
		asm__jump(code, done);
	}
	asm__place(code, in_kernel);
	asm__call(code, BPF_FUNC_probe_read_kernel_str);
	asm__place(code, done);
	compile_fault_if(compiler, R0, BPF_JSLT, failed);

	/* The result counts the NUL, but older kernels give 0 for a program's empty text. */
	asm__move(code, R0, R5);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, is_empty);
	asm__apply_constant(code, BPF_SUB, R0, 1);
	asm__place(code, is_empty);
}
