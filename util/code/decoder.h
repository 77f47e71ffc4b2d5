/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_DECODER_H
#define PERF_CODE_DECODER_H

#include "util/code/effect.h"

/*
 * Private to this folder. A decoder is given an instruction's site and bytes, of which @left can be
 * read, and fills in the rest. It leaves the length 0 if it cannot.
 */

void decode_arm64(struct instruction *instruction, size_t left);
void decode_ppc64le(struct instruction *instruction, size_t left);
void decode_riscv64(struct instruction *instruction, size_t left);
void decode_s390x(struct instruction *instruction, size_t left);

/* For x86 and 32-bit Arm. It closes with @arena. */
struct capstone;

struct error *capstone__open(struct arena *arena, const struct arch *arch, bool is_thumb,
			     struct capstone **result);

/* Starts to load the library on another thread, which ends before @arena does. */
void capstone__preload(struct arena *arena);
void capstone__decode(struct capstone *capstone, struct instruction *instruction, size_t left);

/* Each fills in a zeroed @effect for an instruction that is no call. False if it is not known. */
bool x86_64_effect(const struct instruction *instruction, struct effect *effect);
bool arm64_effect(u32 word, struct effect *effect);
bool ppc64le_effect(u32 word, struct effect *effect);

/* The integer registers that @word sets for certain, with bit N for rN. */
u32 ppc_results(u32 word);

static inline s64 sign_extend(u64 value, unsigned int bits)
{
	return (s64)(value << (64 - bits)) >> (64 - bits);
}

#endif
