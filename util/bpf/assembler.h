/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_ASSEMBLER_H
#define PERF_BPF_ASSEMBLER_H

#include <linux/bpf.h>

#include "util/base/vec.h"

/* Writes BPF instructions. An operation is BPF_ADD or the like, a test BPF_JEQ, a size in bytes. */

enum bpf_register {
	R0, /* a helper's result */
	R1, /* R1 to R5 are its arguments, and do not survive the call */
	R2,
	R3,
	R4,
	R5,
	R6,
	R7,
	R8,
	R9,
	FP,
};

struct asm_label {
	u32 number;
};

struct label_state {
	size_t position;
	bool is_used;
};

struct label_use {
	size_t position;
	struct asm_label label;
};

/* All zeros but the arena is empty. */
struct assembler {
	struct arena *arena;
	VEC(struct bpf_insn) instructions;
	VEC(struct label_state) labels;
	VEC(struct label_use) jumps;
	bool is_unreachable; /* the verifier refuses dead code, so none is written */
};

struct asm_label asm__label(struct assembler *code);

bool asm__is_used(const struct assembler *code, struct asm_label label);

/* A label that only later jumps lead to must be placed in code that is reached. */
void asm__place(struct assembler *code, struct asm_label label);

void asm__move(struct assembler *code, enum bpf_register to, enum bpf_register from);
void asm__set(struct assembler *code, enum bpf_register to, u64 value);
void asm__apply(struct assembler *code, u8 operation, enum bpf_register to, enum bpf_register with);
void asm__apply_constant(struct assembler *code, u8 operation, enum bpf_register to, s32 with);

/* @to = @base + @offset */
void asm__address(struct assembler *code, enum bpf_register to, enum bpf_register base, s32 offset);

/* A map, as helpers take it; and the address of byte @offset of an array's only value. */
void asm__map(struct assembler *code, enum bpf_register to, int fd);
void asm__map_value(struct assembler *code, enum bpf_register to, int fd, u32 offset);

void asm__load(struct assembler *code, size_t size, enum bpf_register to, enum bpf_register base,
	       s16 offset);
void asm__store(struct assembler *code, size_t size, enum bpf_register base, s16 offset,
		enum bpf_register from);
void asm__store_constant(struct assembler *code, size_t size, enum bpf_register base, s16 offset,
			 s32 value);

/* On 8 bytes. @operation is BPF_ADD, BPF_XCHG or the like. */
void asm__atomic(struct assembler *code, u32 operation, enum bpf_register base, s16 offset,
		 enum bpf_register with);

void asm__jump(struct assembler *code, struct asm_label label);
void asm__jump_if(struct assembler *code, enum bpf_register left, u8 test, enum bpf_register right,
		  struct asm_label label);
void asm__jump_if_constant(struct assembler *code, enum bpf_register left, u8 test, s32 right,
			   struct asm_label label);

void asm__call(struct assembler *code, enum bpf_func_id helper);
void asm__return(struct assembler *code, s32 result);

/* Appends code that is linked, and that does not run on past its end. */
void asm__append(struct assembler *code, const struct assembler *whole);

/* Fills in the jumps. False if one is too long for an instruction. */
bool asm__link(struct assembler *code);

#endif
