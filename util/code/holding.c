// SPDX-License-Identifier: GPL-2.0
#include "util/code/holding.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "util/code/exposure.h"

#define WORD 8

struct stack_slot {
	s64 offset;
	unsigned int size; /* of the widest read */
	bool is_exposed;
};

struct holdings {
	VEC(struct stack_slot) slots;
	int count;		 /* of holders */
	struct content **starts; /* for each node that opens a block and is reached */
};

static int find_slot(const struct holdings *holdings, s64 offset)
{
	vec_for_each(slot, &holdings->slots) {
		if (slot->offset == offset)
			return REGISTER_COUNT + (int)(slot - holdings->slots.items);
	}
	return NO_HOLDER;
}

static struct stack_slot *slot_of(const struct holdings *holdings, int holder)
{
	return &holdings->slots.items[holder - REGISTER_COUNT];
}

/* A callee may change the arguments that it gets on the stack, but those are never read back. */
static void find_slots(struct routine *routine, struct holdings *holdings)
{
	holdings->count = REGISTER_COUNT;
	for (u32 node = 0; node < routine->flow.code.count; node++) {
		const struct routine_step *step = &routine->steps[node];

		if (!step->is_in_frame || step->effect.access.is_store)
			continue;
		for (unsigned int at = 0; at < step->effect.access.size;
		     at += routine_step__stride(step)) {
			int holder = find_slot(holdings, step->offset + at);

			if (holder == NO_HOLDER && holdings->count < MAX_HOLDERS) {
				vec__push(routine->flow.arena, &holdings->slots,
					  (struct stack_slot){ step->offset + at });
				holder = holdings->count++;
			}
			if (holder != NO_HOLDER)
				slot_of(holdings, holder)->size =
					MAX(slot_of(holdings, holder)->size,
					    routine_step__stride(step));
		}
	}
	vec_for_each(slot, &holdings->slots)
		slot->is_exposed = routine__exposes(routine, slot->offset, slot->size);
}

/* The holder at one @end of the step's copy number @index. */
static int holder_at(const struct holdings *holdings, const struct routine_step *step, int index,
		     unsigned int end)
{
	if (end != IN_MEMORY)
		return (int)end;
	return step->is_in_frame ?
		       find_slot(holdings, step->offset + (s64)index * routine_step__stride(step)) :
		       NO_HOLDER;
}

static bool may_overwrite(const struct routine *routine, u32 node, const struct stack_slot *slot,
			  unsigned int size)
{
	const struct routine_step *step = &routine->steps[node];
	const struct memory_access *access = &step->effect.access;

	if (step->effect.changed == ALL_REGISTERS)
		return true;
	if (step->is_in_frame)
		return routine_step__stores_to(step, slot->offset) ||
		       (access->is_store && (u64)step->offset - slot->offset < size);
	if (access->is_store && access->base == routine->target->arch->stack_pointer)
		return true;
	return slot->is_exposed && slot->offset + size > routine->lowest_exposed &&
	       (access->is_store || routine__is_call(routine, node));
}

void routine__run(struct routine *routine, u32 node, struct contents *contents)
{
	const struct routine_step *step = &routine->steps[node];
	const struct holdings *holdings = routine->holdings;
	const struct copy *copies = step->effect.copies;
	u8 width = step->effect.width ?: WORD;
	struct content moved[2] = {};

	for (int i = 0; i < 2 && copies[i].size; i++) {
		int from = holder_at(holdings, step, i, copies[i].from);

		if (from != NO_HOLDER)
			moved[i] = contents->of[from];
		moved[i].width = copies[i].size == width ? MIN(moved[i].width, width) : width;
		moved[i].bytes = MIN(moved[i].bytes, copies[i].size);
	}
	for (u64 changed = step->effect.changed; changed; changed &= changed - 1) {
		int holder = __builtin_ctzll(changed);

		contents->of[holder] = (struct content){ node, holder, ORIGIN_MADE, WORD, width };
	}
	for (int holder = REGISTER_COUNT; holder < holdings->count; holder++) {
		const struct stack_slot *slot = slot_of(holdings, holder);

		if (may_overwrite(routine, node, slot, MIN(slot->size, contents->of[holder].bytes)))
			contents->of[holder] = (struct content){ node, holder, ORIGIN_MADE,
								 MIN(slot->size, WORD), WORD };
	}
	for (int i = 0; i < 2 && copies[i].size; i++) {
		int to = holder_at(holdings, step, i, copies[i].to);

		if (to == NO_HOLDER || !moved[i].bytes)
			continue;
		contents->of[to] = moved[i];
		if (to >= REGISTER_COUNT)
			contents->of[to].bytes = MIN(moved[i].bytes, slot_of(holdings, to)->size);
	}
}

static void fill(struct contents *contents, u32 node, enum origin origin)
{
	for (int holder = 0; holder < MAX_HOLDERS; holder++)
		contents->of[holder] = (struct content){ node, holder, origin, WORD, WORD };
}

static bool opens_block(const struct flow *flow, u32 node)
{
	return node == flow->entry || node == flow->code.count || flow->nodes[node].is_jumped_to ||
	       !flow->nodes[node].predecessors.count;
}

enum {
	BLOCK_AWAITED,
	BLOCK_REACHED,
	BLOCK_RUN
};

/*
 * One pass over all blocks. Each starts afresh from what the pass brings it: an earlier pass knew
 * less of the loops, and its values would make joins where all paths agree.
 */
struct sweep {
	u8 *stages;    /* for each node */
	bool is_final; /* no block has had news after it has run */
};

/* Brings @contents to the block at @node. */
static void arrive(struct routine *routine, struct sweep *sweep, u32 node,
		   const struct contents *contents)
{
	struct holdings *holdings = routine->holdings;
	struct content **start = &holdings->starts[node];
	size_t size = holdings->count * sizeof(**start);
	bool has_changed = !*start;

	if (!*start)
		*start = memcpy(arena__alloc(routine->flow.arena, 1, size), contents->of, size);
	for (int holder = 0; holder < holdings->count; holder++) {
		struct content join = { node, holder, ORIGIN_JOINED, WORD };
		struct content *old = &(*start)[holder], met = contents->of[holder];

		if (!content__equal(*old, met) &&
		    (sweep->stages[node] != BLOCK_AWAITED || content__equal(*old, join)))
			met = join;
		if (content__equal(*old, met))
			met.bytes = MIN(met.bytes, old->bytes);
		met.width = MIN(old->width, contents->of[holder].width);
		has_changed |= memcmp(old, &met, sizeof(met)) != 0;
		*old = met;
	}
	if (sweep->stages[node] == BLOCK_RUN)
		sweep->is_final &= !has_changed;
	else
		sweep->stages[node] = BLOCK_REACHED;
}

static void load_start(const struct routine *routine, u32 node, struct contents *contents)
{
	const struct holdings *holdings = routine->holdings;

	fill(contents, node, ORIGIN_JOINED);
	if (holdings->starts[node])
		memcpy(contents->of, holdings->starts[node],
		       holdings->count * sizeof(struct content));
}

static void run_block(struct routine *routine, struct sweep *sweep, u32 node)
{
	const struct flow *flow = &routine->flow;
	struct contents contents;

	sweep->stages[node] = BLOCK_RUN;
	if (!routine->holdings->starts[node])
		return;
	load_start(routine, node, &contents);
	do {
		routine__run(routine, node, &contents);
		vec_for_each(next, &flow->nodes[node].successors) {
			if (*next < flow->code.count && opens_block(flow, *next))
				arrive(routine, sweep, *next, &contents);
		}
	} while (!opens_block(flow, ++node));
}

static void run_sweep(struct routine *routine, struct sweep *sweep,
		      const struct flow_indexes *order)
{
	const struct flow *flow = &routine->flow;
	struct contents contents;

	memset(sweep->stages, BLOCK_AWAITED, flow->node_count);
	sweep->is_final = true;
	fill(&contents, 0, ORIGIN_ENTRY);
	arrive(routine, sweep, flow->entry, &contents);
	vec_for_each(orphan, &flow->orphans) {
		fill(&contents, *orphan, ORIGIN_JOINED);
		arrive(routine, sweep, *orphan, &contents);
	}
	vec_for_each(node, order) {
		if (*node < flow->code.count && opens_block(flow, *node))
			run_block(routine, sweep, *node);
	}
}

/* Each sweep is linear, and there are about as many as loops nest. */
static struct holdings *follow_values(struct routine *routine)
{
	const struct flow *flow = &routine->flow;
	struct flow_indexes order;
	struct sweep sweep = {};
	ARENA(scratch);

	if (routine->holdings)
		return routine->holdings;
	routine->holdings = arena__new(flow->arena, struct holdings);
	routine->holdings->starts = arena__alloc(flow->arena, flow->node_count, sizeof(void *));
	sweep.stages = arena__alloc(&scratch, flow->node_count, sizeof(*sweep.stages));
	order = flow__forward_order(flow, &scratch);
	find_slots(routine, routine->holdings);
	while (!sweep.is_final)
		run_sweep(routine, &sweep, &order);
	return routine->holdings;
}

/*
 * Code may reach a slot through a register that has been given its address. Such accesses are in
 * the frame too, so the values have to be followed anew.
 */
static void resolve_frame_pointers(struct routine *routine)
{
	const struct flow *flow = &routine->flow;
	struct contents contents = {};
	bool has_news = false;

	follow_values(routine);
	for (u32 node = 0; node < flow->code.count; node++) {
		struct routine_step *step = &routine->steps[node];
		struct memory_access access = step->effect.access;
		const struct routine_step *taker = NULL;

		routine__reach_node(routine, node, &contents);
		if (access.size && access.base < REGISTER_COUNT && !access.is_vague &&
		    !step->is_in_frame && contents.of[access.base].bytes == WORD)
			taker = routine__address_taker(routine, contents.of[access.base]);
		routine__run(routine, node, &contents);
		if (!taker)
			continue;
		step->is_in_frame = has_news = true;
		step->offset = taker->offset + access.offset;
	}
	if (has_news)
		routine->holdings = NULL;
}

struct routine *routine__get(struct target *target, Dwarf_Die *subprogram)
{
	struct arena *arena = target->context->arena;
	struct routine *routine;
	char key[32];

	snprintf(key, sizeof(key), "%p", subprogram->addr);
	routine = strmap__get(&target->routines, key);
	if (!routine) {
		routine = arena__new(arena, struct routine);
		*routine = (struct routine){ target, *subprogram, .lowest_exposed = INT64_MAX,
					     .lowest_vague = INT64_MAX };
		strmap__set(arena, &target->routines, arena__strdup(arena, key), routine);
		if (target->debuginfo && target->arch->effects)
			routine__build(routine, arena);
		if (routine->steps && routine->lowest_exposed != INT64_MAX)
			resolve_frame_pointers(routine);
	}
	return routine->steps ? routine : NULL;
}

void routine__contents(struct routine *routine, u32 node, struct contents *contents)
{
	u32 at = node;

	follow_values(routine);
	while (!opens_block(&routine->flow, at))
		at--;
	load_start(routine, at, contents);
	while (at < node)
		routine__run(routine, at++, contents);
}

struct portion routine__portion(struct routine *routine, struct content content)
{
	struct portion portion = { content, 0, content.bytes };
	const struct effect *effect = &routine->steps[content.node].effect;
	unsigned int shift = effect->shifted_out / 8;
	struct contents before;
	unsigned int count;

	if (content.origin != ORIGIN_MADE || !shift || effect->shifted_out % 8)
		return portion;
	routine__contents(routine, content.node, &before);
	content = before.of[content.holder];
	count = MIN(content.bytes, effect->width);
	return count > shift ?
		       (struct portion){ content, shift, MIN(portion.count, count - shift) } :
		       portion;
}

int routine__holder_count(struct routine *routine)
{
	return follow_values(routine)->count;
}

int routine__slot(struct routine *routine, s64 offset)
{
	return find_slot(follow_values(routine), offset);
}

s64 routine__slot_offset(const struct routine *routine, int holder)
{
	return slot_of(routine->holdings, holder)->offset;
}

unsigned int routine__slot_size(const struct routine *routine, int holder)
{
	return slot_of(routine->holdings, holder)->size;
}

void routine__reach_node(struct routine *routine, u32 node, struct contents *contents)
{
	if (opens_block(&routine->flow, node))
		routine__contents(routine, node, contents);
}
