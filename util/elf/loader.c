// SPDX-License-Identifier: GPL-2.0
#include "util/elf/loader.h"

#include <limits.h>

#include "util/base/string.h"

/* Where a relocation has no addend, the slot itself holds that. */
static s64 addend_in_place(const struct elf_file *file, const struct layout *layout, u64 address)
{
	const u8 *bytes = NULL;
	struct site site;
	size_t size = 0;
	s32 addend = 0;

	if (layout__site_at(layout, (struct image_addr){ address }, &site))
		bytes = site__bytes(site, layout, file, &size);
	if (bytes && size >= sizeof(addend))
		memcpy(&addend, bytes, sizeof(addend));
	return addend;
}

static bool read_entry(Elf_Data *data, int index, GElf_Rela *entry)
{
	GElf_Rel plain;

	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, entry);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*entry = (GElf_Rela){ plain.r_offset, plain.r_info };
	return true;
}

void read_loader_slots(struct arena *arena, const struct elf_file *file,
		       const struct layout *layout,
		       bool (*is_wanted)(const struct arch *arch, unsigned int type),
		       struct loader_slots *slots)
{
	static const char *const tables[] = { ".rela.dyn", ".rel.dyn", ".rela.plt", ".rel.plt" };
	struct elf_symtab symtab;

	if (!elf_symtab__open(&symtab, file, SHT_DYNSYM))
		return;
	for (size_t table = 0; table < ARRAY_SIZE(tables); table++) {
		Elf_Data *data = elf_file__section_data(file, tables[table]);
		GElf_Rela entry;

		for (int i = 0; data && i < INT_MAX && read_entry(data, i, &entry); i++) {
			struct loader_slot slot = { entry.r_offset, GELF_R_TYPE(entry.r_info),
						    entry.r_addend };
			size_t section;

			if ((!GELF_R_SYM(entry.r_info) && !is_wanted(file->arch, slot.type)) ||
			    !elf_symtab__get(&symtab, GELF_R_SYM(entry.r_info), &slot.symbol,
					     &section))
				continue;
			slot.name = symtab.names + slot.symbol.st_name;
			if (data->d_type != ELF_T_RELA)
				slot.addend = addend_in_place(file, layout, slot.address);
			vec__push(arena, slots, slot);
		}
	}
}

bool find_thread_local_symbol(const struct elf_file *file, const char *name, GElf_Sym *symbol)
{
	static const unsigned int tables[] = { SHT_DYNSYM, SHT_SYMTAB };
	bool is_found = false;

	for (size_t table = 0; table < ARRAY_SIZE(tables); table++) {
		struct elf_symtab symtab = {};
		GElf_Sym entry;
		size_t section;

		if (!elf_symtab__open(&symtab, file, tables[table]))
			continue;
		for (size_t i = 1; i < symtab.count; i++) {
			if (!elf_symtab__get(&symtab, i, &entry, &section) ||
			    GELF_ST_TYPE(entry.st_info) != STT_TLS ||
			    !streq(symtab.names + entry.st_name, name))
				continue;
			*symbol = entry;
			is_found = true;
			if (section && GELF_ST_BIND(entry.st_info) != STB_LOCAL)
				return true;
		}
	}
	return is_found;
}

bool find_static_thread_local(const struct elf_file *file, const char *source, const char *name,
			      GElf_Sym *symbol)
{
	struct elf_symtab symtab;
	bool is_in_source = false;
	size_t count = 0, section;
	GElf_Sym entry;

	if (!elf_symtab__open(&symtab, file, SHT_SYMTAB))
		return false;
	for (size_t i = 1; i < symtab.count && elf_symtab__get(&symtab, i, &entry, &section) &&
			   GELF_ST_BIND(entry.st_info) == STB_LOCAL;
	     i++) {
		const char *own = symtab.names + entry.st_name;

		if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
			is_in_source = streq(path_basename(own), source);
		if (is_in_source && GELF_ST_TYPE(entry.st_info) == STT_TLS && streq(own, name)) {
			*symbol = entry;
			count++;
		}
	}
	return count == 1;
}

bool find_segment(const struct elf_file *file, unsigned int type, GElf_Phdr *segment)
{
	for (int i = 0; i < INT_MAX && gelf_getphdr(file->elf, i, segment); i++) {
		if (segment->p_type == type)
			return true;
	}
	return false;
}

bool is_executable(const struct elf_file *file)
{
	Elf_Data *data = elf_file__section_data(file, ".dynamic");
	GElf_Dyn entry;

	for (int i = 0; data && i < INT_MAX && gelf_getdyn(data, i, &entry) && entry.d_tag; i++) {
		if (entry.d_tag == DT_DEBUG ||
		    (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE))
			return true;
	}
	return file->header.e_type == ET_EXEC;
}
