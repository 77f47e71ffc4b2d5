// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/paths.h"

#include "util/code/effect.h"

u32 first_of_block(const struct flow *flow, u32 node)
{
	while (node && node != flow->entry && !flow->nodes[node].is_jumped_to &&
	       flow->nodes[node - 1].successors.count == 1)
		node--;
	return node;
}

u32 last_of_block(const struct flow *flow, u32 node)
{
	while (node + 1 < flow->code.count && flow->nodes[node].successors.count == 1 &&
	       flow->nodes[node].successors.items[0] == node + 1 &&
	       !flow->nodes[node + 1].is_jumped_to)
		node++;
	return node;
}

bool is_jump_of(const struct flow *flow, const struct function_copy *copy, u32 from, u32 to)
{
	return to != from + 1 && flow_indexes__contain(&flow->nodes[from].successors, to) &&
	       code_ranges__contain(&copy->ranges, flow__address(flow, from));
}

bool is_exit(const struct flow *flow, u32 node)
{
	const struct instruction *instruction = &flow->code.items[node];

	/* Where there is no case for it to lead to, an indirect jump is a tail call. */
	return flow->nodes[node].leaves && (!instruction->is_indirect || !flow->orphans.count) &&
	       (instruction->kind == INSTRUCTION_RETURN || instruction->kind == INSTRUCTION_JUMP);
}

bool is_dead_end(const struct flow *flow, u32 node)
{
	return flow->nodes[node].leaves && flow->code.items[node].kind == INSTRUCTION_CALL;
}

bool stays_on_its_path(const struct body *body, const struct instruction *instruction)
{
	const struct arch *arch = body->target->arch;
	struct effect effect = instruction__effect(instruction, arch);

	return instruction->kind == INSTRUCTION_CALL || !arch->effects ||
	       (effect.access.size && effect.access.is_store &&
		effect.access.base != arch->stack_pointer);
}
