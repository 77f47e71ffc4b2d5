// SPDX-License-Identifier: GPL-2.0
#include "util/code/uses.h"

#include <string.h>
#include <sys/param.h>

struct holder_set {
	u64 words[MAX_HOLDERS / 64];
};

enum address_use {
	HANDED_OUT = 1,
	FOLLOWED = 2, /* by the function itself */
};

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
static void step_back(struct routine *routine, u32 node, struct holder_set *live)
{
	const struct routine_step *step = &routine->steps[node];
	const struct effect *effect = &step->effect;

	live->words[0] = (live->words[0] & ~effect->changed) | effect->needed;
	if (effect->copies[0].size)
		live->words[0] |= register_bit(effect->copies[0].from);
	for (unsigned int at = 0; step->is_in_frame && at < effect->access.size;
	     at += routine_step__stride(step)) {
		int holder = routine__slot(routine, step->offset + at);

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
	routine->live = live;
}

bool routine__reads(struct routine *routine, u32 node, int holder)
{
	if (!routine->live)
		find_live_holders(routine);
	return routine->live[node].words[holder / 64] >> holder % 64 & 1;
}

/* Whether a holder that is read from @node on, other than @ignored, has that @byte of @content. */
static bool uses_content(struct routine *routine, u32 node, const struct contents *contents,
			 struct content content, u64 byte, int ignored)
{
	struct portion wanted = routine__portion(routine, content);

	wanted.first += byte;
	wanted.count = 1;
	for (int holder = 0; holder < routine__holder_count(routine); holder++) {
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
	for (int holder = REGISTER_COUNT; holder < routine__holder_count(routine); holder++) {
		u64 skipped = (u64)offset - routine__slot_offset(routine, holder);

		if (skipped >= routine__slot_size(routine, holder))
			continue;
		if ((routine__reads(routine, node, holder) &&
		     leads_to_read(routine, node, offset)) ||
		    routine__uses_copy(routine, node, holder, skipped % sizeof(u64)))
			return true;
	}
	return false;
}

bool routine__uses_traffic(struct routine *routine, u32 probe, s64 offset)
{
	struct contents here, contents = {};

	routine__contents(routine, probe, &here);
	for (u32 node = 0; node < probe; node++) {
		const struct routine_step *step = &routine->steps[node];
		struct copy copy = step->effect.copies[0];

		routine__reach_node(routine, node, &contents);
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
		routine->address_uses[content.node] |= use;
}

static const u8 *find_address_uses(struct routine *routine)
{
	const struct arch *arch = routine->target->arch;
	const struct flow *flow = &routine->flow;
	struct contents contents = {};

	routine->address_uses = arena__alloc(flow->arena, flow->node_count, sizeof(u8));
	for (u32 node = 0; node < flow->code.count; node++) {
		const struct routine_step *step = &routine->steps[node];
		struct memory_access access = step->effect.access;
		struct copy copy = step->effect.copies[0];

		routine__reach_node(routine, node, &contents);
		for (size_t i = 0;
		     routine__is_call(routine, node) && i < arch->argument_register_count; i++)
			note_use(routine, contents.of[arch->argument_registers[i]], HANDED_OUT);
		if (copy.size && copy.to == IN_MEMORY && !step->is_in_frame)
			note_use(routine, contents.of[copy.from], HANDED_OUT);
		if (access.size && access.base < REGISTER_COUNT)
			note_use(routine, contents.of[access.base], FOLLOWED);
		routine__run(routine, node, &contents);
	}
	return routine->address_uses;
}

enum handout routine__handout(struct routine *routine, s64 offset, u64 size)
{
	const u8 *uses = routine->address_uses ?: find_address_uses(routine);
	enum handout handout = HANDOUT_NONE;

	for (u32 node = 0; node < routine->flow.code.count; node++) {
		if (uses[node] & HANDED_OUT && (u64)routine->steps[node].offset - offset < size)
			handout =
				MAX(handout, uses[node] & FOLLOWED ? HANDOUT_MAYBE : HANDOUT_SURE);
	}
	return handout;
}
