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
static size_t deciding_length(const struct expr *match)
{
	const struct expr *length = match->operands[1];
	const char *star = strchr(match->name, '*');
	u64 most = star && star[1] ? MAX_MATCHED : MIN(strlen(match->name) + 1, MAX_MATCHED);

	return length->kind == EXPR_CONSTANT ? MIN(most, length->number) : most;
}

static void copy_text(struct bpf_compiler *compiler, const struct expr *match,
		      struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	const struct expr *length = match->operands[1];
	s32 text = (s32)scratch_text_offset(compiler->runtime);
	size_t most = deciding_length(match);
	struct asm_label is_short = asm__label(code);

	asm__move(code, R3, R0);
	asm__move(code, R2, R1);
	asm__address(code, R1, SCRATCH, text);
	if (length->kind == EXPR_CONSTANT) {
		asm__set(code, R2, most + 1);
		compile_read_string(compiler, match->operands[0], most + 1, failed);
		return;
	}
	asm__jump_if_constant(code, R2, BPF_JLE, (s32)most, is_short);
	asm__set(code, R2, most);
	asm__place(code, is_short);
	asm__move(code, R4, R1);
	asm__apply(code, BPF_ADD, R4, R2);
	asm__store_constant(code, 1, R4, 0, 0);
	compile_read(compiler, match->operands[0], failed);
}

void compile_match(struct bpf_compiler *compiler, const struct expr *match, struct asm_label failed)
{
	const struct loaded_pattern *pattern = find_pattern(compiler, match->name);
	struct assembler *code = &compiler->code;
	struct asm_label again = asm__label(code), done = asm__label(code);

	copy_text(compiler, match, failed);
	asm__map_value(code, R2, pattern->fd, 0);
	asm__address(code, R3, SCRATCH, (s32)scratch_text_offset(compiler->runtime));
	asm__set(code, R4, deciding_length(match) + 1);
	asm__set(code, R0, 0);
	asm__place(code, again);
	asm__load(code, 1, R1, R3, 0);
	asm__apply_constant(code, BPF_LSH, R0, 8);
	asm__apply(code, BPF_ADD, R0, R1);
	asm__apply_constant(code, BPF_LSH, R0, 1);
	asm__apply(code, BPF_ADD, R0, R2);
	asm__load(code, 2, R0, R0, 0);
	asm__apply_constant(code, BPF_ADD, R3, 1);
	asm__apply_constant(code, BPF_SUB, R4, 1);
	asm__jump_if_constant(code, R4, BPF_JEQ, 0, done);

	/* The way out comes first, or the verifier would put one aside for each character. */
	asm__jump_if_constant(code, R0, BPF_JLT, (s32)pattern->state_count, again);
	asm__place(code, done);
	asm__apply_constant(code, BPF_AND, R0, AUTOMATON_ACCEPTS ^ AUTOMATON_REJECTS);
}
