// SPDX-License-Identifier: GPL-2.0
#include "util/follow/recorder.h"

#include <sys/param.h>

/* A thread's slot goes by its ID. One that loses it to another has its recording cut short. */
#define THREAD_SLOTS 16384
#define COUNTED_CPUS 256
#define CACHE_LINE 64

#define KERNEL_STACK_SIZE (16 << 10)
#define PROGRAM_STACK_SIZE (1 << 30)

#define CONTEXT R6
#define SLOT R8
#define RECORD R9

/* On the program's stack, below all that a handler's compiler keeps between handlers. */
#define SAVED_ID (-496)
#define SAVED_THREAD (-504)
#define SAVED_WORD (-512)

#define IN_SLOT(name) ((s16)offsetof(struct thread_slot, name))
#define IN_RECORD(name) ((s16)offsetof(struct sighting, name))

struct thread_slot {
	u64 thread; /* 0 if none is inside */
	u64 position, return_address;
	u64 sightings;
};

struct recorder_writer {
	const struct call_recorder *recorder;
	struct assembler *code;
	struct asm_label outside, done;
};

static void load_saved(const struct recorder_writer *writer, enum bpf_register to, const char *name)
{
	asm__load(writer->code, 8, to, CONTEXT,
		  (s16)arch__saved_offset(writer->recorder->runtime->arch, name));
}

static void load_register(const struct recorder_writer *writer, enum bpf_register to, u64 number)
{
	load_saved(writer, to, arch__register_name(writer->recorder->runtime->arch, number));
}

static void load_stack_pointer(const struct recorder_writer *writer, enum bpf_register to)
{
	load_register(writer, to, writer->recorder->runtime->arch->stack_pointer);
}

/* The idle threads all have the ID 0, so they go by their CPUs. */
static void find_slot(const struct recorder_writer *writer)
{
	struct assembler *code = writer->code;
	struct asm_label has_id = asm__label(code);

	asm__call(code, BPF_FUNC_get_current_pid_tgid);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, has_id);
	asm__call(code, BPF_FUNC_get_smp_processor_id);
	asm__apply_constant(code, BPF_XOR, R0, -1);
	asm__place(code, has_id);
	asm__store(code, 8, FP, SAVED_THREAD, R0);
	asm__move(code, R1, R0);
	asm__apply_constant(code, BPF_AND, R1, THREAD_SLOTS - 1);
	asm__apply_constant(code, BPF_MUL, R1, sizeof(struct thread_slot));
	asm__map_value(code, SLOT, writer->recorder->threads_fd, 0);
	asm__apply(code, BPF_ADD, SLOT, R1);
}

/* Leaves the word at the program's address R3 in R0. */
static void read_word(struct assembler *code)
{
	asm__address(code, R1, FP, SAVED_WORD);
	asm__set(code, R2, sizeof(u64));
	asm__call(code, BPF_FUNC_probe_read_user);
	asm__load(code, 8, R0, FP, SAVED_WORD);
}

/* An exception passes no exit, but the return address is soon overwritten. */
static void jump_unless_inside(const struct recorder_writer *writer, struct asm_label outside)
{
	bool is_in_kernel = writer->recorder->is_in_kernel;
	struct assembler *code = writer->code;
	struct asm_label is_alive = asm__label(code);

	asm__load(code, 8, R1, SLOT, IN_SLOT(thread));
	asm__jump_if(code, R0, BPF_JNE, R1, outside);
	if (!is_in_kernel) {
		asm__load(code, 8, R3, SLOT, IN_SLOT(position));
		read_word(code);
		asm__load(code, 8, R1, SLOT, IN_SLOT(return_address));
		asm__jump_if(code, R0, BPF_JEQ, R1, is_alive);
		asm__store_constant(code, 8, SLOT, IN_SLOT(thread), 0);
		asm__jump(code, outside);
		asm__place(code, is_alive);
	}
	asm__load(code, 8, R1, SLOT, IN_SLOT(position));
	load_stack_pointer(writer, R2);
	asm__apply(code, BPF_SUB, R1, R2);
	if (is_in_kernel)
		asm__apply_constant(code, BPF_ADD, R1,
				    (s32)writer->recorder->runtime->arch->call_pushes);
	asm__jump_if_constant(code, R1, BPF_JGT,
			      is_in_kernel ? KERNEL_STACK_SIZE : PROGRAM_STACK_SIZE, outside);
}

/* A call that is deeper in the same stack belongs to the recording. */
static void open_recording(const struct recorder_writer *writer)
{
	struct assembler *code = writer->code;
	struct asm_label is_new = asm__label(code), is_open = asm__label(code);

	jump_unless_inside(writer, is_new);
	asm__load(code, 8, R1, SLOT, IN_SLOT(position));
	asm__jump_if(code, R2, BPF_JLT, R1, is_open);
	asm__place(code, is_new);
	load_stack_pointer(writer, R3);
	asm__store(code, 8, SLOT, IN_SLOT(position), R3);
	if (!writer->recorder->is_in_kernel) {
		read_word(code);
		asm__store(code, 8, SLOT, IN_SLOT(return_address), R0);
	}
	asm__store_constant(code, 8, SLOT, IN_SLOT(sightings), 0);
	asm__load(code, 8, R0, FP, SAVED_THREAD);
	asm__store(code, 8, SLOT, IN_SLOT(thread), R0);
	asm__place(code, is_open);
}

/* The kernel's return probe hits after the return, and a program's at it. */
static void close_recording(const struct recorder_writer *writer)
{
	const struct call_recorder *recorder = writer->recorder;
	struct assembler *code = writer->code;
	struct asm_label goes_on = asm__label(code);

	asm__load(code, 8, R1, SLOT, IN_SLOT(position));
	load_stack_pointer(writer, R2);
	if (recorder->is_in_kernel)
		asm__apply_constant(code, BPF_ADD, R1, (s32)recorder->runtime->arch->call_pushes);
	asm__jump_if(code, R1, BPF_JNE, R2, goes_on);
	asm__store_constant(code, 8, SLOT, IN_SLOT(thread), 0);
	asm__place(code, goes_on);
}

/* A read that passes the top of the stack fails as a whole. */
static void copy_stack(const struct recorder_writer *writer)
{
	struct assembler *code = writer->code;
	struct asm_label done = asm__label(code);

	for (s32 size = SIGHTED_STACK; size >= 8; size /= size > 128 ? 2 : 4) {
		asm__store_constant(code, 2, RECORD, IN_RECORD(stack_size), size);
		asm__address(code, R1, RECORD, IN_RECORD(stack));
		asm__set(code, R2, size);
		load_stack_pointer(writer, R3);
		asm__call(code, writer->recorder->is_in_kernel ? BPF_FUNC_probe_read_kernel :
								 BPF_FUNC_probe_read_user);
		asm__jump_if_constant(code, R0, BPF_JEQ, 0, done);
	}
	asm__store_constant(code, 2, RECORD, IN_RECORD(stack_size), 0);
	asm__place(code, done);
}

static void copy_red_zone(const struct recorder_writer *writer)
{
	struct assembler *code = writer->code;
	struct asm_label done = asm__label(code);

	asm__store_constant(code, 2, RECORD, IN_RECORD(red_zone_size), 0);
	if (writer->recorder->is_in_kernel)
		return;
	asm__address(code, R1, RECORD, IN_RECORD(red_zone));
	asm__set(code, R2, RED_ZONE);
	load_stack_pointer(writer, R3);
	asm__apply_constant(code, BPF_SUB, R3, RED_ZONE);
	asm__call(code, BPF_FUNC_probe_read_user);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, done);
	asm__store_constant(code, 2, RECORD, IN_RECORD(red_zone_size), RED_ZONE);
	asm__place(code, done);
}

/* The arguments' types are not known here, and a kernel's address may be that of a device. */
static void copy_text(const struct recorder_writer *writer, unsigned int index)
{
	s16 text = (s16)(IN_RECORD(texts) + index * SNAPSHOT_TEXT_SIZE);
	struct assembler *code = writer->code;
	struct asm_label done = asm__label(code);

	asm__store_constant(code, 1, RECORD, (s16)(text + SNAPSHOT_TEXT_SIZE - 1),
			    SNAPSHOT_NO_TEXT);
	load_register(writer, R3, writer->recorder->runtime->arch->argument_registers[index]);
	asm__jump_if_constant(code, R3, BPF_JSLT, 0x10000, done);
	asm__address(code, R1, RECORD, text);
	asm__set(code, R2, SNAPSHOT_TEXT_SIZE - 1);
	asm__call(code, BPF_FUNC_probe_read_user_str);
	asm__jump_if_constant(code, R0, BPF_JSLT, 0, done);
	asm__store_constant(code, 1, RECORD, (s16)(text + SNAPSHOT_TEXT_SIZE - 1), 0);
	asm__place(code, done);
}

static void fill_record(const struct recorder_writer *writer)
{
	const struct arch *arch = writer->recorder->runtime->arch;
	struct assembler *code = writer->code;

	asm__load(code, 8, R0, FP, SAVED_ID);
	asm__apply_constant(code, BPF_OR, R0, (s32)RECORD_OF_COMPANION);
	asm__store(code, 4, RECORD, IN_RECORD(head.id), R0);
	asm__call(code, BPF_FUNC_ktime_get_ns);
	asm__store(code, 8, RECORD, IN_RECORD(head.time), R0);
	asm__call(code, BPF_FUNC_get_current_pid_tgid);
	asm__store(code, 8, RECORD, IN_RECORD(head.thread), R0);
	asm__call(code, BPF_FUNC_get_smp_processor_id);
	asm__store(code, 4, RECORD, IN_RECORD(head.cpu), R0);
	asm__load(code, 8, R0, FP, SAVED_WORD);
	asm__store(code, 4, RECORD, IN_RECORD(sequence), R0);
	load_saved(writer, R0, arch->instruction_pointer);
	asm__store(code, 8, RECORD, IN_RECORD(address), R0);
	load_saved(writer, R0, arch->operations->flags_register);
	asm__store(code, 8, RECORD, IN_RECORD(flags), R0);
	for (unsigned int i = 0; i < REPLAYED_REGISTERS; i++) {
		load_register(writer, R0, i);
		asm__store(code, 8, RECORD, (s16)(IN_RECORD(registers) + i * sizeof(u64)), R0);
	}
	copy_stack(writer);
	copy_red_zone(writer);
	for (unsigned int i = 0; writer->recorder->reads_texts && i < SNAPSHOT_TEXTS; i++)
		copy_text(writer, i);
}

static size_t size_of_record(const struct call_recorder *recorder)
{
	if (recorder->reads_texts)
		return sizeof(struct sighting);
	return recorder->is_in_kernel ? offsetof(struct sighting, red_zone) :
					offsetof(struct sighting, texts);
}

/* A record that finds no room still takes a number, so the reader sees the gap. */
static void send_record(const struct recorder_writer *writer, bool is_linked)
{
	const struct call_recorder *recorder = writer->recorder;
	struct assembler *code = writer->code;

	asm__load(code, 8, R0, SLOT, IN_SLOT(sightings));
	asm__jump_if_constant(code, R0, BPF_JGE, MAX_SIGHTINGS, writer->done);
	asm__store(code, 8, FP, SAVED_WORD, R0);
	asm__apply_constant(code, BPF_ADD, R0, 1);
	asm__store(code, 8, SLOT, IN_SLOT(sightings), R0);
	asm__map(code, R1, recorder->runtime->ring_fd);
	asm__set(code, R2, size_of_record(recorder));
	asm__set(code, R3, 0);
	asm__call(code, BPF_FUNC_ringbuf_reserve);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, writer->done);
	asm__move(code, RECORD, R0);
	fill_record(writer);
	if (is_linked) {
		asm__move(code, R1, CONTEXT);
		asm__call(code, BPF_FUNC_get_func_ip);
		asm__store(code, 8, RECORD, IN_RECORD(function), R0);
	}
	asm__move(code, R1, RECORD);
	asm__set(code, R2, BPF_RB_NO_WAKEUP);
	asm__call(code, BPF_FUNC_ringbuf_submit);
}

static void count_stranger(const struct recorder_writer *writer)
{
	struct assembler *code = writer->code;

	asm__call(code, BPF_FUNC_get_smp_processor_id);
	asm__apply_constant(code, BPF_AND, R0, COUNTED_CPUS - 1);
	asm__apply_constant(code, BPF_MUL, R0, CACHE_LINE);
	asm__map_value(code, R1, writer->recorder->strangers_fd, 0);
	asm__apply(code, BPF_ADD, R1, R0);
	asm__load(code, 8, R0, R1, 0);
	asm__apply_constant(code, BPF_ADD, R0, 1);
	asm__store(code, 8, R1, 0, R0);
}

static void write_duty(const struct handwritten *handwritten, struct assembler *code)
{
	const struct recorder_code *own = (const struct recorder_code *)handwritten;
	struct recorder_writer writer = { own->recorder, code, asm__label(code), asm__label(code) };

	asm__store(code, 8, FP, SAVED_ID, R0);
	find_slot(&writer);
	if (own->duty == DUTY_OPENS)
		open_recording(&writer);
	else
		jump_unless_inside(&writer, writer.outside);
	if (own->duty == DUTY_CLOSES)
		close_recording(&writer);
	send_record(&writer, false);
	asm__jump(code, writer.done);
	asm__place(code, writer.outside);
	count_stranger(&writer);
	asm__place(code, writer.done);
}

void recorder__init(struct call_recorder *recorder, bool is_in_kernel, bool reads_texts)
{
	*recorder =
		(struct call_recorder){ .is_in_kernel = is_in_kernel, .reads_texts = reads_texts };
	for (enum recorder_duty duty = 0; duty < DUTY_COUNT; duty++)
		recorder->codes[duty] = (struct recorder_code){ { write_duty }, recorder, duty };
}

struct error *recorder__open(struct call_recorder *recorder, struct runtime *runtime)
{
	recorder->runtime = runtime;
	recorder->strangers = arena__alloc(runtime->context->arena, COUNTED_CPUS, sizeof(u64));
	TRY(runtime__new_map(runtime, BPF_MAP_TYPE_ARRAY, sizeof(u32),
			     THREAD_SLOTS * sizeof(struct thread_slot), 1, &recorder->threads_fd));
	return runtime__new_map(runtime, BPF_MAP_TYPE_ARRAY, sizeof(u32),
				(size_t)COUNTED_CPUS * CACHE_LINE, 1, &recorder->strangers_fd);
}

/* It needs no guard: only a traced thread gets into a slot. */
struct error *recorder__load_for_link(const struct call_recorder *recorder, u32 attach_type,
				      int *fd)
{
	struct assembler code = { recorder->runtime->context->arena };
	struct recorder_writer writer = { recorder, &code, asm__label(&code), asm__label(&code) };

	asm__move(&code, CONTEXT, R1);
	find_slot(&writer);
	jump_unless_inside(&writer, writer.outside);
	asm__store_constant(&code, 8, FP, SAVED_ID, SIGHTING_OF_LINK);
	send_record(&writer, true);
	asm__place(&code, writer.done);
	asm__return(&code, 0);
	asm__place(&code, writer.outside);
	count_stranger(&writer);
	asm__return(&code, 1);
	return program__load_code(&(struct program){ BPF_PROG_TYPE_KPROBE, attach_type },
				  recorder->runtime, &code, fd);
}

u64 recorder__count_strangers(struct call_recorder *recorder)
{
	u64 counts[COUNTED_CPUS][CACHE_LINE / sizeof(u64)], most = 0;

	if (recorder->runtime->libbpf->bpf_map_lookup_elem(recorder->strangers_fd, &(u32){ 0 },
							   counts))
		return 0;
	for (size_t cpu = 0; cpu < COUNTED_CPUS; cpu++) {
		most = MAX(most, counts[cpu][0] - recorder->strangers[cpu]);
		recorder->strangers[cpu] = counts[cpu][0];
	}
	return most;
}
