// SPDX-License-Identifier: GPL-2.0
/* In a module, a jump between a function and its cold blocks is left for the loader to fill in. */
#include "util/code/module-jumps.h"

#include "util/code/relocation.h"

#define MAX_INSTRUCTION_LENGTH 15

/* The field at @address names @wanted. */
static void link_jump(struct flow *flow, const struct arch *arch, u64 address, u64 wanted)
{
	struct instruction *jump;
	u32 index;

	if (!flow__find(flow, address, &index) && !index--)
		return;
	jump = &flow->code.items[index];
	if (jump->kind != INSTRUCTION_JUMP || jump->is_indirect || jump->has_destination ||
	    address - flow__address(flow, index) >= jump->length)
		return;
	/* x86 counts from the instruction's end and s390 from its start; the addend makes up. */
	jump->destination.value = wanted + (flow__address(flow, index) - address) +
				  (arch->decoder->counts_from_end ? jump->length : 0);
	jump->has_destination = true;
}

void link_module_jumps(struct flow *flow, const struct target *target,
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
			link_jump(flow, target->arch, address, module_relocation__address(&field));
	}
}
