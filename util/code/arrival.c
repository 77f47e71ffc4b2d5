// SPDX-License-Identifier: GPL-2.0
#include "util/code/arrival.h"

#include "arch/idioms.h"
#include "util/code/region.h"
#include "util/code/switch.h"

static void add_range(struct arena *arena, const struct symbol *piece, struct code_ranges *ranges)
{
	u64 start = site__address(piece->site).value, end = start + piece->size;

	vec_for_each(range, ranges) {
		if (range->start < end && start < range->end)
			return;
	}
	vec__push(arena, ranges, (struct code_range){ start, end });
}

/* A function and its cold part jump into each other. */
static void find_ranges(struct arena *arena, struct target *target, const struct symbol *function,
			struct code_ranges *ranges)
{
	const char *name =
		arena__strndup(arena, function->name, symbol_name__base_length(function->name));
	bool is_cold = symbol_name__piece(function->name) == PIECE_COLD;
	struct symbol_list aliases = {}, pieces = {};

	add_range(arena, function, ranges);
	symbols__find(target->symbols, literal_name(name), &pieces);
	symbols__aliases(target->symbols, function, &aliases);
	vec_for_each(alias, &aliases)
		symbols__find(target->symbols, literal_name((*alias)->name), &pieces);
	vec_for_each(piece, &pieces) {
		if (is_cold != (symbol_name__piece((*piece)->name) == PIECE_COLD))
			add_range(arena, *piece, ranges);
	}
	code_ranges__sort(ranges);
}

static bool jumps_to_import(const struct instruction *jump, const struct arch *arch)
{
	return arch->idioms->jumps_to_import &&
	       arch->idioms->jumps_to_import(instruction__code(jump));
}

/* Whether the indirect jump at @node can be trusted to stay among the @cases. */
static bool has_known_cases(const struct flow *flow, const struct target *target, u32 node,
			    const struct flow_indexes *cases)
{
	/* A table that lies behind its jump is marked as traps, and has no entry of 0. */
	if (target->arch->idioms->jump_tables == TABLES_BEHIND_JUMP)
		return node + 1 < flow->code.count &&
		       flow->code.items[node + 1].kind == INSTRUCTION_TRAP && cases->count &&
		       first_word(instruction__code(&flow->code.items[node + 1]));
	/* Which table is this jump's is not known, but one that was not read leaves orphans. */
	vec_for_each(orphan, &flow->orphans) {
		if (!flow_indexes__contain(cases, *orphan))
			return false;
	}
	return cases->count;
}

/* With no table, and no code that only it could lead to, an indirect jump leaves the function. */
static bool is_tail_call(const struct flow *flow, const struct flow_indexes *cases)
{
	return !cases->count && !flow->orphans.count;
}

bool is_only_fallen_into(struct target *target, struct site site, bool follows_entry,
			 struct instruction *before)
{
	struct flow_indexes cases = {};
	struct code_ranges ranges = {};
	bool has_cases = false;
	struct region function;
	struct flow flow;
	u64 start;
	u32 node;
	ARENA(scratch);

	if (!region_at(target, site, &function))
		return false;
	start = site__address(function.start).value;
	if (function.symbol)
		find_ranges(&scratch, target, function.symbol, &ranges);
	else
		vec__push(&scratch, &ranges, (struct code_range){ start, start + function.size });
	if (error__ignore(flow__build(&flow, &scratch, target, &ranges, start, NULL)) ||
	    !flow__find(&flow, site__address(site).value, &node) || flow.nodes[node].is_jumped_to ||
	    flow.nodes[node].predecessors.count != 1)
		return false;
	for (u32 i = 0; i < flow.code.count; i++) {
		if (!instruction__jumps_indirectly(&flow.code.items[i]) ||
		    jumps_to_import(&flow.code.items[i], target->arch))
			continue;
		if (!has_cases)
			read_jump_tables(&flow, target, &cases);
		has_cases = true;
		if (!has_known_cases(&flow, target, i, &cases) &&
		    !(follows_entry && is_tail_call(&flow, &cases)))
			return false;
	}
	*before = flow.code.items[node - 1];
	return !flow_indexes__contain(&cases, node);
}
