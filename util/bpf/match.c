// SPDX-License-Identifier: GPL-2.0
/* The text is copied and taken through an automaton. Not by bpf_loop(), which needs the JIT. */
#include "util/bpf/match.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "util/bpf/automaton.h"
#include "util/bpf/memory.h"

struct loaded_pattern {
	int fd;
	size_t state_count;
};

static struct error *load_pattern(struct runtime *runtime, const char *pattern,
				  struct loaded_pattern *loaded)
{
	struct automaton automaton = {};
	u32 key = 0;
	ARENA(arena);

	TRY(automaton__of_glob(&arena, pattern, &automaton));
	loaded->state_count = automaton.count;
	TRY(runtime__new_map(runtime, BPF_MAP_TYPE_ARRAY, sizeof(key),
			     automaton.count * sizeof(*automaton.items), 1, &loaded->fd));
	if (runtime->libbpf->bpf_map_update_elem(loaded->fd, &key, automaton.items, BPF_ANY))
		return error__errno(errno, "Failed to fill a BPF map");
	return NULL;
}

static const struct loaded_pattern *find_pattern(struct bpf_compiler *compiler, const char *pattern)
{
	struct runtime *runtime = compiler->runtime;
	struct loaded_pattern *loaded = strmap__get(&runtime->patterns, pattern);
	struct error *error;

	if (loaded)
		return loaded;
	loaded = arena__new(runtime->context->arena, struct loaded_pattern);
	error = load_pattern(runtime, pattern, loaded);
	if (error)
		compiler__fail(compiler, error);
	else
		strmap__set(runtime->context->arena, &runtime->patterns, pattern, loaded);
	return loaded;
}

/* One character more than the pattern has decides, unless a star comes before its end. */
static size_t count_copied(const struct bpf_compiler *compiler, const struct expr *match)
{
	const struct expr *length = match->operands[1];
	const char *star = strchr(match->name, '*');
	size_t most = compiler->runtime->max_matched;

	most = (star && star[1] ? most : MIN(strlen(match->name), most)) + 1;
	return length->kind == EXPR_CONSTANT ? MIN(most, length->number) : most;
}

/* Leaves in R0 how many bytes it has copied. */
static void copy_text(struct bpf_compiler *compiler, const struct expr *match, size_t most,
		      struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	struct asm_label is_short = asm__label(code);

	asm__move(code, R3, R0);
	asm__move(code, R2, R1);
	asm__address(code, R1, SCRATCH,
		     (s32)scratch_text_offset(compiler->runtime) + AUTOMATON_STRIDE);
	if (match->number == TEXT_TO_NUL) {
		asm__set(code, R2, most + 1);
		compile_read_string(compiler, match->operands[0], most + 1, failed);
		return;
	}
	asm__jump_if_constant(code, R2, BPF_JLE, (s32)most, is_short);
	asm__set(code, R2, most);
	asm__place(code, is_short);
	asm__move(code, COUNT, R2);
	compile_read(compiler, match->operands[0], failed);
	asm__move(code, R0, COUNT);
}

/* From the state in R0 to the next, with the table in R2 and the text in R3. */
static void take_character(struct assembler *code, const struct loaded_pattern *pattern, s16 index)
{
	asm__load(code, 1, R1, R3, index);
	asm__apply_constant(code, BPF_AND, R0, (s32)pattern->state_count - 1);
	asm__apply_constant(code, BPF_LSH, R0, 8);
	asm__apply(code, BPF_ADD, R0, R1);
	asm__apply_constant(code, BPF_LSH, R0, 1);
	asm__apply(code, BPF_ADD, R0, R2);
	asm__load(code, 2, R0, R0, 0);
}

/* The verifier goes through each turn, and each way out of one, so a turn takes a whole stride. */
static void run_automaton(struct bpf_compiler *compiler, const struct loaded_pattern *pattern,
			  size_t most)
{
	struct assembler *code = &compiler->code;
	struct asm_label is_bounded = asm__label(code), again = asm__label(code);

	asm__move(code, R4, R0);
	asm__apply_constant(code, BPF_DIV, R4, AUTOMATON_STRIDE);
	asm__jump_if_constant(code, R4, BPF_JLE, (s32)(most / AUTOMATON_STRIDE), is_bounded);
	asm__set(code, R4, 0);
	asm__place(code, is_bounded);
	asm__apply_constant(code, BPF_AND, R0, AUTOMATON_STRIDE - 1);
	asm__map_value(code, R2, pattern->fd, 0);
	asm__address(code, R3, SCRATCH, (s32)scratch_text_offset(compiler->runtime));
	asm__apply(code, BPF_ADD, R3, R0);
	asm__apply_constant(code, BPF_ADD, R0, AUTOMATON_PADDING);
	asm__place(code, again);
	for (s16 i = 0; i < AUTOMATON_STRIDE; i++)
		take_character(code, pattern, i);
	asm__apply_constant(code, BPF_ADD, R3, AUTOMATON_STRIDE);
	asm__apply_constant(code, BPF_SUB, R4, 1);
	asm__jump_if_constant(code, R4, BPF_JSGE, 0, again);
}

void compile_match(struct bpf_compiler *compiler, const struct expr *match, struct asm_label failed)
{
	const struct loaded_pattern *pattern = find_pattern(compiler, match->name);
	struct assembler *code = &compiler->code;
	struct asm_label is_decided = asm__label(code);
	size_t most = count_copied(compiler, match);

	copy_text(compiler, match, most, failed);
	asm__move(code, COUNT, R0);
	run_automaton(compiler, pattern, most);
	if (most > compiler->runtime->max_matched) {
		asm__jump_if_constant(code, COUNT, BPF_JLT, (s32)most, is_decided);
		asm__move(code, R1, R0);
		asm__apply_constant(code, BPF_AND, R1, (s32)pattern->state_count - 1);
		asm__jump_if_constant(code, R1, BPF_JLE, AUTOMATON_ACCEPTS, is_decided);
		compile_failure(compiler, DATUM_ABSENT | ABSENT_LONG_TEXT << FAILURE_REASON_SHIFT,
				failed);
		asm__place(code, is_decided);
	}
	asm__apply_constant(code, BPF_RSH, R0, AUTOMATON_FITS_SHIFT);
}
