// SPDX-License-Identifier: GPL-2.0
#include "util/code/relocation.h"

struct relocation_reader relocation_reader__open(struct arena *arena, const struct target *target,
						 const char *section)
{
	const char *name = arena__printf(arena, ".rela%s", section);
	struct relocation_reader reader = { elf_file__section_data(target->file, name) };

	if (!reader.entries || !elf_symtab__open(&reader.symtab, target->file, SHT_SYMTAB))
		return (struct relocation_reader){};
	reader.map = layout__map_sections(&target->layout, arena, target->file);
	return reader;
}

bool relocation_reader__next(struct relocation_reader *reader, struct module_relocation *relocation)
{
	if (!reader->entries || !gelf_getrela(reader->entries, reader->next++, &reader->entry))
		return false;
	*relocation = (struct module_relocation){ reader->entry.r_offset,
						  GELF_R_TYPE(reader->entry.r_info) };
	return true;
}

bool relocation_reader__resolve(const struct relocation_reader *reader,
				struct module_relocation *relocation)
{
	GElf_Sym symbol;
	size_t index;

	if (!elf_symtab__get(&reader->symtab, GELF_R_SYM(reader->entry.r_info), &symbol, &index))
		return false;
	relocation->name = reader->symtab.names + symbol.st_name;
	relocation->home = section_map__get(&reader->map, index);
	relocation->home_offset = symbol.st_value + reader->entry.r_addend;
	return true;
}
