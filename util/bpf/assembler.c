// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/assembler.h"

#include <stdint.h>

static void emit(struct assembler *code, u8 opcode, u8 to, u8 from, s16 offset, s32 constant)
{
	if (!code->is_unreachable)
		vec__push(code->arena, &code->instructions,
			  (struct bpf_insn){ opcode, to, from, offset, constant });
}

/* The one instruction that takes two slots. @kind says what the kernel makes of the number. */
static void emit_wide(struct assembler *code, enum bpf_register to, u8 kind, u32 low, u32 high)
{
	emit(code, BPF_LD | BPF_DW, to, kind, 0, (s32)low);
	emit(code, 0, 0, 0, 0, (s32)high);
}

static void use_label(struct assembler *code, struct asm_label label)
{
	if (code->is_unreachable)
		return;
	code->labels.items[label.number].is_used = true;
	vec__push(code->arena, &code->jumps, (struct label_use){ code->instructions.count, label });
}

static u8 size_code(size_t size)
{
	return size == 1 ? BPF_B : size == 2 ? BPF_H : size == 4 ? BPF_W : BPF_DW;
}

struct asm_label asm__label(struct assembler *code)
{
	vec__push(code->arena, &code->labels, (struct label_state){});
	return (struct asm_label){ code->labels.count - 1 };
}

bool asm__is_used(const struct assembler *code, struct asm_label label)
{
	return code->labels.items[label.number].is_used;
}

void asm__place(struct assembler *code, struct asm_label label)
{
	code->labels.items[label.number].position = code->instructions.count;
	code->is_unreachable &= !asm__is_used(code, label);
}

void asm__move(struct assembler *code, enum bpf_register to, enum bpf_register from)
{
	if (to != from)
		asm__apply(code, BPF_MOV, to, from);
}

void asm__set(struct assembler *code, enum bpf_register to, u64 value)
{
	if ((s64)value == (s32)value)
		asm__apply_constant(code, BPF_MOV, to, (s32)value);
	else
		emit_wide(code, to, 0, value, value >> 32);
}

void asm__apply(struct assembler *code, u8 operation, enum bpf_register to, enum bpf_register with)
{
	emit(code, BPF_ALU64 | operation | BPF_X, to, with, 0, 0);
}

void asm__apply_constant(struct assembler *code, u8 operation, enum bpf_register to, s32 with)
{
	emit(code, BPF_ALU64 | operation | BPF_K, to, 0, 0, with);
}

void asm__address(struct assembler *code, enum bpf_register to, enum bpf_register base, s32 offset)
{
	asm__move(code, to, base);
	if (offset)
		asm__apply_constant(code, BPF_ADD, to, offset);
}

void asm__map(struct assembler *code, enum bpf_register to, int fd)
{
	emit_wide(code, to, BPF_PSEUDO_MAP_FD, fd, 0);
}

void asm__map_value(struct assembler *code, enum bpf_register to, int fd, u32 offset)
{
	emit_wide(code, to, BPF_PSEUDO_MAP_VALUE, fd, offset);
}

void asm__load(struct assembler *code, size_t size, enum bpf_register to, enum bpf_register base,
	       s16 offset)
{
	emit(code, BPF_LDX | BPF_MEM | size_code(size), to, base, offset, 0);
}

void asm__store(struct assembler *code, size_t size, enum bpf_register base, s16 offset,
		enum bpf_register from)
{
	emit(code, BPF_STX | BPF_MEM | size_code(size), base, from, offset, 0);
}

void asm__store_constant(struct assembler *code, size_t size, enum bpf_register base, s16 offset,
			 s32 value)
{
	emit(code, BPF_ST | BPF_MEM | size_code(size), base, 0, offset, value);
}

void asm__atomic(struct assembler *code, u32 operation, enum bpf_register base, s16 offset,
		 enum bpf_register with)
{
	emit(code, BPF_STX | BPF_ATOMIC | BPF_DW, base, with, offset, (s32)operation);
}

void asm__jump(struct assembler *code, struct asm_label label)
{
	use_label(code, label);
	emit(code, BPF_JMP | BPF_JA, 0, 0, 0, 0);
	code->is_unreachable = true;
}

void asm__jump_if(struct assembler *code, enum bpf_register left, u8 test, enum bpf_register right,
		  struct asm_label label)
{
	use_label(code, label);
	emit(code, BPF_JMP | test | BPF_X, left, right, 0, 0);
}

void asm__jump_if_constant(struct assembler *code, enum bpf_register left, u8 test, s32 right,
			   struct asm_label label)
{
	use_label(code, label);
	emit(code, BPF_JMP | test | BPF_K, left, 0, 0, right);
}

void asm__call(struct assembler *code, enum bpf_func_id helper)
{
	emit(code, BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

void asm__return(struct assembler *code, s32 result)
{
	asm__set(code, R0, result);
	emit(code, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
	code->is_unreachable = true;
}

void asm__append(struct assembler *code, const struct assembler *whole)
{
	vec_for_each(instruction, &whole->instructions)
		vec__push(code->arena, &code->instructions, *instruction);
	code->is_unreachable = true;
}

bool asm__link(struct assembler *code)
{
	vec_for_each(use, &code->jumps) {
		struct bpf_insn *instruction = &code->instructions.items[use->position];
		s64 distance = (s64)code->labels.items[use->label.number].position -
			       (s64)use->position - 1;

		if (distance < INT16_MIN || distance > INT16_MAX)
			return false;
		instruction->off = (s16)distance;
	}
	return true;
}
