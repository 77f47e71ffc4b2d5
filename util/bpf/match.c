// SPDX-License-Identifier: GPL-2.0
/* The text is copied, and bpf_loop() takes it through an automaton: the verifier sees one step. */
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

/* On the stack, for the callback. */
struct match_progress {
	u64 text, table, state_count, state;
};

#define PROGRESS(name) ((s16)offsetof(struct match_progress, name))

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
static size_t deciding_length(const char *pattern)
{
	const char *star = strchr(pattern, '*');

	return star && star[1] ? MAX_MATCHED : MIN(strlen(pattern) + 1, (size_t)MAX_MATCHED);
}

static void copy_text(struct bpf_compiler *compiler, const struct expr *match,
		      struct asm_label failed)
{
	struct assembler *code = &compiler->code;
	const struct expr *length = match->operands[1];
	s32 text = (s32)scratch_text_offset(compiler->runtime);
	size_t most = deciding_length(match->name);
	struct asm_label is_short = asm__label(code);

	asm__move(code, R3, R0);
	asm__move(code, R2, R1);
	asm__address(code, R1, SCRATCH, text);
	if (length->kind == EXPR_CONSTANT) {
		most = MIN(most, (size_t)length->number) + 1;
		asm__set(code, R2, most);
		compile_read_string(compiler, match->operands[0], most, failed);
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
	int words = sizeof(struct match_progress) / sizeof(u64);
	s16 progress = 0;

	copy_text(compiler, match, failed);
	for (int i = 0; i < words; i++)
		progress = compiler__push(compiler);
	asm__address(code, R3, FP, progress);
	asm__address(code, R1, SCRATCH, (s32)scratch_text_offset(compiler->runtime));
	asm__store(code, 8, FP, (s16)(progress + PROGRESS(text)), R1);
	asm__map_value(code, R1, pattern->fd, 0);
	asm__store(code, 8, FP, (s16)(progress + PROGRESS(table)), R1);
	asm__set(code, R1, pattern->state_count);
	asm__store(code, 8, FP, (s16)(progress + PROGRESS(state_count)), R1);

	/* The state starts at 0. If the verifier knew that, Linux 6.1 would take it for final. */
	asm__store_constant(code, 8, SCRATCH, SCRATCH_FIELD(address), 0);
	asm__load(code, 8, R1, SCRATCH, SCRATCH_FIELD(address));
	asm__store(code, 8, FP, (s16)(progress + PROGRESS(state)), R1);
	asm__set(code, R1, MAX_MATCHED + 1);
	asm__function(code, R2, compiler->match_step);
	asm__set(code, R4, 0);
	asm__call(code, BPF_FUNC_loop);
	asm__load(code, 8, R0, FP, (s16)(progress + PROGRESS(state)));
	asm__apply_constant(code, BPF_AND, R0, AUTOMATON_ACCEPTS ^ AUTOMATON_REJECTS);
	compiler__pop(compiler, words);
}

/* R1 is the position in the text, and R2 the struct match_progress. */
void compile_match_step(struct bpf_compiler *compiler)
{
	struct assembler *code = &compiler->code;
	struct asm_label stop = asm__label(code);

	asm__place(code, compiler->match_step);
	asm__load(code, 8, R3, R2, PROGRESS(state));
	asm__load(code, 8, R4, R2, PROGRESS(state_count));
	asm__jump_if(code, R3, BPF_JGE, R4, stop);
	asm__jump_if_constant(code, R1, BPF_JGT, MAX_MATCHED, stop);
	asm__load(code, 8, R4, R2, PROGRESS(text));
	asm__apply(code, BPF_ADD, R4, R1);
	asm__load(code, 1, R1, R4, 0);
	asm__apply_constant(code, BPF_LSH, R3, 8);
	asm__apply(code, BPF_ADD, R3, R1);
	asm__apply_constant(code, BPF_LSH, R3, 1);
	asm__load(code, 8, R4, R2, PROGRESS(table));
	asm__apply(code, BPF_ADD, R4, R3);
	asm__load(code, 2, R3, R4, 0);
	asm__store(code, 8, R2, PROGRESS(state), R3);
	asm__return(code, 0);
	asm__place(code, stop);
	asm__return(code, 1);
}
