// SPDX-License-Identifier: GPL-2.0
#include "util/elf/version.h"

#include <limits.h>

#include "util/base/string.h"

#define VERSION_INDEX_MASK 0x7fff

struct version {
	unsigned int index;
	const char *name;
};

DEFINE_VEC(versions, struct version);

static void read_versions(const struct elf_file *file, struct arena *arena,
			  struct versions *versions)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_file__section(file, ".gnu.version_d", &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	GElf_Verdef definition;

	for (u64 offset = 0;
	     data && offset < INT_MAX && gelf_getverdef(data, (int)offset, &definition);
	     offset += definition.vd_next) {
		u64 name_offset = offset + definition.vd_aux;
		const char *name = NULL;
		GElf_Verdaux entry;

		if (name_offset < INT_MAX && gelf_getverdaux(data, (int)name_offset, &entry))
			name = elf_strptr(file->elf, header.sh_link, entry.vda_name);
		if (name && !(definition.vd_flags & VER_FLG_BASE))
			vec__push(arena, versions, (struct version){ definition.vd_ndx, name });
		if (!definition.vd_next)
			break;
	}
}

bool elf_file__defines_version(const struct elf_file *file, const char *version)
{
	struct versions versions = {};
	ARENA(scratch);

	read_versions(file, &scratch, &versions);
	vec_for_each(known, &versions) {
		if (streq(known->name, version))
			return true;
	}
	return false;
}

void elf_file__symbol_versions(const struct elf_file *file, struct arena *arena, const char *name,
			       u64 address, struct strings *names)
{
	Elf_Data *indexes = elf_file__section_data(file, ".gnu.version");
	struct versions versions = {};
	struct elf_symtab symtab;
	ARENA(scratch);

	if (!indexes || !elf_symtab__open(&symtab, file, SHT_DYNSYM))
		return;
	read_versions(file, &scratch, &versions);
	for (size_t i = 1; i < symtab.count && i < INT_MAX; i++) {
		GElf_Versym index;
		GElf_Sym symbol;
		size_t section;

		if (!elf_symtab__get(&symtab, i, &symbol, &section) || !section ||
		    (address && symbol.st_value != address) ||
		    !streq(symtab.names + symbol.st_name, name) ||
		    !gelf_getversym(indexes, (int)i, &index))
			continue;
		vec_for_each(version, &versions) {
			if (version->index == (index & VERSION_INDEX_MASK))
				vec__push(arena, names, version->name);
		}
	}
}
