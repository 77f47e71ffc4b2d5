// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/expression.h"

#include <errno.h>

#include "util/bpf/match.h"
#include "util/bpf/memory.h"

static void refuse(struct bpf_compiler *compiler, const struct expr *expr)
{
	compiler__fail(compiler,
		       error__new(EINVAL, "A value of kind %d cannot be compiled. This is a bug.",
				  expr->kind));
}

static void compile_bits(struct assembler *code, enum bpf_register value, unsigned int shift,
			 unsigned int width, bool is_signed)
{
	if (shift + width < 64)
		asm__apply_constant(code, BPF_LSH, value, (s32)(64 - shift - width));
	if (width < 64)
		asm__apply_constant(code, is_signed ? BPF_ARSH : BPF_RSH, value, (s32)(64 - width));
}

static void compile_saved_register(struct bpf_compiler *compiler, const char *name, size_t size,
				   struct asm_label failed)
{
	int offset = name ? arch__saved_offset(compiler->runtime->arch, name) : -1;

	if (offset < 0) {
		compile_failure(compiler,
				DATUM_ABSENT | ABSENT_FLOAT_REGISTER << FAILURE_REASON_SHIFT,
				failed);
		return;
	}
	asm__load(&compiler->code, 8, R0, HIT_REGISTERS, (s16)offset);
	compile_bits(&compiler->code, R0, 0, size * 8, false);
}

static void compile_register(struct bpf_compiler *compiler, const struct expr *expr,
			     struct asm_label failed)
{
	const struct arch *arch =
		compiler->handler ? compiler->handler->arch : compiler->runtime->arch;

	if (compiler->program->type != BPF_PROG_TYPE_KPROBE)
		asm__load(&compiler->code, 8, R0, HIT_REGISTERS, (s16)(expr->number * sizeof(u64)));
	else
		compile_saved_register(compiler, arch__register_name(arch, expr->number),
				       arch->pointer_size, failed);
}

void compile_task_ids(struct bpf_compiler *compiler)
{
	const struct runtime *runtime = compiler->runtime;
	struct assembler *code = &compiler->code;

	if (!runtime->namespace_inode) {
		asm__call(code, BPF_FUNC_get_current_pid_tgid);
		return;
	}
	asm__set(code, R1, runtime->namespace_device);
	asm__set(code, R2, runtime->namespace_inode);
	asm__address(code, R3, FP, STACK_WORD);
	asm__set(code, R4, sizeof(struct bpf_pidns_info));
	asm__call(code, BPF_FUNC_get_ns_current_pid_tgid);
	asm__load(code, 8, R0, FP, STACK_WORD);
}

/* The clock is read once for each hit, so that a filter sees the duration that is printed. */
static void compile_time(struct assembler *code)
{
	struct asm_label is_known = asm__label(code);

	asm__load(code, 8, R0, SCRATCH, SCRATCH_FIELD(time));
	asm__jump_if_constant(code, R0, BPF_JNE, 0, is_known);
	asm__call(code, BPF_FUNC_ktime_get_ns);
	asm__store(code, 8, SCRATCH, SCRATCH_FIELD(time), R0);
	asm__place(code, is_known);
}

static void compile_comm(struct assembler *code)
{
	asm__address(code, R1, SCRATCH, SCRATCH_FIELD(comm));
	asm__store(code, 8, SCRATCH, SCRATCH_FIELD(address), R1);
	asm__set(code, R2, sizeof(((struct scratch_head *)NULL)->comm));
	asm__call(code, BPF_FUNC_get_current_comm);
	asm__load(code, 8, R0, SCRATCH, SCRATCH_FIELD(address));
}

void compile_fact(struct bpf_compiler *compiler, enum hit_fact fact, struct asm_label failed)
{
	struct assembler *code = &compiler->code;

	switch (fact) {
	case HIT_PID:
	case HIT_TID:
		compile_task_ids(compiler);
		compile_bits(code, R0, fact == HIT_PID ? 32 : 0, 32, false);
		break;
	case HIT_CPU:
		asm__call(code, BPF_FUNC_get_smp_processor_id);
		break;
	case HIT_COMM:
		compile_comm(code);
		break;
	case HIT_TASK:
		asm__call(code, BPF_FUNC_get_current_task);
		break;
	case HIT_TIME:
		compile_time(code);
		break;
	case HIT_THREAD:
		asm__call(code, BPF_FUNC_get_current_pid_tgid);
		break;
	case HIT_ADDRESS:
		compile_saved_register(compiler, compiler->runtime->arch->instruction_pointer, 8,
				       failed);
		break;
	case HIT_COOKIE:
	case HIT_FUNCTION:
		asm__move(code, R1, HIT_REGISTERS);
		asm__call(code,
			  fact == HIT_COOKIE ? BPF_FUNC_get_attach_cookie : BPF_FUNC_get_func_ip);
		break;
	}
}

static void compile_kept(struct bpf_compiler *compiler, u64 index, struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	size_t offset = frame_kept_offset(index);

	asm__set(code, R0, DATUM_UNKNOWN);
	if (!compiler->handler || compiler->handler->frame.use == FRAME_UNUSED ||
	    index >= compiler->runtime->kept_count) {
		asm__jump(code, failed);
		return;
	}
	asm__jump_if_constant(code, FRAME, BPF_JEQ, 0, failed);
	asm__load(code, 8, R0, FRAME, (s16)(offset + offsetof(struct kept_number, failure)));
	asm__jump_if_constant(code, R0, BPF_JNE, 0, failed);
	asm__load(code, 8, R0, FRAME, (s16)(offset + offsetof(struct kept_number, value)));
}

static void compile_load(struct bpf_compiler *compiler, const struct expr *load,
			 struct asm_label failed)
{
	struct assembler *code = &compiler->code;

	if (!load->number || load->number > sizeof(u64))
		refuse(compiler, load);
	compile_expr(compiler, load->operands[0], failed);
	asm__move(code, R3, R0);
	asm__store_constant(code, 8, FP, STACK_WORD, 0);
	asm__address(code, R1, FP, STACK_WORD);
	asm__set(code, R2, load->number);
	compile_read(compiler, load->operands[0], failed);
	asm__load(code, 8, R0, FP, STACK_WORD);
}

void compile_pair(struct bpf_compiler *compiler, const struct expr *left, const struct expr *right,
		  struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	bool starts_left = left->size >= right->size;
	s16 first;

	if (right->kind == EXPR_CONSTANT) {
		compile_expr(compiler, left, failed);
		asm__set(code, R1, right->number);
		return;
	}
	/* With the larger first, a tree of N nodes needs at most log N temporaries. */
	compile_expr(compiler, starts_left ? left : right, failed);
	first = compiler__push(compiler);
	asm__store(code, 8, FP, first, R0);
	compile_expr(compiler, starts_left ? right : left, failed);
	if (starts_left)
		asm__move(code, R1, R0);
	asm__load(code, 8, starts_left ? R0 : R1, FP, first);
	compiler__pop(compiler, 1);
}

static void compile_select(struct bpf_compiler *compiler, const struct expr *select,
			   struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	struct asm_label otherwise = asm__label(code), done = asm__label(code);

	compile_expr(compiler, select->operands[2], failed);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, otherwise);
	compile_expr(compiler, select->operands[0], failed);
	asm__jump(code, done);
	asm__place(code, otherwise);
	compile_expr(compiler, select->operands[1], failed);
	asm__place(code, done);
}

static void compile_logic(struct bpf_compiler *compiler, const struct expr *expr,
			  struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	struct asm_label second = asm__label(code), decided = asm__label(code);
	struct asm_label done = asm__label(code);
	bool verdict = expr->kind == EXPR_EITHER;
	u8 decides = verdict ? BPF_JNE : BPF_JEQ;
	s16 first_failure;

	compile_expr(compiler, expr->operands[0], second);
	asm__jump_if_constant(code, R0, decides, 0, decided);
	asm__set(code, R0, 0);
	asm__place(code, second);
	/* If the verifier knew the number, it would go through the match once for each. */
	if (expr__has(expr->operands[1], EXPR_MATCH)) {
		asm__store(code, 8, SCRATCH, SCRATCH_FIELD(address), R0);
		asm__load(code, 8, R0, SCRATCH, SCRATCH_FIELD(address));
	}
	first_failure = compiler__push(compiler);
	asm__store(code, 8, FP, first_failure, R0);
	compile_expr(compiler, expr->operands[1], failed);
	asm__jump_if_constant(code, R0, decides, 0, decided);
	asm__load(code, 8, R0, FP, first_failure);
	compiler__pop(compiler, 1);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, failed);
	asm__set(code, R0, !verdict);
	asm__jump(code, done);
	asm__place(code, decided);
	asm__set(code, R0, verdict);
	asm__place(code, done);
}

/* @sign is all ones or 0. */
static void negate_if(struct assembler *code, enum bpf_register value, enum bpf_register sign)
{
	asm__apply(code, BPF_XOR, value, sign);
	asm__apply(code, BPF_SUB, value, sign);
}

static void take_sign(struct assembler *code, enum bpf_register value, enum bpf_register sign)
{
	asm__move(code, sign, value);
	asm__apply_constant(code, BPF_ARSH, sign, 63);
	negate_if(code, value, sign);
}

/* Linux 6.1 divides only unsigned numbers. */
static void compile_division(struct bpf_compiler *compiler, const struct expr *expr,
			     struct asm_label failed)
{
	struct assembler *code = &compiler->code;

	asm__move(code, R2, R0);
	compile_fault_if(compiler, R1, BPF_JEQ, failed);
	asm__move(code, R0, R2);
	if (expr->is_signed) {
		take_sign(code, R0, R2);
		take_sign(code, R1, R3);
		if (expr->kind == EXPR_DIVIDE)
			asm__apply(code, BPF_XOR, R2, R3);
	}
	asm__apply(code, expr->kind == EXPR_DIVIDE ? BPF_DIV : BPF_MOD, R0, R1);
	if (expr->is_signed)
		negate_if(code, R0, R2);
}

/* A shift by 64 or more moves every bit out. */
static void compile_shift(struct assembler *code, u8 operation)
{
	struct asm_label is_short = asm__label(code);

	asm__jump_if_constant(code, R1, BPF_JLT, 64, is_short);
	asm__apply_constant(code, operation, R0, 1);
	asm__set(code, R1, 63);
	asm__place(code, is_short);
	asm__apply(code, operation, R0, R1);
}

static void compile_comparison(struct assembler *code, const struct expr *expr)
{
	static const u8 tests[][2] = {
		[EXPR_EQUAL] = { BPF_JEQ, BPF_JEQ },	[EXPR_UNEQUAL] = { BPF_JNE, BPF_JNE },
		[EXPR_LESS] = { BPF_JLT, BPF_JSLT },	[EXPR_AT_MOST] = { BPF_JLE, BPF_JSLE },
		[EXPR_GREATER] = { BPF_JGT, BPF_JSGT }, [EXPR_AT_LEAST] = { BPF_JGE, BPF_JSGE },
	};
	struct asm_label done = asm__label(code);

	asm__move(code, R2, R0);
	asm__set(code, R0, 1);
	asm__jump_if(code, R2, tests[expr->kind][expr->is_signed], R1, done);
	asm__set(code, R0, 0);
	asm__place(code, done);
}

static void compile_binary(struct bpf_compiler *compiler, const struct expr *expr,
			   struct asm_label failed)
{
	static const u8 operations[] = {
		[EXPR_ADD] = BPF_ADD, [EXPR_SUBTRACT] = BPF_SUB, [EXPR_MULTIPLY] = BPF_MUL,
		[EXPR_AND] = BPF_AND, [EXPR_OR] = BPF_OR,	 [EXPR_XOR] = BPF_XOR,
	};
	struct assembler *code = &compiler->code;

	compile_pair(compiler, expr->operands[0], expr->operands[1], failed);
	if (expr->kind == EXPR_MATCH) {
		compile_match(compiler, expr, failed);
	} else if (expr->kind == EXPR_JOIN) {
		compile_bits(code, R0, 0, expr->width, false);
		if (expr->width < 64) {
			asm__apply_constant(code, BPF_LSH, R1, expr->width);
			asm__apply(code, BPF_OR, R0, R1);
		}
	} else if (expr->kind == EXPR_SHIFT_LEFT) {
		compile_shift(code, BPF_LSH);
	} else if (expr->kind == EXPR_SHIFT_RIGHT) {
		compile_shift(code, expr->is_signed ? BPF_ARSH : BPF_RSH);
	} else if (expr->kind == EXPR_DIVIDE || expr->kind == EXPR_REMAINDER) {
		compile_division(compiler, expr, failed);
	} else if (expr->kind >= EXPR_EQUAL) {
		compile_comparison(code, expr);
	} else {
		asm__apply(code, operations[expr->kind], R0, R1);
	}
}

void compile_expr(struct bpf_compiler *compiler, const struct expr *expr, struct asm_label failed)
{
	switch (expr->kind) {
	case EXPR_CONSTANT:
		asm__set(&compiler->code, R0, expr->number);
		break;
	case EXPR_REGISTER:
		compile_register(compiler, expr, failed);
		break;
	case EXPR_RAW:
		if (expr->name[0] == '%')
			compile_saved_register(compiler, expr->name + 1, sizeof(u64), failed);
		else
			refuse(compiler, expr);
		break;
	case EXPR_IMAGE:
		if (compiler->handler && compiler->handler->image)
			compile_expr(compiler, compiler->handler->image, failed);
		else
			refuse(compiler, expr);
		break;
	case EXPR_CONTEXT:
		compile_fact(compiler, expr->number, failed);
		break;
	case EXPR_KEPT:
		compile_kept(compiler, expr->number, failed);
		break;
	case EXPR_ABSENT:
		compile_failure(compiler, DATUM_ABSENT | expr->number << FAILURE_REASON_SHIFT,
				failed);
		break;
	case EXPR_LOAD:
		compile_load(compiler, expr, failed);
		break;
	case EXPR_BITS:
		compile_expr(compiler, expr->operands[0], failed);
		compile_bits(&compiler->code, R0, expr->shift, expr->width, expr->is_signed);
		break;
	case EXPR_SELECT:
		compile_select(compiler, expr, failed);
		break;
	case EXPR_BOTH:
	case EXPR_EITHER:
		compile_logic(compiler, expr, failed);
		break;
	default:
		if (expr__operand_count(expr) == 2)
			compile_binary(compiler, expr, failed);
		else
			refuse(compiler, expr);
	}
}

void compile_id(struct bpf_compiler *compiler, struct asm_label failed)
{
	if (compiler->has_id_in_scratch)
		asm__load(&compiler->code, 8, R0, SCRATCH, SCRATCH_FIELD(id));
	else
		compile_expr(compiler, compiler->handler->id, failed);
}
