// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/fill.h"

#include <errno.h>

#include "util/bpf/expression.h"
#include "util/bpf/memory.h"
#include "util/bpf/record.h"

/* Where one datum goes. */
struct datum_slot {
	const struct datum *datum;
	s16 word, state; /* in the scratch slot */
	size_t room;	 /* of the whole record */
	struct asm_label failed, done;
};

void compile_head(struct bpf_compiler *compiler)
{
	struct assembler *code = &compiler->code;
	size_t head = scratch_record_offset(compiler->runtime);
	struct asm_label has_id = asm__label(code);

#define HEAD(name) ((s16)(head + offsetof(struct record_head, name)))
	compile_fact(compiler, HIT_TIME, has_id);
	asm__store(code, 8, SCRATCH, HEAD(time), R0);
	compile_id(compiler, has_id);
	asm__place(code, has_id);
	asm__store(code, 4, SCRATCH, HEAD(id), R0);
	asm__call(code, BPF_FUNC_get_smp_processor_id);
	asm__store(code, 4, SCRATCH, HEAD(cpu), R0);
	compile_task_ids(compiler);
	asm__store(code, 8, SCRATCH, HEAD(tid), R0);
	if (compiler->runtime->namespace_inode)
		asm__call(code, BPF_FUNC_get_current_pid_tgid);
	asm__store(code, 8, SCRATCH, HEAD(thread), R0);
	asm__map_value(code, R0, compiler->runtime->globals_fd, COUNTER_RING_FULL * sizeof(u64));
	asm__load(code, 8, R0, R0, 0);
	asm__store(code, 8, SCRATCH, HEAD(lost), R0);
	asm__address(code, R1, SCRATCH, HEAD(comm));
	asm__set(code, R2, sizeof(((struct record_head *)NULL)->comm));
	asm__call(code, BPF_FUNC_get_current_comm);
#undef HEAD
}

/* Points @to at the record's end. If @size bytes do not fit there, the datum is cut to nothing. */
static void find_room(struct bpf_compiler *compiler, const struct datum_slot *slot,
		      enum bpf_register to, size_t size)
{
	struct assembler *code = &compiler->code;
	struct asm_label fits = asm__label(code);

	asm__load(code, 8, R4, SCRATCH, SCRATCH_FIELD(record_size));
	asm__jump_if_constant(code, R4, BPF_JLE, (s32)(slot->room - size), fits);
	asm__store_constant(code, 8, SCRATCH, slot->word, 0);
	asm__store_constant(code, 1, SCRATCH, slot->state, DATUM_READ | RECORD_CUT);
	asm__jump(code, slot->done);
	asm__place(code, fits);
	asm__address(code, to, SCRATCH, (s32)scratch_record_offset(compiler->runtime));
	asm__apply(code, BPF_ADD, to, R4);
}

static void cut_to_limit(struct assembler *code, const struct datum_slot *slot,
			 enum bpf_register size)
{
	struct asm_label is_whole = asm__label(code);

	asm__jump_if_constant(code, size, BPF_JLE, (s32)slot->datum->limit, is_whole);
	asm__set(code, size, slot->datum->limit);
	asm__store_constant(code, 1, SCRATCH, slot->state, DATUM_READ | RECORD_CUT);
	asm__place(code, is_whole);
}

/* These four leave the number of bytes that they have appended in R0. */
static void compile_bytes(struct bpf_compiler *compiler, const struct datum_slot *slot)
{
	const struct datum *datum = slot->datum;
	const struct expr whole = { EXPR_CONSTANT, .number = datum->limit, .size = 1 };
	struct assembler *code = &compiler->code;

	compile_pair(compiler, datum->value, datum->length ?: &whole, slot->failed);
	asm__move(code, R3, R0);
	asm__move(code, R2, R1);
	cut_to_limit(code, slot, R2);
	asm__store(code, 8, SCRATCH, slot->word, R2);
	find_room(compiler, slot, R1, datum->limit);
	compile_read(compiler, datum->value, slot->failed);
	asm__load(code, 8, R0, SCRATCH, slot->word);
}

static void compile_string(struct bpf_compiler *compiler, const struct datum_slot *slot)
{
	struct assembler *code = &compiler->code;
	u32 size = slot->datum->limit + 2;

	compile_expr(compiler, slot->datum->value, slot->failed);
	asm__move(code, R3, R0);
	asm__set(code, R2, size);
	find_room(compiler, slot, R1, size);
	compile_read_string(compiler, slot->datum->value, size, slot->failed);
	cut_to_limit(code, slot, R0);
}

static void compile_chain(struct bpf_compiler *compiler, const struct datum_slot *slot)
{
	struct assembler *code = &compiler->code;
	s32 gap = slot->datum->value ? sizeof(u64) : 0;

	find_room(compiler, slot, COUNT, slot->datum->limit);
	asm__move(code, R1, HIT_REGISTERS);
	asm__address(code, R2, COUNT, gap);
	asm__set(code, R3, slot->datum->limit / sizeof(u64) * sizeof(u64) - gap);
	asm__set(code, R4, slot->datum->kind == DATUM_USER_CHAIN ? BPF_F_USER_STACK : 0);
	asm__call(code, BPF_FUNC_get_stack);
	compile_fault_if(compiler, R0, BPF_JSLT, slot->failed);
	if (gap) {
		asm__load(code, 8, R0, COUNT, sizeof(u64));
		asm__store(code, 8, COUNT, 0, R0);
		compile_expr(compiler, slot->datum->value, slot->failed);
		asm__store(code, 8, COUNT, sizeof(u64), R0);
	}
	asm__address(code, R0, R5, gap);
}

/* Leaves their address in R3. */
static void find_user_registers(struct bpf_compiler *compiler)
{
	struct assembler *code = &compiler->code;

	if (compiler->program->is_sleepable) {
		asm__move(code, R3, HIT_REGISTERS);
		return;
	}
	asm__call(code, BPF_FUNC_get_current_task_btf);
	asm__move(code, R1, R0);
	asm__call(code, BPF_FUNC_task_pt_regs);
	asm__move(code, R3, R0);
}

/* A read that passes the top of the stack fails whole, so this takes a page at a time. */
static void compile_user_state(struct bpf_compiler *compiler, const struct datum_slot *slot)
{
	const struct arch *arch = compiler->runtime->arch;
	s16 stack_pointer = (s16)arch__saved_offset(arch, arch->registers[arch->stack_pointer]);
	s32 most = (s32)slot->datum->limit - SMALLEST_PAGE;
	struct assembler *code = &compiler->code;
	struct asm_label again = asm__label(code), done = asm__label(code), cut = asm__label(code);
	s16 address = compiler__push(compiler), turns = compiler__push(compiler);

	find_user_registers(compiler);
	find_room(compiler, slot, COUNT, slot->datum->limit);
	asm__move(code, R1, COUNT);
	asm__set(code, R2, arch__saved_size(arch));
	asm__call(code, BPF_FUNC_probe_read_kernel);
	compile_fault_if(compiler, R0, BPF_JNE, slot->failed);
	asm__store_constant(code, 8, SCRATCH, slot->word, USER_REGISTERS_SIZE);
	asm__load(code, 8, R3, COUNT, stack_pointer);
	asm__set(code, R4, most / SMALLEST_PAGE + 2);
	asm__place(code, again);
	asm__store(code, 8, FP, turns, R4);
	asm__load(code, 8, R0, SCRATCH, slot->word);
	asm__jump_if_constant(code, R0, BPF_JGT, most, cut);
	asm__move(code, R1, COUNT);
	asm__apply(code, BPF_ADD, R1, R0);
	asm__move(code, R2, R3);
	asm__apply_constant(code, BPF_XOR, R2, -1);
	asm__apply_constant(code, BPF_AND, R2, SMALLEST_PAGE - 1);
	asm__apply_constant(code, BPF_ADD, R2, 1);
	asm__store(code, 8, FP, address, R3);
	asm__store(code, 8, FP, STACK_WORD, R2);
	asm__call(code, BPF_FUNC_probe_read_user);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, done);
	asm__load(code, 8, R2, FP, STACK_WORD);
	asm__load(code, 8, R0, SCRATCH, slot->word);
	asm__apply(code, BPF_ADD, R0, R2);
	asm__store(code, 8, SCRATCH, slot->word, R0);
	asm__load(code, 8, R3, FP, address);
	asm__apply(code, BPF_ADD, R3, R2);
	asm__load(code, 8, R4, FP, turns);
	asm__apply_constant(code, BPF_SUB, R4, 1);
	asm__jump_if_constant(code, R4, BPF_JNE, 0, again);
	asm__place(code, cut);
	asm__store_constant(code, 1, SCRATCH, slot->state, DATUM_READ | RECORD_CUT);
	asm__place(code, done);
	asm__load(code, 8, R0, SCRATCH, slot->word);
	compiler__pop(compiler, 2);
}

static void compile_datum(struct bpf_compiler *compiler, const struct datum_slot *slot)
{
	const struct datum *datum = slot->datum;
	struct assembler *code = &compiler->code;

	if (datum->condition) {
		compile_expr(compiler, datum->condition, slot->failed);
		asm__move(code, R1, R0);
		asm__set(code, R0, DATUM_SKIPPED);
		asm__jump_if_constant(code, R1, BPF_JEQ, 0, slot->failed);
	}
	if (datum->kind == DATUM_NUMBER)
		compile_expr(compiler, datum->value, slot->failed);
	else if (datum->kind == DATUM_BYTES)
		compile_bytes(compiler, slot);
	else if (datum->kind == DATUM_STRING)
		compile_string(compiler, slot);
	else if (datum->kind == DATUM_USER_STATE)
		compile_user_state(compiler, slot);
	else
		compile_chain(compiler, slot);
	asm__store(code, 8, SCRATCH, slot->word, R0);
	if (datum->kind != DATUM_NUMBER) {
		asm__load(code, 8, R1, SCRATCH, SCRATCH_FIELD(record_size));
		asm__apply(code, BPF_ADD, R1, R0);
		asm__store(code, 8, SCRATCH, SCRATCH_FIELD(record_size), R1);
	}
	if (asm__is_used(code, slot->failed)) {
		asm__jump(code, slot->done);
		asm__place(code, slot->failed);
		asm__store(code, 1, SCRATCH, slot->state, R0);
		asm__apply_constant(code, BPF_RSH, R0, FAILURE_REASON_SHIFT);
		asm__store(code, 8, SCRATCH, slot->word, R0);
	}
	asm__place(code, slot->done);
}

void compile_data(struct bpf_compiler *compiler, size_t room)
{
	const struct data *data = &compiler->handler->data;
	struct assembler *code = &compiler->code;
	size_t start = scratch_record_offset(compiler->runtime);
	size_t fixed = record__fixed_size(data->count);

	if (start + fixed > INT16_MAX) {
		compiler__fail(compiler,
			       error__new(EINVAL, "A probe has too many values for BPF."));
		return;
	}
	asm__store_constant(code, 8, SCRATCH, SCRATCH_FIELD(record_size), (s32)fixed);
	for (size_t at = record__state_offset(data->count, 0); at < fixed; at += sizeof(u64))
		asm__store_constant(code, 8, SCRATCH, (s16)(start + at), DATUM_READ);
	for (size_t i = 0; i < data->count; i++) {
		struct datum_slot slot = { &data->items[i], (s16)(start + record__word_offset(i)),
					   (s16)(start + record__state_offset(data->count, i)),
					   room };

		slot.failed = asm__label(code);
		slot.done = asm__label(code);
		compile_datum(compiler, &slot);
	}
}

/* Waking perf costs more than all the rest of a hit, so it is left asleep while there is room. */
void compile_send(struct bpf_compiler *compiler, enum bpf_register base, s16 size_offset,
		  size_t offset, size_t room, struct asm_label lost)
{
	const struct runtime *runtime = compiler->runtime;
	struct assembler *code = &compiler->code;
	struct asm_label has_flags = asm__label(code);

	asm__map(code, R1, runtime->ring_fd);
	asm__set(code, R2, BPF_RB_AVAIL_DATA);
	asm__call(code, BPF_FUNC_ringbuf_query);
	asm__set(code, R4, BPF_RB_NO_WAKEUP);
	asm__jump_if_constant(code, R0, BPF_JLT, (s32)(runtime->ring_size / 4), has_flags);
	asm__set(code, R4, BPF_RB_FORCE_WAKEUP);
	asm__place(code, has_flags);
	asm__load(code, 8, R3, base, size_offset);
	asm__jump_if_constant(code, R3, BPF_JGT, (s32)room, lost);
	asm__map(code, R1, runtime->ring_fd);
	asm__address(code, R2, base, (s32)offset);
	asm__call(code, BPF_FUNC_ringbuf_output);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, lost);
}
