// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/program.h"

#include <errno.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/strmap.h"
#include "util/bpf/action.h"
#include "util/bpf/expression.h"

/* Jumps have 16 bits, and the verifier lengthens a program as it inlines helpers. */
#define MAX_INSTRUCTIONS 24000

#define LOG_SIZE (4U << 20)

/* A result of 0 hides the hit from other readers of the event. Our own events have none. */
static void compile_return(struct bpf_compiler *compiler)
{
	asm__return(&compiler->code, compiler->program->type == BPF_PROG_TYPE_TRACEPOINT);
}

static void claim_scratch(struct bpf_compiler *compiler, struct asm_label skip)
{
	struct assembler *code = &compiler->code;
	struct asm_label again = asm__label(code), claimed = asm__label(code);

	asm__set(code, COUNT, 0);
	asm__place(code, again);
	asm__call(code, BPF_FUNC_get_smp_processor_id);
	asm__apply_constant(code, BPF_MUL, R0, SCRATCH_SLOTS);
	asm__apply(code, BPF_ADD, R0, COUNT);
	asm__store(code, 4, FP, STACK_WORD, R0);
	asm__map(code, R1, compiler->runtime->scratch_fd);
	asm__address(code, R2, FP, STACK_WORD);
	asm__call(code, BPF_FUNC_map_lookup_elem);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, skip);
	asm__move(code, SCRATCH, R0);
	asm__set(code, R1, 1);
	asm__atomic(code, BPF_XCHG, SCRATCH, SCRATCH_FIELD(is_claimed), R1);
	asm__jump_if_constant(code, R1, BPF_JEQ, 0, claimed);
	asm__apply_constant(code, BPF_ADD, COUNT, 1);
	asm__jump_if_constant(code, COUNT, BPF_JLT, SCRATCH_SLOTS, again);
	compile_count(compiler, COUNTER_NO_SCRATCH);
	asm__place(code, skip);
	compile_return(compiler);
	asm__place(code, claimed);
	asm__store_constant(code, 8, SCRATCH, SCRATCH_FIELD(time), 0);
}

static void compile_end(struct bpf_compiler *compiler)
{
	asm__store_constant(&compiler->code, 8, SCRATCH, SCRATCH_FIELD(is_claimed), 0);
	compile_return(compiler);
}

static struct error *too_large(void)
{
	return error__new(
		E2BIG,
		"A probe reads too many values, or tests too many patterns, for one BPF program.");
}

static void compile_case(struct bpf_compiler *compiler, const struct handler *handler)
{
	if (!handler->code) {
		compile_handler(compiler, handler);
		return;
	}
	asm__set(&compiler->code, R0, handler->id->number);
	handler->code->write(handler->code, &compiler->code);
}

/* With the ID in R0, and up to the end of the program. */
static struct shared_end compile_apart(struct bpf_compiler *compiler, struct arena *arena,
				       const struct handler *handler)
{
	struct bpf_compiler apart = {
		{ arena }, compiler->runtime, compiler->program, .has_id_in_scratch = true
	};
	struct assembler *code = &apart.code;

	if (handler->code) {
		handler->code->write(handler->code, code);
	} else {
		asm__store(code, 8, SCRATCH, SCRATCH_FIELD(id), R0);
		compile_handler(&apart, handler);
	}
	compile_end(&apart);
	if (apart.error || !asm__link(code))
		compiler__fail(compiler, apart.error ?: too_large());
	return (struct shared_end){ *code, hash_bytes((const char *)code->instructions.items,
						      code->instructions.count *
							      sizeof(struct bpf_insn)) };
}

static bool is_same_end(const struct shared_end *a, const struct shared_end *b)
{
	size_t count = a->code.instructions.count;

	return a->hash == b->hash && count == b->code.instructions.count &&
	       !memcmp(a->code.instructions.items, b->code.instructions.items,
		       count * sizeof(struct bpf_insn));
}

/* Places whose last handlers differ only in their IDs share that code: the verifier is slow. */
static void compile_last_case(struct bpf_compiler *compiler, const struct handler *handler)
{
	struct assembler *code = &compiler->code;
	struct shared_end own, *end = NULL;
	ARENA(scratch);

	if (compiler->program->cases.count == 1 || handler->id->kind != EXPR_CONSTANT) {
		compile_case(compiler, handler);
		compile_end(compiler);
		return;
	}
	own = compile_apart(compiler, &scratch, handler);
	vec_for_each(known, &compiler->shared_ends)
		end = is_same_end(known, &own) ? known : end;
	if (!end) {
		end = vec__push(code->arena, &compiler->shared_ends,
				(struct shared_end){ { code->arena }, own.hash, asm__label(code) });
		asm__append(&end->code, &own.code);
	}
	asm__set(code, R0, handler->id->number);
	asm__jump(code, end->label);
}

/* A binary search of @cases, which are sorted, for the selector's value in R0. */
static void compile_cases(struct bpf_compiler *compiler, const struct program_case *const *cases,
			  size_t count, struct asm_label stray)
{
	struct assembler *code = &compiler->code;
	struct asm_label upper = asm__label(code);
	size_t split = count / 2;

	if (!compiler->program->selector ||
	    cases[0]->selected_by == cases[count - 1]->selected_by) {
		if (compiler->program->selector) {
			asm__set(code, R1, cases[0]->selected_by);
			asm__jump_if(code, R0, BPF_JNE, R1, stray);
		}
		for (size_t i = 0; i + 1 < count; i++)
			compile_case(compiler, cases[i]->handler);
		compile_last_case(compiler, cases[count - 1]->handler);
		return;
	}
	while (cases[split]->selected_by == cases[0]->selected_by)
		split++;
	while (cases[split - 1]->selected_by == cases[split]->selected_by)
		split--;
	asm__set(code, R1, cases[split]->selected_by);
	asm__jump_if(code, R0, BPF_JGE, R1, upper);
	compile_cases(compiler, cases, split, stray);
	asm__place(code, upper);
	compile_cases(compiler, cases + split, count - split, stray);
}

/* Equal ones keep their order. */
static int compare_cases(const void *left, const void *right)
{
	const struct program_case *a = *(const struct program_case *const *)left;
	const struct program_case *b = *(const struct program_case *const *)right;

	return COMPARE(a->selected_by, b->selected_by) ?: COMPARE(a, b);
}

/*
 * Since Linux 6.13 a program's stack may be one for each CPU, although a uprobe's program can be
 * preempted by another run of itself. One that has a tail call keeps the task's, even if it is
 * dead.
 */
static void keep_own_stack(struct assembler *code)
{
	struct asm_label after = asm__label(code);

	asm__set(code, R0, 0);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, after);
	asm__call(code, BPF_FUNC_tail_call);
	asm__place(code, after);
}

static void compile_program(struct bpf_compiler *compiler)
{
	const struct program *program = compiler->program;
	struct assembler *code = &compiler->code;
	struct asm_label skip = asm__label(code), stray = asm__label(code);
	VEC(const struct program_case *) cases = {};

	vec_for_each(one, &program->cases)
		vec__push(code->arena, &cases, one);
	if (program->selector)
		vec__sort(&cases, compare_cases);
	asm__move(code, HIT_REGISTERS, R1);
	if (program->is_sleepable)
		keep_own_stack(code);
	if (program->guard)
		program->guard(program->state, code, skip);
	claim_scratch(compiler, skip);
	if (program->selector)
		compile_expr(compiler, program->selector, stray);
	if (cases.count)
		compile_cases(compiler, cases.items, cases.count, stray);
	vec_for_each(end, &compiler->shared_ends) {
		asm__place(code, end->label);
		if (asm__is_used(code, end->label))
			asm__append(code, &end->code);
	}
	asm__place(code, stray);
	if (!program->is_partial)
		compile_count(compiler, COUNTER_NO_CASE);
	compile_end(compiler);
}

static int try_load(const struct program *program, const struct runtime *runtime,
		    const struct assembler *code, struct bpf_prog_load_opts *options)
{
	return runtime->libbpf->bpf_prog_load(program->type, "perf_probe", "GPL",
					      code->instructions.items, code->instructions.count,
					      options);
}

struct error *program__load_code(const struct program *program, struct runtime *runtime,
				 struct assembler *code, int *fd)
{
	struct bpf_prog_load_opts options;
	int cause;

	if (code->instructions.count > MAX_INSTRUCTIONS || !asm__link(code))
		return too_large();
	memset(&options, 0, sizeof(options));
	options.sz = sizeof(options);
	options.expected_attach_type = program->attach_type;
	options.prog_flags = program->is_sleepable ? BPF_F_SLEEPABLE : 0;
	*fd = try_load(program, runtime, code, &options);
	if (*fd >= 0) {
		runtime__own(runtime, *fd);
		return NULL;
	}
	cause = errno;
	if (cause == E2BIG || cause == ERANGE)
		return too_large();
	if (log_level > 0) {
		options.log_buf = arena__alloc(code->arena, LOG_SIZE, 1);
		options.log_size = LOG_SIZE;
		options.log_level = 1;
		runtime__own(runtime, try_load(program, runtime, code, &options));
		for (char *rest = options.log_buf; rest;)
			pr_debug("%s\n", strsep(&rest, "\n"));
	}
	if (cause == EACCES || cause == EINVAL)
		return error__hint(
			error__new(
				EPROTO,
				"perf has written a BPF program that this kernel does not accept."),
			"That is a bug in perf. Please report it, with the output of -v.");
	return error__errno(cause, "The kernel has refused a BPF program");
}

struct error *program__load(const struct program *program, struct runtime *runtime, int *fd)
{
	ARENA(arena);
	struct bpf_compiler compiler = { { &arena }, runtime, program };

	compile_program(&compiler);
	return compiler.error ?: program__load_code(program, runtime, &compiler.code, fd);
}
