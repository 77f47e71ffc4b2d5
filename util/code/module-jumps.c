// SPDX-License-Identifier: GPL-2.0
/* In a module, a jump between a function and its cold blocks is left for the loader to fill in. */
#include "util/code/module-jumps.h"

#define MAX_INSTRUCTION_LENGTH 15

static void link_jump(struct flow *flow, const struct section *section, const GElf_Rela *relocation,
		      const struct arch *arch, u64 symbol)
{
	u64 address = section->start.value + relocation->r_offset;
	struct instruction *jump;
	u32 index;

	if (!flow__find(flow, address, &index) && !index--)
		return;
	jump = &flow->code.items[index];
	if (jump->kind != INSTRUCTION_JUMP || jump->is_indirect || jump->has_destination ||
	    address - flow__address(flow, index) >= jump->length)
		return;
	/* x86 counts from the instruction's end and s390 from its start; the addend makes up. */
	jump->destination.value = symbol + relocation->r_addend +
				  (flow__address(flow, index) - address) +
				  (arch->decoder->counts_from_end ? jump->length : 0);
	jump->has_destination = true;
}

void link_module_jumps(struct flow *flow, const struct target *target,
		       const struct section *section)
{
	const struct elf_file *file = target->file;
	const char *name = arena__printf(flow->arena, ".rela%s", section->name);
	struct section_map map = layout__map_sections(&target->layout, flow->arena, file);
	Elf_Data *relocations = elf_file__section_data(file, name);
	u64 first = flow__address(flow, 0), last = flow__address(flow, flow->code.count - 1);
	struct elf_symtab symtab;
	GElf_Rela relocation;

	if (!relocations || !elf_symtab__open(&symtab, file, SHT_SYMTAB))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		u64 address = section->start.value + relocation.r_offset;
		const struct section *home;
		GElf_Sym symbol;
		size_t index;

		if (address < first || address > last + MAX_INSTRUCTION_LENGTH ||
		    !elf_symtab__get(&symtab, GELF_R_SYM(relocation.r_info), &symbol, &index))
			continue;
		home = section_map__get(&map, index);
		if (home && home->is_code)
			link_jump(flow, section, &relocation, target->arch,
				  home->start.value + symbol.st_value);
	}
}
