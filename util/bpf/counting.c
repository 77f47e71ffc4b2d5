// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/counting.h"

#include <sys/param.h>

#include "util/bpf/expression.h"
#include "util/bpf/fill.h"
#include "util/bpf/record.h"
#include "util/bpf/tally.h"

#define MULTIPLIER 0x9e3779b97f4a7c15ULL
#define MAX_DIGITS 20
#define MAX_RACES 16

#define TALLY(name) ((s16)offsetof(struct tally_counts, name))
#define ENTRY_DIGEST ((s16)offsetof(struct frame_head, digest))

/* Where the record has a measure's word. */
static s16 measure_at(const struct bpf_compiler *compiler, size_t which)
{
	return (s16)(scratch_record_offset(compiler->runtime) +
		     record__word_offset(compiler->handler->tally.measures + which));
}

/* Stirs R1 into the digest in R0, with the multiplier in R2. No two words give the same. */
static void stir(struct assembler *code)
{
	asm__apply(code, BPF_XOR, R0, R1);
	for (int round = 0; round < 2; round++) {
		asm__apply(code, BPF_MUL, R0, R2);
		asm__move(code, R1, R0);
		asm__apply_constant(code, BPF_RSH, R1, 32);
		asm__apply(code, BPF_XOR, R0, R1);
	}
}

static void load_era(struct bpf_compiler *compiler, enum bpf_register to)
{
	struct assembler *code = &compiler->code;

	asm__map_value(code, to, compiler->runtime->globals_fd, COUNTER_ERA * sizeof(u64));
	asm__load(code, 8, to, to, 0);
}

/* Stirs in the sign, the first two digits and the length of the number to spread. */
static void stir_bucket(struct bpf_compiler *compiler)
{
	struct assembler *code = &compiler->code;
	struct asm_label again = asm__label(code), done = asm__label(code);

	asm__load(code, 8, R1, SCRATCH, measure_at(compiler, 1));
	asm__set(code, R3, 0);
	if (compiler->handler->tally.is_signed) {
		asm__move(code, R3, R1);
		asm__apply_constant(code, BPF_ARSH, R3, 63);
		asm__apply(code, BPF_XOR, R1, R3);
		asm__apply(code, BPF_SUB, R1, R3);
	}
	asm__set(code, R4, 0);
	asm__place(code, again);
	asm__jump_if_constant(code, R1, BPF_JLT, 100, done);
	asm__apply_constant(code, BPF_DIV, R1, 10);
	asm__apply_constant(code, BPF_ADD, R4, 100);
	asm__jump_if_constant(code, R4, BPF_JLT, 100 * MAX_DIGITS, again);
	asm__place(code, done);
	asm__apply(code, BPF_ADD, R1, R4);
	asm__apply(code, BPF_XOR, R1, R3);
	stir(code);
	load_era(compiler, R1);
	asm__store(code, 8, SCRATCH, SCRATCH_FIELD(era), R1);
	asm__apply_constant(code, BPF_AND, R1, 1);
	stir(code);
}

/* The bytes of strings and the like, from @start of the record to at most @end. */
static void stir_bytes(struct bpf_compiler *compiler, size_t start, size_t end)
{
	struct assembler *code = &compiler->code;
	s32 record = (s32)scratch_record_offset(compiler->runtime);
	struct asm_label again = asm__label(code), done = asm__label(code);

	asm__load(code, 8, R5, SCRATCH, SCRATCH_FIELD(record_size));
	asm__jump_if_constant(code, R5, BPF_JGT, (s32)end, done);
	asm__address(code, R3, SCRATCH, record);
	asm__apply(code, BPF_ADD, R3, R5);
	asm__store_constant(code, 8, R3, 0, 0);
	asm__address(code, R3, SCRATCH, record + (s32)start);
	asm__set(code, R4, start);
	asm__place(code, again);
	asm__load(code, 8, R1, R3, 0);
	stir(code);
	asm__apply_constant(code, BPF_ADD, R3, sizeof(u64));
	asm__apply_constant(code, BPF_ADD, R4, sizeof(u64));
	asm__jump_if_constant(code, R4, BPF_JGE, (s32)end, done);
	asm__jump_if(code, R4, BPF_JLT, R5, again);
	asm__place(code, done);
}

static void compile_digest(struct bpf_compiler *compiler, struct asm_label skip)
{
	const struct handler *handler = compiler->handler;
	const struct runtime *runtime = compiler->runtime;
	struct assembler *code = &compiler->code;
	size_t record = scratch_record_offset(runtime);
	size_t fixed = record__fixed_size(handler->data.count);
	size_t end = MIN(record__max_size(&handler->data), runtime->record_size);

	compile_id(compiler, skip);
	asm__move(code, R1, R0);
	if (handler->tally.follows_entry)
		asm__load(code, 8, R0, FRAME, ENTRY_DIGEST);
	else
		asm__set(code, R0, runtime->seed);
	asm__set(code, R2, MULTIPLIER);
	stir(code);
	for (size_t at = record + record__word_offset(0); at < record + fixed; at += sizeof(u64)) {
		if ((s16)at == measure_at(compiler, 0) || (s16)at == measure_at(compiler, 1))
			continue;
		asm__load(code, 8, R1, SCRATCH, (s16)at);
		stir(code);
	}
	if (handler->tally.has_spread)
		stir_bucket(compiler);
	if (end > fixed)
		stir_bytes(compiler, fixed, end);
}

static void call_on_tallies(struct bpf_compiler *compiler, enum bpf_func_id helper, s16 digest)
{
	asm__map(&compiler->code, R1, compiler->runtime->tallies_fd);
	asm__address(&compiler->code, R2, FP, digest);
	asm__call(&compiler->code, helper);
}

/* Leaves it in R0. */
static void find_tally(struct bpf_compiler *compiler, s16 digest, struct asm_label skip)
{
	struct assembler *code = &compiler->code;
	struct asm_label found = asm__label(code);
	int words = sizeof(struct tally_counts) / sizeof(u64);
	s16 empty = 0;

	call_on_tallies(compiler, BPF_FUNC_map_lookup_elem, digest);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, found);
	for (int i = 0; i < words; i++) {
		empty = compiler__push(compiler);
		asm__store_constant(code, 8, FP, empty, 0);
	}
	asm__address(code, R3, FP, empty);
	asm__set(code, R4, BPF_NOEXIST);
	call_on_tallies(compiler, BPF_FUNC_map_update_elem, digest);
	compiler__pop(compiler, words);
	call_on_tallies(compiler, BPF_FUNC_map_lookup_elem, digest);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, found);
	compile_count(compiler, COUNTER_NO_TALLY);
	asm__jump(code, skip);
	asm__place(code, found);
}

/* Makes a member of the tally at least R1. It loses a race only to a number that has raised it. */
static void raise_to(struct assembler *code, s16 member)
{
	struct asm_label again = asm__label(code), done = asm__label(code);

	asm__set(code, R3, MAX_RACES);
	asm__place(code, again);
	asm__load(code, 8, R0, COUNT, member);
	asm__jump_if(code, R0, BPF_JGE, R1, done);
	asm__atomic(code, BPF_CMPXCHG, COUNT, member, R1);
	asm__apply_constant(code, BPF_SUB, R3, 1);
	asm__jump_if_constant(code, R3, BPF_JNE, 0, again);
	asm__place(code, done);
}

static void join_era(struct assembler *code)
{
	struct asm_label done = asm__label(code);

	asm__load(code, 8, R1, SCRATCH, SCRATCH_FIELD(era));
	asm__load(code, 8, R0, COUNT, TALLY(era));
	asm__jump_if(code, R0, BPF_JEQ, R1, done);
	asm__store_constant(code, 8, COUNT, TALLY(most), 0);
	asm__store_constant(code, 8, COUNT, TALLY(inverted_least), 0);
	asm__store(code, 8, COUNT, TALLY(era), R1);
	asm__place(code, done);
}

/* The count comes last, so that a reader who sees it sees the rest. */
static void add_measures(struct bpf_compiler *compiler)
{
	const struct tally_rule *rule = &compiler->handler->tally;
	struct assembler *code = &compiler->code;

	if (rule->has_sum) {
		asm__load(code, 8, R1, SCRATCH, measure_at(compiler, 0));
		asm__atomic(code, BPF_ADD, COUNT, TALLY(sum), R1);
		asm__apply_constant(code, rule->has_signed_sum ? BPF_ARSH : BPF_RSH, R1, 32);
		asm__atomic(code, BPF_ADD, COUNT, TALLY(upper_sum), R1);
	}
	if (rule->has_spread) {
		join_era(code);
		asm__load(code, 8, R1, SCRATCH, measure_at(compiler, 1));
		asm__atomic(code, BPF_ADD, COUNT, TALLY(total), R1);
		asm__set(code, R2, rank_bias(rule->is_signed));
		asm__apply(code, BPF_XOR, R1, R2);
		raise_to(code, TALLY(most));
		asm__apply_constant(code, BPF_XOR, R1, -1);
		raise_to(code, TALLY(inverted_least));
	}
	asm__set(code, R1, 1);
	asm__atomic(code, BPF_ADD, COUNT, TALLY(count), R1);
}

/* If the ring is full, the next hit tries again. */
static void announce(struct bpf_compiler *compiler, s16 digest, struct asm_label skip)
{
	const struct runtime *runtime = compiler->runtime;
	struct assembler *code = &compiler->code;

	asm__load(code, 8, R0, COUNT, TALLY(is_announced));
	asm__jump_if_constant(code, R0, BPF_JNE, 0, skip);
	asm__load(code, 8, R0, FP, digest);
	asm__store(code, 8, SCRATCH, measure_at(compiler, 0), R0);
	if (compiler->handler->tally.follows_entry)
		asm__load(code, 8, R0, FRAME, ENTRY_DIGEST);
	else
		asm__set(code, R0, 0);
	asm__store(code, 8, SCRATCH, measure_at(compiler, 1), R0);
	compile_head(compiler);
	compile_send(compiler, SCRATCH, SCRATCH_FIELD(record_size), scratch_record_offset(runtime),
		     runtime->record_size, skip);
	asm__store_constant(code, 8, COUNT, TALLY(is_announced), 1);
}

void compile_tally(struct bpf_compiler *compiler, struct asm_label skip)
{
	const struct handler *handler = compiler->handler;
	struct assembler *code = &compiler->code;
	s16 digest;

	compile_data(compiler, compiler->runtime->record_size);
	compile_digest(compiler, skip);
	digest = compiler__push(compiler);
	asm__store(code, 8, FP, digest, R0);
	find_tally(compiler, digest, skip);
	asm__move(code, COUNT, R0);
	add_measures(compiler);
	if (handler->frame.use == FRAME_OPENS) {
		asm__load(code, 8, R0, FP, digest);
		asm__store(code, 8, FRAME, ENTRY_DIGEST, R0);
	}
	announce(compiler, digest, skip);
	compiler__pop(compiler, 1);
}
