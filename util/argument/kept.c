// SPDX-License-Identifier: GPL-2.0
/*
 * On ppc64le, gcc loses track of a parameter that is narrower than a register when the prologue
 * copies it to a saved one. It then says only that the value is the one from the entry.
 */
#include "util/argument/kept.h"

#include "util/base/string.h"
#include "util/code/ppc-registers.h"
#include "util/dwarf/entry.h"
#include "util/elf/bytes.h"
#include "util/line/body.h"

#define OR_MASK 0xfc0007fe
#define OR_WORD 0x7c000378
#define ARGUMENT_REGISTERS (0xffU << 3)

/* With -Os, the linker's own routines save and restore registers, outside the convention. */
static u32 preserved_by_call(struct target *target, const struct instruction *call)
{
	const struct symbol *callee = NULL;
	struct site site;

	if (call->has_destination && layout__code_at(&target->layout, call->destination, &site))
		callee = symbols__at(target->symbols, site);
	if (callee && starts_with(callee->name, "_restgpr"))
		return 0;
	if (callee &&
	    (starts_with(callee->name, "_savegpr") || starts_with(callee->name, "_savefpr")))
		return PPC_SAVED_REGISTERS | ARGUMENT_REGISTERS;
	return PPC_SAVED_REGISTERS;
}

/* Which registers hold the value after @instruction, if @holders do before. */
static u32 holders_after(struct target *target, const struct instruction *instruction, u32 holders)
{
	u32 word = load_number(instruction->bytes, 4, false), source = word >> 21 & 31;
	bool is_copy = (word & OR_MASK) == OR_WORD && source == (word >> 11 & 31);

	if (instruction->kind == INSTRUCTION_CALL)
		return holders & preserved_by_call(target, instruction);
	if (is_copy && holders >> source & 1)
		return holders | ppc_results(word);
	return holders & ~ppc_possible_results(word);
}

/* A jump table or an exception may lead anywhere, even to where the instruction before leads. */
static bool has_hidden_paths(struct target *target, const struct flow *flow)
{
	vec_for_each(instruction, &flow->code) {
		if (instruction->kind == INSTRUCTION_JUMP && instruction->is_indirect)
			return true;
	}
	return elf_file__section_data(target->file, ".gcc_except_table");
}

/* Padding, which nothing reaches, keeps the full set and so takes nothing from what follows. */
static u32 holders_at(struct target *target, const struct flow *flow, u32 at_entry, u32 wanted)
{
	u32 *holders = arena__alloc(flow->arena, flow->node_count, sizeof(*holders));
	struct flow_indexes pending = {};

	for (size_t i = 0; i < flow->node_count; i++)
		holders[i] = ~0U;
	holders[flow->entry] = at_entry;
	vec__push(flow->arena, &pending, flow->entry);
	vec_for_each(orphan, &flow->orphans) {
		holders[*orphan] = *orphan == flow->entry ? at_entry : 0;
		vec__push(flow->arena, &pending, *orphan);
	}
	while (pending.count) {
		u32 node = pending.items[--pending.count];
		u32 after = holders_after(target, &flow->code.items[node], holders[node]);

		vec_for_each(next, &flow->nodes[node].successors) {
			if (*next >= flow->code.count || !(holders[*next] & ~after))
				continue;
			holders[*next] &= after;
			vec__push(flow->arena, &pending, *next);
		}
	}
	return holders[wanted] == ~0U ? 0 : holders[wanted];
}

bool trace_entry_value(const struct frame *frame, struct term *term)
{
	const struct arch *arch = frame->arch;
	Dwarf_Die subprogram = frame->subprogram;
	struct target *target = frame->target;
	u32 argument, node, holders;
	struct body *body;
	struct flow flow;
	ARENA(scratch);

	if (arch != &arch_ppc64le || target->kind != TARGET_PROGRAM ||
	    term->base != TERM_REGISTER || term->load_count)
		return false;
	argument = argument_number(arch, term->name);
	body = argument ? body__open(&scratch, target, &subprogram) : NULL;
	if (!body || error__ignore(body__flow(body, &scratch, &flow)) ||
	    has_hidden_paths(target, &flow) || !flow__find(&flow, frame->pc.value, &node))
		return false;
	holders = holders_at(target, &flow, 1U << arch->argument_registers[argument - 1], node);
	if (holders)
		term->name = arch__register_name(arch, __builtin_ctz(holders));
	return holders;
}
