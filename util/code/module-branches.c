// SPDX-License-Identifier: GPL-2.0
/* In a module, a branch to another section or to a global is left for the loader to fill in. */
#include "util/code/module-branches.h"

#include "util/code/relocation.h"

#define MAX_INSTRUCTION_LENGTH 15

/* The field at @address names @wanted. */
static void link_branch(struct flow *flow, const struct arch *arch, enum instruction_kind kind,
			u64 address, u64 wanted)
{
	struct instruction *branch;
	u32 index;

	if (!flow__find(flow, address, &index) && !index--)
		return;
	branch = &flow->code.items[index];
	if (branch->kind != kind || branch->is_indirect || branch->has_destination ||
	    address - flow__address(flow, index) >= branch->length)
		return;
	/* x86 counts from the instruction's end and s390 from its start; the addend makes up. */
	branch->destination.value = wanted + (flow__address(flow, index) - address) +
				    (arch->decoder->counts_from_end ? branch->length : 0);
	branch->has_destination = true;
}

static void link_section(struct flow *flow, const struct target *target, enum instruction_kind kind,
			 const struct section *section)
{
	struct relocation_reader reader =
		relocation_reader__open(flow->arena, target, section->name);
	u64 first = flow__address(flow, 0), last = flow__address(flow, flow->code.count - 1);
	struct module_relocation field;

	while (relocation_reader__next(&reader, &field)) {
		u64 address = section->start.value + field.offset;

		if (address >= first && address <= last + MAX_INSTRUCTION_LENGTH &&
		    relocation_reader__resolve(&reader, &field) && field.home &&
		    field.home->is_code)
			link_branch(flow, target->arch, kind, address,
				    module_relocation__address(&field));
	}
}

void link_module_branches(struct flow *flow, const struct target *target,
			  enum instruction_kind kind)
{
	if (!target->layout.is_relocatable)
		return;
	vec_for_each(instruction, &flow->code) {
		if (instruction == flow->code.items ||
		    instruction->site.section != instruction[-1].site.section)
			link_section(flow, target, kind, instruction->site.section);
	}
}
