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

struct holder_set {
	u64 words[MAX_HOLDERS / 64];
};

enum address_use {
	HANDED_OUT = 1,
	FOLLOWED = 2, /* by the function itself */
};

struct holdings {
	VEC(struct stack_slot) slots;
	int count;		 /* of holders */
	struct content **starts; /* for each node that opens a block and is reached */
	u8 *address_uses;	 /* for each node: of the address in the frame that it takes */
	struct holder_set *live; /* before each node: those that some path reads */
};

/* How many bytes one of the step's copies takes up in memory. */
static unsigned int stride_of(const struct routine_step *step)
{
	return step->effect.access.size / (step->effect.copies[1].size ? 2 : 1);
}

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
		for (unsigned int at = 0; at < step->effect.access.size; at += stride_of(step)) {
			int holder = find_slot(holdings, step->offset + at);

			if (holder == NO_HOLDER && holdings->count < MAX_HOLDERS) {
				vec__push(routine->flow.arena, &holdings->slots,
					  (struct stack_slot){ step->offset + at });
				holder = holdings->count++;
			}
			if (holder != NO_HOLDER)
				slot_of(holdings, holder)->size =
					MAX(slot_of(holdings, holder)->size, stride_of(step));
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
		       find_slot(holdings, step->offset + (s64)index * stride_of(step)) :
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

		if (opens_block(flow, node))
			load_start(routine, node, &contents);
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

bool routine__step_reads(struct routine *routine, u32 node, struct content value)
{
	const struct routine_step *step = &routine->steps[node];
	int slot = step->is_in_frame && !step->effect.access.is_store ?
			   routine__slot(routine, step->offset) :
			   NO_HOLDER;
	struct contents contents;

	routine__contents(routine, node, &contents);
	for (u64 rest = step->effect.needed; rest; rest &= rest - 1) {
		if (content__equal(contents.of[__builtin_ctzll(rest)], value))
			return true;
	}
	return slot != NO_HOLDER && content__equal(contents.of[slot], value);
}

/* The registers that are set since the last call on one path to @node, or all if there is none. */
static u64 set_since_call(const struct routine *routine, u32 node)
{
	const struct flow *flow = &routine->flow;
	u64 set = register_bit(routine->target->arch->result_register);

	while (flow->nodes[node].predecessors.count &&
	       flow->nodes[node].predecessors.items[0] < node) {
		node = flow->nodes[node].predecessors.items[0];
		if (routine__is_call(routine, node))
			return set;
		set |= routine->steps[node].effect.changed;
	}
	return ALL_REGISTERS;
}

/* Arguments fill their registers in order, so they end at the first that is not set. */
static u64 find_arguments(const struct routine *routine, u32 call)
{
	const struct arch *arch = routine->target->arch;
	u64 set = set_since_call(routine, call), arguments = 0;

	for (size_t i = 0;
	     i < arch->argument_register_count && set & register_bit(arch->argument_registers[i]);
	     i++)
		arguments |= register_bit(arch->argument_registers[i]);
	return arguments;
}

/* From the holders that are read after @node to those that are read from it on. */
static void step_back(const struct routine *routine, u32 node, struct holder_set *live)
{
	const struct routine_step *step = &routine->steps[node];
	const struct effect *effect = &step->effect;

	live->words[0] = (live->words[0] & ~effect->changed) | effect->needed;
	if (effect->copies[0].size)
		live->words[0] |= register_bit(effect->copies[0].from);
	for (unsigned int at = 0; step->is_in_frame && at < effect->access.size;
	     at += stride_of(step)) {
		int holder = find_slot(routine->holdings, step->offset + at);

		if (holder == NO_HOLDER)
			continue;
		live->words[holder / 64] &= ~(1ULL << holder % 64);
		live->words[holder / 64] |= (u64)!effect->access.is_store << holder % 64;
	}
}

static void find_live_holders(struct routine *routine)
{
	const struct flow *flow = &routine->flow;
	struct holder_set *live = arena__alloc(flow->arena, flow->node_count, sizeof(*live));
	ARENA(scratch);
	u64 *arguments = arena__alloc(&scratch, flow->node_count, sizeof(*arguments));

	for (u32 node = 0; node < flow->code.count; node++)
		arguments[node] =
			routine__is_call(routine, node) ? find_arguments(routine, node) : 0;
	for (bool is_open = true; is_open;) {
		is_open = false;
		for (u32 node = flow->node_count; node--;) {
			struct holder_set set = {};

			vec_for_each(next, &flow->nodes[node].successors) {
				for (size_t i = 0; i < ARRAY_SIZE(set.words); i++)
					set.words[i] |= live[*next].words[i];
			}
			step_back(routine, node, &set);
			set.words[0] |= arguments[node];
			is_open |= memcmp(&set, &live[node], sizeof(set)) != 0;
			live[node] = set;
		}
	}
	routine->holdings->live = live;
}

bool routine__reads(struct routine *routine, u32 node, int holder)
{
	if (!follow_values(routine)->live)
		find_live_holders(routine);
	return routine->holdings->live[node].words[holder / 64] >> holder % 64 & 1;
}

/* Whether a holder that is read from @node on, other than @ignored, has that @byte of @content. */
static bool uses_content(struct routine *routine, u32 node, const struct contents *contents,
			 struct content content, u64 byte, int ignored)
{
	struct portion wanted = routine__portion(routine, content);

	wanted.first += byte;
	wanted.count = 1;
	for (int holder = 0; holder < routine->holdings->count; holder++) {
		if (holder != ignored &&
		    portion__covers(routine__portion(routine, contents->of[holder]), wanted) &&
		    routine__reads(routine, node, holder))
			return true;
	}
	return false;
}

bool routine__uses_value(struct routine *routine, u32 node, struct content value)
{
	struct contents contents;

	routine__contents(routine, node, &contents);
	return uses_content(routine, node, &contents, value, 0, NO_HOLDER);
}

bool routine__uses_copy(struct routine *routine, u32 node, int holder, u64 skipped)
{
	struct contents contents;

	routine__contents(routine, node, &contents);
	return uses_content(routine, node, &contents, contents.of[holder], skipped, holder);
}

bool routine__uses(struct routine *routine, u32 node, int holder)
{
	return routine__reads(routine, node, holder) ||
	       routine__uses_copy(routine, node, holder, 0);
}

/* Whether the code needs the byte behind the low @skipped of those that @node reads. */
static bool needs_byte(struct routine *routine, u32 node, u64 skipped)
{
	const struct effect *load = &routine->steps[node].effect;
	unsigned int number = load->copies[0].to;
	bool was_read = false;

	if (!load->copies[0].size || load->copies[1].size || number >= FIRST_FLOAT_REGISTER)
		return true;
	while (++node < routine->flow.code.count &&
	       routine->flow.code.items[node].kind <= INSTRUCTION_CALL) {
		const struct effect *effect = &routine->steps[node].effect;
		bool is_read = effect->needed & register_bit(number);

		if (effect->changed == ALL_REGISTERS ||
		    (is_read && effect->shifted_out / 8 <= skipped &&
		     skipped < effect__width_read(effect, number)))
			return true;
		was_read |= is_read;
		/* What has served no other end is the argument of a call. */
		if (effect->changed & register_bit(number))
			return !was_read;
	}
	return true;
}

static bool leads_to_read(struct routine *routine, u32 node, s64 offset)
{
	ARENA(scratch);
	bool *is_reached = arena__alloc(&scratch, routine->flow.node_count, sizeof(*is_reached));

	flow__reach(&routine->flow, node, is_reached);
	for (node = 0; node < routine->flow.code.count; node++) {
		const struct routine_step *step = &routine->steps[node];

		if (is_reached[node] && step->is_in_frame && !step->effect.access.is_store &&
		    (u64)offset - step->offset < step->effect.access.size &&
		    needs_byte(routine, node, offset - step->offset))
			return true;
	}
	return false;
}

bool routine__uses_byte(struct routine *routine, u32 node, s64 offset)
{
	const struct holdings *holdings = follow_values(routine);

	for (int holder = REGISTER_COUNT; holder < holdings->count; holder++) {
		const struct stack_slot *slot = slot_of(holdings, holder);
		u64 skipped = (u64)offset - slot->offset;

		if (skipped >= slot->size)
			continue;
		if ((routine__reads(routine, node, holder) &&
		     leads_to_read(routine, node, offset)) ||
		    routine__uses_copy(routine, node, holder, skipped % WORD))
			return true;
	}
	return false;
}

bool routine__uses_traffic(struct routine *routine, u32 probe, s64 offset)
{
	const struct flow *flow = &routine->flow;
	struct contents here, contents = {};

	routine__contents(routine, probe, &here);
	for (u32 node = 0; node < probe; node++) {
		const struct routine_step *step = &routine->steps[node];
		struct copy copy = step->effect.copies[0];

		if (opens_block(flow, node))
			load_start(routine, node, &contents);
		routine__run(routine, node, &contents);
		if (step->is_in_frame && (u64)offset - step->offset < copy.size &&
		    uses_content(routine, probe, &here,
				 contents.of[copy.to == IN_MEMORY ? copy.from : copy.to],
				 offset - step->offset, routine__slot(routine, step->offset)))
			return true;
	}
	return false;
}

static void note_use(struct routine *routine, struct content content, unsigned int use)
{
	if (routine__address_taker(routine, content))
		routine->holdings->address_uses[content.node] |= use;
}

static const u8 *find_address_uses(struct routine *routine)
{
	const struct arch *arch = routine->target->arch;
	const struct flow *flow = &routine->flow;
	struct contents contents = {};

	routine->holdings->address_uses = arena__alloc(flow->arena, flow->node_count, sizeof(u8));
	for (u32 node = 0; node < flow->code.count; node++) {
		const struct routine_step *step = &routine->steps[node];
		struct memory_access access = step->effect.access;
		struct copy copy = step->effect.copies[0];

		if (opens_block(flow, node))
			load_start(routine, node, &contents);
		for (size_t i = 0;
		     routine__is_call(routine, node) && i < arch->argument_register_count; i++)
			note_use(routine, contents.of[arch->argument_registers[i]], HANDED_OUT);
		if (copy.size && copy.to == IN_MEMORY && !step->is_in_frame)
			note_use(routine, contents.of[copy.from], HANDED_OUT);
		if (access.size && access.base < REGISTER_COUNT)
			note_use(routine, contents.of[access.base], FOLLOWED);
		routine__run(routine, node, &contents);
	}
	return routine->holdings->address_uses;
}

enum handout routine__handout(struct routine *routine, s64 offset, u64 size)
{
	const u8 *uses = follow_values(routine)->address_uses ?: find_address_uses(routine);
	enum handout handout = HANDOUT_NONE;

	for (u32 node = 0; node < routine->flow.code.count; node++) {
		if (uses[node] & HANDED_OUT && (u64)routine->steps[node].offset - offset < size)
			handout =
				MAX(handout, uses[node] & FOLLOWED ? HANDOUT_MAYBE : HANDOUT_SURE);
	}
	return handout;
}
