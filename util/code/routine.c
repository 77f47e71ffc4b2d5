// SPDX-License-Identifier: GPL-2.0
#include "util/code/routine.h"

#include <sys/param.h>

#include "util/base/memory.h"
#include "util/code/function-flow.h"
#include "util/dwarf/die.h"
#include "util/dwarf/line.h"

#define MAX_FOLLOWED_BYTES (128 << 10)

/* From @start up to @end, the CFA is @offset from the register @base. */
struct cfa_rule {
	Dwarf_Addr start, end;
	u64 base;
	s64 offset;
};

static void find_rule(struct target *target, u64 pc, struct cfa_rule *rule)
{
	Dwarf_Frame *frame __free = NULL;
	Dwarf_Op *ops;
	size_t count;

	if (rule->start <= pc && pc < rule->end)
		return;
	*rule = (struct cfa_rule){ pc, pc, UINT64_MAX };
	frame = debuginfo__frame_at(target->debuginfo, (struct image_addr){ pc });
	if (frame && dwarf_frame_info(frame, NULL, &rule->end, NULL) >= 0 &&
	    !dwarf_frame_cfa(frame, &ops, &count) && count == 1 && ops->atom == DW_OP_bregx) {
		rule->base = ops->number;
		rule->offset = (s64)ops->number2;
	}
}

static u64 changed_by_call(struct target *target, const struct instruction *call, u64 usual)
{
	const struct symbol *callee =
		target->arch->changed_by_helper ? destination_symbol(target, call) : NULL;

	return callee ? target->arch->changed_by_helper(callee->name, usual) : usual;
}

static bool relate(const struct arch *arch, const struct cfa_rule *rule,
		   struct memory_access access, s64 *offset)
{
	if (access.base == rule->base) {
		*offset = access.offset - rule->offset;
		return true;
	}
	if (access.base != arch->stack_pointer || arch->call_pushes || access.offset < 0)
		return false;
	*offset = FROM_STACK_POINTER + access.offset;
	return true;
}

static void expose(struct routine *routine, const struct cfa_rule *rule,
		   struct memory_access access)
{
	const struct arch *arch = routine->target->arch;
	s64 offset = INT64_MIN;

	if (!relate(arch, rule, access, &offset) && access.base != arch->stack_pointer)
		return;
	routine->lowest_exposed = MIN(routine->lowest_exposed, offset);
	if (access.is_vague || offset == INT64_MIN)
		routine->lowest_vague = MIN(routine->lowest_vague, offset);
}

static void read_step(struct routine *routine, u32 node, struct cfa_rule *rule)
{
	const struct instruction *instruction = &routine->flow.code.items[node];
	const struct arch *arch = routine->target->arch;
	struct routine_step *step = &routine->steps[node];
	struct effect *effect = &step->effect;
	u64 sp = register_bit(arch->stack_pointer);

	*effect = instruction__effect(instruction, arch);
	if (instruction->kind == INSTRUCTION_CALL)
		effect->changed = changed_by_call(routine->target, instruction, effect->changed);
	if (effect->changed & sp ?
		    !effect->access.size || effect->access.is_vague :
		    !effect->access.size && !effect->takes_address && !(effect->operands & sp))
		return;
	find_rule(routine->target, flow__address(&routine->flow, node), rule);
	if (effect->takes_address || effect->access.is_vague)
		expose(routine, rule, effect->access);
	if (effect->operands & sp && !effect->takes_address)
		expose(routine, rule,
		       (struct memory_access){ .base = arch->stack_pointer, .is_vague = true });
	step->is_in_frame = (effect->access.size || effect->takes_address) &&
			    !effect->access.is_vague &&
			    relate(arch, rule, effect->access, &step->offset);
}

void routine__build(struct routine *routine, struct arena *arena)
{
	struct code_ranges ranges = {};
	struct cfa_rule rule = {};
	struct image_addr entry;
	u64 size = 0;

	die_code_ranges(arena, routine->target, &routine->subprogram, &ranges);
	vec_for_each(range, &ranges)
		size += range->end - range->start;
	if (size > MAX_FOLLOWED_BYTES || !die__entry(&routine->subprogram, &entry) ||
	    error__ignore(flow__of_function(&routine->flow, arena, routine->target,
					    routine->subprogram, &ranges, entry.value)))
		return;
	routine->steps = arena__alloc(arena, routine->flow.node_count, sizeof(*routine->steps));
	for (u32 node = 0; node < routine->flow.code.count; node++)
		read_step(routine, node, &rule);
}

/* Gives the instructions of @die the line @line, or if that is 0 their own. */
static void label_nodes(struct routine *routine, Dwarf_Die *die, int line)
{
	const struct flow *flow = &routine->flow;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		u32 node;

		flow__find(flow, start, &node);
		for (; node < flow->code.count && flow__address(flow, node) < end; node++) {
			struct source_line own = {};

			if (!line)
				line_at(die, (struct image_addr){ flow__address(flow, node) },
					&own);
			routine->lines[node] = line ?: own.number;
		}
	}
}

static void label_inlined_calls(struct routine *routine, Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		u64 line;

		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH)
			label_inlined_calls(routine, &child, depth + 1);
		else if (die__number(&child, DW_AT_call_line, &line))
			label_nodes(routine, &child, (int)line);
	}
}

const int *routine__lines(struct routine *routine, Dwarf_Die *scope)
{
	if (routine->lines_scope == scope->addr)
		return routine->lines;
	routine->lines_scope = scope->addr;
	if (!routine->lines)
		routine->lines =
			arena__alloc(routine->flow.arena, routine->flow.node_count, sizeof(int));
	for (size_t i = 0; i < routine->flow.node_count; i++)
		routine->lines[i] = OUTSIDE_SCOPE;
	label_nodes(routine, scope, 0);
	label_inlined_calls(routine, scope, 0);
	return routine->lines;
}

bool routine__addresses(const struct routine *routine, s64 offset, u64 size)
{
	for (u32 node = 0; node < routine->flow.code.count; node++) {
		const struct routine_step *step = &routine->steps[node];

		if (step->is_in_frame && step->effect.takes_address &&
		    (u64)step->offset - offset < size)
			return true;
	}
	return false;
}
