// SPDX-License-Identifier: GPL-2.0
#include "util/code/switch.h"

#include <sys/param.h>

#include "arch/idioms.h"
#include "util/code/reference.h"

#define MAX_CASES 4096

/* How many instructions before its jump a table is looked for. */
#define MAX_TABLE_LEAD 6

/* Entries of 4 bytes count from the table's start, and those of 8 are addresses. */
struct jump_table {
	struct image_addr start;
	size_t width;
};

DEFINE_VEC(table_list, struct jump_table);

static void read_table(const struct flow *flow, const struct target *target,
		       struct jump_table table, u64 limit, struct flow_indexes *cases)
{
	size_t width = table.width;
	const u8 *bytes;
	struct site site;
	size_t size;
	u32 node;

	if (!layout__site_at(&target->layout, table.start, &site))
		return;
	bytes = site__bytes(site, &target->layout, target->file, &size);
	for (size_t at = 0; bytes && at + width <= size && at < limit * width; at += width) {
		u64 entry = load_number(bytes + at, width, false);

		if (width == sizeof(u32))
			entry = table.start.value + sign_extend(entry, 32);
		if (!flow__find(flow, entry, &node))
			return;
		vec__push(flow->arena, cases, node);
	}
}

/* What the instructions from @first up to @end may use as tables. */
static void find_tables(struct arena *arena, const struct flow *flow, const struct target *target,
			u32 first, u32 end, struct table_list *tables)
{
	struct instructions code = { flow->code.items + first, end - first };
	struct references references = {};
	struct image_addr table;

	find_references(arena, target, &code, &references);
	vec_for_each(reference, &references) {
		if (!reference->is_read)
			vec__push(arena, tables,
				  (struct jump_table){ reference->address, sizeof(u32) });
	}
	vec_for_each(instruction, &code) {
		if (target->arch->idioms->indexes_table(instruction__code(instruction),
							&table.value))
			vec__push(arena, tables, (struct jump_table){ table, sizeof(u64) });
	}
}

static bool has_tables_in_data(const struct target *target)
{
	return target->arch->idioms->jump_tables == TABLES_IN_DATA &&
	       !target->layout.is_relocatable;
}

static void read_tables_behind_jumps(struct flow *flow, const struct target *target,
				     struct flow_indexes *cases)
{
	for (u32 node = 1; node < flow->code.count; node++) {
		const struct instruction *jump = &flow->code.items[node - 1];
		size_t known = cases->count;

		if (!instruction__jumps_indirectly(jump) || jump->is_conditional)
			continue;
		read_table(flow, target,
			   (struct jump_table){ site__address(jump[1].site), sizeof(u32) },
			   MAX_CASES, cases);
		/* An entry of 0 is the word of zeros that ends a function. */
		for (u32 word = node;
		     known < cases->count && cases->items[known] != node && word < flow->code.count;
		     word++, known++)
			flow->code.items[word].kind = INSTRUCTION_TRAP;
		cases->count = known;
	}
}

void read_jump_tables(struct flow *flow, const struct target *target, struct flow_indexes *cases)
{
	struct table_list tables = {};
	ARENA(scratch);

	if (target->arch->idioms->jump_tables == TABLES_BEHIND_JUMP)
		read_tables_behind_jumps(flow, target, cases);
	else if (has_tables_in_data(target))
		find_tables(&scratch, flow, target, 0, flow->code.count, &tables);
	vec_for_each(table, &tables)
		read_table(flow, target, *table, MAX_CASES, cases);
}

void read_table_of_jump(const struct flow *flow, const struct target *target, u32 jump,
			struct flow_indexes *cases)
{
	struct table_list near = {}, all = {};
	u64 limit = MAX_CASES;
	u32 first = jump;
	ARENA(scratch);

	while (first && jump - first < MAX_TABLE_LEAD &&
	       flow->code.items[first - 1].kind < INSTRUCTION_CALL)
		first--;
	if (has_tables_in_data(target))
		find_tables(&scratch, flow, target, first, jump + 1, &near);
	if (near.count != 1)
		return;
	find_tables(&scratch, flow, target, 0, flow->code.count, &all);
	vec_for_each(other, &all) {
		if (other->start.value > near.items->start.value)
			limit = MIN(limit, (other->start.value - near.items->start.value) /
						   near.items->width);
	}
	read_table(flow, target, *near.items, limit, cases);
}
