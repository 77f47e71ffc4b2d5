// SPDX-License-Identifier: GPL-2.0
#include "util/base/string.h"
#include "util/dwarf/scan/unit.h"

static struct scan_section *section_named(struct scan_file *file, const char *name)
{
	const struct {
		const char *name;
		struct scan_section *section;
	} known[] = {
		{ "info", &file->info },
		{ "abbrev", &file->abbrev },
		{ "str", &file->str },
		{ "line_str", &file->line_str },
		{ "str_offsets", &file->str_offsets },
		{ "addr", &file->addr },
		{ "ranges", &file->ranges },
		{ "rnglists", &file->rnglists },
		{ "line", &file->line },
	};

	name = skip_prefix(name, ".debug_") ?: skip_prefix(name, ".zdebug_");
	for (size_t i = 0; name && i < ARRAY_SIZE(known); i++) {
		if (streq(name, known[i].name))
			return known[i].section;
	}
	return NULL;
}

/* Any offset inside the section then starts a terminated string. */
static void end_at_last_nul(struct scan_section *strings)
{
	while (strings->size && strings->bytes[strings->size - 1])
		strings->size--;
}

/* Chooses as libdw does: the first section of each name that is in no group. */
void scan_file__init(struct scan_file *file, Elf *elf)
{
	const char *ident = elf_getident(elf, NULL);
	size_t names;

	*file = (struct scan_file){ .is_big_endian = ident && ident[EI_DATA] == ELFDATA2MSB };
	if (elf_getshdrstrndx(elf, &names))
		return;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));) {
		struct scan_section *section;
		const Elf_Data *data;
		GElf_Shdr header;

		if (!gelf_getshdr(scn, &header) || (header.sh_flags & (SHF_GROUP | SHF_COMPRESSED)))
			continue;
		section = section_named(file, elf_strptr(elf, names, header.sh_name) ?: "");
		data = section && !section->size ? elf_getdata(scn, NULL) : NULL;
		if (data && data->d_buf)
			*section = (struct scan_section){ data->d_buf, data->d_size };
	}
	end_at_last_nul(&file->str);
	end_at_last_nul(&file->line_str);
}

bool scan_file__list_units(struct scan_file *file, struct arena *arena)
{
	VEC(u64) offsets = {};
	u64 offset = 0;

	while (offset < file->info.size) {
		struct scan_unit unit;

		if (!scan_unit__read_header(&unit, file, offset))
			break;
		vec__push(arena, &offsets, offset);
		offset = unit.dies.end - file->info.bytes;
	}
	file->unit_offsets = offsets.items;
	file->unit_count = offsets.count;
	return offset == file->info.size;
}
