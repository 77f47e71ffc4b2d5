// SPDX-License-Identifier: GPL-2.0
#include "util/place/libraries.h"

#include <limits.h>

#include "util/base/string.h"

void read_dynamic_names(struct arena *arena, const struct elf_file *file, s64 tag,
			struct strings *names)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_file__section(file, ".dynamic", &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	GElf_Dyn entry;

	for (int i = 0; data && i < INT_MAX && gelf_getdyn(data, i, &entry) && entry.d_tag; i++) {
		const char *name = entry.d_tag == tag ?
					   elf_strptr(file->elf, header.sh_link, entry.d_un.d_val) :
					   NULL;

		if (name && !strings__contains(names, name))
			vec__push(arena, names, name);
	}
}

bool names_c_library(const char *name)
{
	static const char *const libraries[] = { "libc.",  "libm.", "libpthread.", "libdl.",
						 "librt.", "ld-",   "ld64.",	   "libutil." };

	for (size_t i = 0; i < ARRAY_SIZE(libraries); i++) {
		if (starts_with(name, libraries[i]))
			return true;
	}
	return false;
}

bool is_c_library(const struct target *target)
{
	struct strings own_name = {};
	ARENA(scratch);

	read_dynamic_names(&scratch, target->file, DT_SONAME, &own_name);
	return own_name.count && names_c_library(own_name.items[0]);
}
