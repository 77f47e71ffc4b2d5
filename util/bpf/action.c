// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/action.h"

#include "util/bpf/counting.h"
#include "util/bpf/expression.h"
#include "util/bpf/fill.h"

#define KEY_FIELD(name) ((s16)(STACK_FRAME_KEY + (int)offsetof(struct frame_key, name)))
#define HELD_SIZE ((s16)offsetof(struct frame_head, held_size))

static void compile_frame_key(struct bpf_compiler *compiler, struct asm_label failed)
{
	const struct frame_access *frame = &compiler->handler->frame;
	struct assembler *code = &compiler->code;

	asm__call(code, BPF_FUNC_get_current_pid_tgid);
	asm__store(code, 8, FP, KEY_FIELD(owner), R0);
	asm__apply_constant(code, BPF_RSH, R0, 32);
	asm__store(code, 4, FP, KEY_FIELD(process), R0);
	asm__store_constant(code, 4, FP, KEY_FIELD(function), (s32)frame->function);
	if (frame->owner) {
		compile_expr(compiler, frame->owner, failed);
		asm__store(code, 8, FP, KEY_FIELD(owner), R0);
	}
	if (frame->position)
		compile_expr(compiler, frame->position, failed);
	else
		asm__set(code, R0, 0);
	asm__store(code, 8, FP, KEY_FIELD(position), R0);
}

static void call_on_frames(struct bpf_compiler *compiler, enum bpf_func_id helper)
{
	const struct runtime *runtime = compiler->runtime;

	asm__map(&compiler->code, R1,
		 compiler->handler->frame.is_closed ? runtime->closed_frames_fd :
						      runtime->open_frames_fd);
	asm__address(&compiler->code, R2, FP, STACK_FRAME_KEY);
	asm__call(&compiler->code, helper);
}

static void find_frame(struct bpf_compiler *compiler)
{
	struct assembler *code = &compiler->code;
	struct asm_label done = asm__label(code);

	asm__set(code, FRAME, 0);
	compile_frame_key(compiler, done);
	call_on_frames(compiler, BPF_FUNC_map_lookup_elem);
	asm__move(code, FRAME, R0);
	asm__place(code, done);
}

/* A new frame is put together in the scratch slot, just ahead of the record that it may hold. */
static void begin_frame(struct bpf_compiler *compiler)
{
	const struct frame_access *frame = &compiler->handler->frame;
	struct assembler *code = &compiler->code;

	asm__address(code, FRAME, SCRATCH, sizeof(struct scratch_head));
	asm__store_constant(code, 8, FRAME, HELD_SIZE, 0);
	asm__store_constant(code, 8, FRAME, offsetof(struct frame_head, digest), 0);
	for (size_t i = 0; i < compiler->runtime->kept_count; i++) {
		size_t offset = frame_kept_offset(i);
		struct asm_label failed = asm__label(code);

		if (i < frame->kept.count) {
			compile_expr(compiler, frame->kept.items[i], failed);
			asm__store(code, 8, FRAME,
				   (s16)(offset + offsetof(struct kept_number, value)), R0);
		}
		asm__set(code, R0, i < frame->kept.count ? 0 : DATUM_UNKNOWN);
		asm__place(code, failed);
		asm__store(code, 8, FRAME, (s16)(offset + offsetof(struct kept_number, failure)),
			   R0);
	}
}

static void store_frame(struct bpf_compiler *compiler)
{
	struct assembler *code = &compiler->code;
	struct asm_label done = asm__label(code);

	compile_frame_key(compiler, done);
	asm__move(code, R3, FRAME);
	asm__set(code, R4, BPF_ANY);
	call_on_frames(compiler, BPF_FUNC_map_update_elem);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, done);

	/* An earlier call's frame must not pass for this one's. */
	call_on_frames(compiler, BPF_FUNC_map_delete_elem);
	compile_count(compiler, COUNTER_NO_FRAME);
	asm__place(code, done);
}

static void drop_frame(struct bpf_compiler *compiler)
{
	struct asm_label done = asm__label(&compiler->code);

	asm__jump_if_constant(&compiler->code, FRAME, BPF_JEQ, 0, done);
	call_on_frames(compiler, BPF_FUNC_map_delete_elem);
	asm__place(&compiler->code, done);
}

static void send(struct bpf_compiler *compiler, enum bpf_register base, s16 size_offset,
		 size_t offset, size_t room)
{
	struct assembler *code = &compiler->code;
	struct asm_label lost = asm__label(code), done = asm__label(code);

	compile_send(compiler, base, size_offset, offset, room, lost);
	asm__jump(code, done);
	asm__place(code, lost);
	compile_count(compiler, COUNTER_RING_FULL);
	asm__place(code, done);
}

static void send_record(struct bpf_compiler *compiler)
{
	const struct runtime *runtime = compiler->runtime;

	compile_head(compiler);
	compile_data(compiler, runtime->record_size);
	send(compiler, SCRATCH, SCRATCH_FIELD(record_size), scratch_record_offset(runtime),
	     runtime->record_size);
}

static void compile_action(struct bpf_compiler *compiler, struct asm_label skip)
{
	const struct runtime *runtime = compiler->runtime;
	struct assembler *code = &compiler->code;

	switch (compiler->handler->action) {
	case ACTION_NONE:
		break;
	case ACTION_SEND:
		send_record(compiler);
		break;
	case ACTION_HOLD:
		compile_head(compiler);
		compile_data(compiler, runtime->held_size);
		asm__load(code, 8, R0, SCRATCH, SCRATCH_FIELD(record_size));
		asm__store(code, 8, FRAME, HELD_SIZE, R0);
		break;
	case ACTION_RELEASE:
		if (!runtime->held_size)
			break;
		compile_fact(compiler, HIT_TIME, skip);
		send(compiler, FRAME, HELD_SIZE, frame_record_offset(runtime), runtime->held_size);
		send_record(compiler);
		break;
	case ACTION_TALLY:
		compile_tally(compiler, skip);
		break;
	}
}

/* Leaves out the end of a call whose entry was not taken. */
static void need_entry(struct bpf_compiler *compiler, s16 sign, struct asm_label skip)
{
	struct assembler *code = &compiler->code;

	asm__jump_if_constant(code, FRAME, BPF_JEQ, 0, skip);
	asm__load(code, 8, R0, FRAME, sign);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, skip);
}

static void compile_filter(struct bpf_compiler *compiler, struct asm_label skip)
{
	struct assembler *code = &compiler->code;
	struct asm_label failed = asm__label(code), tested = asm__label(code);

	compile_expr(compiler, compiler->handler->filter, failed);
	asm__jump(code, tested);
	asm__place(code, failed);
	if (!compiler->handler->heeds_entry)
		compile_count(compiler, COUNTER_UNTESTED);
	asm__jump(code, skip);
	asm__place(code, tested);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, skip);
}

void compile_handler(struct bpf_compiler *compiler, const struct handler *handler)
{
	struct assembler *code = &compiler->code;
	struct asm_label skip = asm__label(code);
	enum frame_use use = handler->frame.use;

	compiler->handler = handler;
	if (use == FRAME_OPENS)
		begin_frame(compiler);
	else if (use != FRAME_UNUSED)
		find_frame(compiler);
	if (handler->action == ACTION_RELEASE)
		need_entry(compiler, HELD_SIZE, skip);
	else if (handler->action == ACTION_TALLY && handler->tally.follows_entry)
		need_entry(compiler, offsetof(struct frame_head, digest), skip);
	if (handler->filter)
		compile_filter(compiler, skip);
	compile_action(compiler, skip);
	asm__place(code, skip);
	if (use == FRAME_OPENS)
		store_frame(compiler);
	else if (use == FRAME_CLOSES)
		drop_frame(compiler);
}
