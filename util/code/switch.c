// SPDX-License-Identifier: GPL-2.0
#include "util/code/switch.h"

#include "arch/idioms.h"
#include "util/code/reference.h"

#define MAX_CASES 4096

/* Entries of 4 bytes count from the table's start, and those of 8 are addresses. */
static void read_table(const struct flow *flow, const struct target *target,
		       struct image_addr table, size_t width, struct flow_indexes *cases)
{
	const u8 *bytes;
	struct site site;
	size_t size;
	u32 node;

	if (!layout__site_at(&target->layout, table, &site))
		return;
	bytes = site__bytes(site, &target->layout, target->file, &size);
	for (size_t at = 0; bytes && at + width <= size && at < MAX_CASES * width; at += width) {
		u64 entry = load_number(bytes + at, width, false);

		if (width == sizeof(u32))
			entry = table.value + sign_extend(entry, 32);
		if (!flow__find(flow, entry, &node))
			return;
		vec__push(flow->arena, cases, node);
	}
}

static void read_tables_in_data(const struct flow *flow, const struct target *target,
				struct flow_indexes *cases)
{
	struct references references = {};
	struct image_addr table;
	ARENA(scratch);

	find_references(&scratch, target, &flow->code, &references);
	vec_for_each(reference, &references) {
		if (!reference->is_read)
			read_table(flow, target, reference->address, sizeof(u32), cases);
	}
	vec_for_each(instruction, &flow->code) {
		if (target->arch->idioms->indexes_table(instruction__code(instruction),
							&table.value))
			read_table(flow, target, table, sizeof(u64), cases);
	}
}

static void read_tables_behind_jumps(struct flow *flow, const struct target *target,
				     struct flow_indexes *cases)
{
	for (u32 node = 1; node < flow->code.count; node++) {
		const struct instruction *jump = &flow->code.items[node - 1];
		size_t known = cases->count;

		if (!instruction__jumps_indirectly(jump) || jump->is_conditional)
			continue;
		read_table(flow, target, site__address(jump[1].site), sizeof(u32), cases);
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
	if (target->arch->idioms->jump_tables == TABLES_BEHIND_JUMP)
		read_tables_behind_jumps(flow, target, cases);
	else if (target->arch->idioms->jump_tables == TABLES_IN_DATA &&
		 !target->layout.is_relocatable)
		read_tables_in_data(flow, target, cases);
}
