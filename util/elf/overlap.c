// SPDX-License-Identifier: GPL-2.0
#include "util/elf/overlap.h"

#include "util/base/vec.h"

struct extent {
	u64 start;
	u64 size;
};

static int compare_starts(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)a)->start, ((const struct extent *)b)->start);
}

bool elf_file__has_overlaps(const struct elf_file *file)
{
	VEC(struct extent) extents = {};
	GElf_Shdr header;
	ARENA(scratch);

	vec__push(&scratch, &extents,
		  (struct extent){ 0, gelf_fsize(file->elf, ELF_T_EHDR, 1, EV_CURRENT) });
	vec__push(&scratch, &extents,
		  (struct extent){
			  file->header.e_shoff,
			  gelf_fsize(file->elf, ELF_T_SHDR, file->section_count, EV_CURRENT) });
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (gelf_getshdr(scn, &header) && header.sh_type != SHT_NOBITS && header.sh_size)
			vec__push(&scratch, &extents,
				  (struct extent){ header.sh_offset, header.sh_size });
	}
	vec__sort(&extents, compare_starts);
	for (size_t i = 1; i < extents.count; i++) {
		if (extents.items[i].start - extents.items[i - 1].start < extents.items[i - 1].size)
			return true;
	}
	return false;
}
