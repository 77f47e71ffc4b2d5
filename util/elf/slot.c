// SPDX-License-Identifier: GPL-2.0
#include "util/elf/slot.h"

#include <limits.h>

#include "util/base/bytes.h"

static bool find_relocation(const struct elf_file *file, struct image_addr address,
			    GElf_Rela *relocation)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		GElf_Shdr header;
		Elf_Data *data;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
		    !(header.sh_flags & SHF_ALLOC))
			continue;
		data = elf_getdata(section, NULL);
		for (int i = 0; data && i < INT_MAX && gelf_getrela(data, i, relocation); i++) {
			if (relocation->r_offset == address.value)
				return true;
		}
	}
	return false;
}

bool read_pointer_slot(const struct elf_file *file, const struct layout *layout,
		       struct image_addr address, struct pointer_slot *slot)
{
	struct elf_symtab symtab;
	GElf_Rela relocation;
	size_t size, section;
	struct site site;
	const u8 *bytes;
	GElf_Sym symbol;

	*slot = (struct pointer_slot){};
	if (!layout__site_at(layout, address, &site))
		return false;
	if (!find_relocation(file, address, &relocation)) {
		bytes = site__bytes(site, layout, file, &size);
		if (!bytes || size < file->arch->pointer_size)
			return false;
		slot->value.value =
			load_number(bytes, file->arch->pointer_size, file->is_big_endian);
		return true;
	}
	slot->value.value = relocation.r_addend;
	if (!GELF_R_SYM(relocation.r_info))
		return true;
	if (!elf_symtab__open(&symtab, file, SHT_DYNSYM) ||
	    !elf_symtab__get(&symtab, GELF_R_SYM(relocation.r_info), &symbol, &section))
		return false;
	slot->symbol = symtab.names + symbol.st_name;
	slot->value.value = section ? symbol.st_value + relocation.r_addend : 0;
	return true;
}
