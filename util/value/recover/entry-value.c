// SPDX-License-Identifier: GPL-2.0
/*
 * Compilers lose track of a parameter when they keep it with another width, or in another kind of
 * register. They then say only that it still has its value from the entry. This follows the copies
 * of that value forwards, along every path:
 *
 *	movslq %edi,%rbx   %rbx now holds the 4 bytes of n too
 *	call   g           %rdi is lost
 *	...                <- the probe reads n from %rbx
 */
#include "util/value/recover/entry-value.h"

#include <sys/param.h>

#include "util/dwarf/die.h"
#include "util/value/routine/routine.h"

#define MAX_SLOTS 16
#define WORD 8

/* For each register, then each slot: how many of its low bytes are those of the value. */
struct holders {
	u8 bytes[REGISTER_COUNT + MAX_SLOTS];
	bool is_reached;
};

struct entry_step {
	struct effect effect;
	bool is_in_frame; /* its access is at @offset from the CFA */
	s64 offset;
};

struct entry_tracer {
	struct arena *arena;
	const struct frame *frame;
	const struct flow *flow;
	struct entry_step *steps;
	s64 slots[MAX_SLOTS]; /* from the CFA */
	size_t slot_count;
	s64 lowest_exposed; /* a pointer may reach any slot from here up */
	bool uses_slots;
};

static u64 changed_by_call(struct target *target, const struct instruction *call, u64 usual)
{
	const struct symbol *callee = NULL;
	struct site site;

	if (call->has_destination && layout__code_at(&target->layout, call->destination, &site))
		callee = symbols__at(target->symbols, site);
	if (!callee || !target->arch->changed_by_helper)
		return usual;
	return target->arch->changed_by_helper(callee->name, usual);
}

static void expose(struct entry_tracer *tracer, struct frame *there, struct memory_access access)
{
	s64 offset = INT64_MIN;

	if (access__frame_offset(&access, there, &offset) ||
	    access.base == there->arch->stack_pointer)
		tracer->lowest_exposed = MIN(tracer->lowest_exposed, offset);
}

static void read_step(struct entry_tracer *tracer, u32 node)
{
	const struct instruction *instruction = &tracer->flow->code.items[node];
	struct frame there = frame_before(tracer->frame, flow__address(tracer->flow, node));
	struct entry_step *step = &tracer->steps[node];
	struct effect *effect = &step->effect;
	unsigned int sp = there.arch->stack_pointer;

	*effect = instruction__effect(instruction, there.arch);
	if (instruction->kind == INSTRUCTION_CALL)
		effect->changed =
			changed_by_call(there.routine->target, instruction, effect->changed);
	if (!tracer->uses_slots || (effect->changed & register_bit(sp) && !effect->access.size))
		return;
	if (effect->takes_address || effect->access.is_vague)
		expose(tracer, &there, effect->access);
	else if (effect->access.size)
		step->is_in_frame = access__frame_offset(&effect->access, &there, &step->offset);
	if (effect->operands & register_bit(sp))
		expose(tracer, &there, (struct memory_access){ .base = sp });
}

/* A pointer into the middle of a variable also leads to its start. */
static void expose_variables(struct entry_tracer *tracer, Dwarf_Die *scope, int depth)
{
	struct frame frame = frame_before(tracer->frame, tracer->frame->pc.value);

	die_for_each_child(child, scope) {
		struct piece piece;
		s64 offset;

		if (dwarf_hasattr(&child, DW_AT_location) && dwarf_tag(&child) == DW_TAG_variable &&
		    !locate_piece(&frame, &child, (struct bit_range){ 0, 1 }, &piece) &&
		    !piece.is_tracked && piece__frame_offset(&piece, &frame, &offset))
			tracer->lowest_exposed = MIN(tracer->lowest_exposed, offset);
		if (depth < MAX_DIE_DEPTH)
			expose_variables(tracer, &child, depth + 1);
	}
}

/* A callee may change the arguments that it gets on the stack, but those are never read back. */
static bool is_spill_slot(const struct entry_tracer *tracer, s64 offset, unsigned int size)
{
	if (offset >= tracer->lowest_exposed || (u64)tracer->lowest_exposed - offset < size)
		return false;
	for (const struct entry_step *step = tracer->steps;
	     step < tracer->steps + tracer->flow->code.count; step++) {
		if (step->is_in_frame && step->offset == offset && !step->effect.access.is_store)
			return true;
	}
	return false;
}

/* The index in struct holders of one end of a copy; or -1. */
static int index_of(struct entry_tracer *tracer, const struct entry_step *step, unsigned int end,
		    bool may_add)
{
	if (end != IN_MEMORY)
		return (int)end;
	if (!step->is_in_frame)
		return -1;
	for (size_t i = 0; i < tracer->slot_count; i++) {
		if (tracer->slots[i] == step->offset)
			return REGISTER_COUNT + (int)i;
	}
	if (!may_add || tracer->slot_count == MAX_SLOTS ||
	    !is_spill_slot(tracer, step->offset, MIN(step->effect.access.size, WORD)))
		return -1;
	tracer->slots[tracer->slot_count++] = step->offset;
	return REGISTER_COUNT + (int)tracer->slot_count - 1;
}

static bool may_overwrite(const struct entry_tracer *tracer, const struct entry_step *step,
			  s64 slot, u8 size)
{
	const struct memory_access *access = &step->effect.access;

	if (step->effect.changed == ALL_REGISTERS)
		return true;
	if (!access->size || !access->is_store)
		return false;
	if (!step->is_in_frame)
		return access->base == tracer->frame->arch->stack_pointer;
	return (u64)slot - step->offset < access->size || (u64)step->offset - slot < size;
}

static struct holders holders_after(struct entry_tracer *tracer, const struct entry_step *step,
				    const struct holders *before)
{
	struct holders after = *before;
	struct copy copy = step->effect.copies[0];
	int from = copy.size ? index_of(tracer, step, copy.from, false) : -1, to;

	for (u64 changed = step->effect.changed; changed; changed &= changed - 1)
		after.bytes[__builtin_ctzll(changed)] = 0;
	for (size_t i = 0; i < tracer->slot_count; i++) {
		if (may_overwrite(tracer, step, tracer->slots[i], after.bytes[REGISTER_COUNT + i]))
			after.bytes[REGISTER_COUNT + i] = 0;
	}
	to = from >= 0 && before->bytes[from] ? index_of(tracer, step, copy.to, true) : -1;
	if (to >= 0)
		after.bytes[to] = MIN(before->bytes[from], copy.size);
	return after;
}

/* Where paths join, keeps the copies that both have. False if that changes nothing. */
static bool meet(struct holders *holders, const struct holders *other)
{
	bool has_changed = !holders->is_reached;

	if (!holders->is_reached)
		*holders = *other;
	for (size_t i = 0; i < ARRAY_SIZE(holders->bytes); i++) {
		has_changed |= other->bytes[i] < holders->bytes[i];
		holders->bytes[i] = MIN(holders->bytes[i], other->bytes[i]);
	}
	return has_changed;
}

static struct holders holders_at(struct entry_tracer *tracer, unsigned int origin, u32 wanted)
{
	const struct flow *flow = tracer->flow;
	struct holders *holders = arena__alloc(tracer->arena, flow->node_count, sizeof(*holders));
	struct flow_indexes pending = {};

	holders[flow->entry].bytes[origin] = WORD;
	holders[flow->entry].is_reached = true;
	vec_for_each(orphan, &flow->orphans) {
		holders[*orphan].is_reached = true;
		vec__push(tracer->arena, &pending, *orphan);
	}
	vec__push(tracer->arena, &pending, flow->entry);
	while (pending.count) {
		u32 node = pending.items[--pending.count];
		struct holders after = holders_after(tracer, &tracer->steps[node], &holders[node]);

		vec_for_each(next, &flow->nodes[node].successors) {
			if (meet(&holders[*next], &after))
				vec__push(tracer->arena, &pending, *next);
		}
	}
	return holders[wanted];
}

/* A jump table or an exception may lead anywhere, even to code that is also reached normally. */
static bool has_hidden_paths(struct target *target, const struct flow *flow)
{
	return flow->nodes[flow->code.count].predecessors.count ||
	       elf_file__section_data(target->file, ".gcc_except_table");
}

static const struct expr *choose_holder(const struct entry_tracer *tracer,
					const struct holders *holders, u64 dwarf_number)
{
	struct expr_pool *pool = tracer->frame->pool;
	const struct expr *holder;
	size_t best = 0;
	unsigned int size;

	for (size_t i = 0; i < ARRAY_SIZE(holders->bytes); i++) {
		if ((i < FIRST_FLOAT_REGISTER || i >= REGISTER_COUNT) &&
		    holders->bytes[i] > holders->bytes[best])
			best = i;
	}
	if (!holders->bytes[best])
		return NULL;
	size = 1U << (31 - __builtin_clz(holders->bytes[best]));
	if (best < REGISTER_COUNT)
		holder = expr__register(pool, best);
	else
		holder = expr__load(
			pool, expr__address(pool, EXPR_CFA, tracer->slots[best - REGISTER_COUNT]),
			size);
	if (size == WORD)
		return holder;
	return expr__make(pool, (struct expr){ EXPR_ENTRY, .width = size * 8,
					       .number = dwarf_number, .operands = { holder } });
}

const struct expr *trace_entry_value(const struct frame *frame, u64 dwarf_number)
{
	unsigned int origin = register_from_dwarf(frame->arch, dwarf_number);
	struct target *target = frame->routine->target;
	Dwarf_Die subprogram = frame->subprogram;
	struct holders holders;
	ARENA(scratch);
	/* Only x86 needs slots. The others have registers to spare, and not all their ways to the
	 * stack are known. */
	struct entry_tracer tracer = { &scratch, frame, .uses_slots = frame->arch->call_pushes };
	u32 probe;

	if (target->kind != TARGET_PROGRAM || origin == NO_REGISTER)
		return NULL;
	tracer.flow = routine__flow(frame, &probe);
	if (!tracer.flow || has_hidden_paths(target, tracer.flow))
		return NULL;
	tracer.steps = arena__alloc(&scratch, tracer.flow->code.count, sizeof(*tracer.steps));
	for (u32 node = 0; node < tracer.flow->code.count; node++)
		read_step(&tracer, node);
	if (tracer.uses_slots)
		expose_variables(&tracer, &subprogram, 0);
	holders = holders_at(&tracer, origin, probe);
	return choose_holder(&tracer, &holders, arch__plain_register(frame->arch, dwarf_number));
}
