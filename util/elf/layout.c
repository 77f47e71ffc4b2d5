// SPDX-License-Identifier: GPL-2.0
#include "util/elf/layout.h"

#include "util/base/strmap.h"

/* Made-up bases start above the 0 that DWARF gives to discarded code, and leave gaps. */
#define FIRST_BASE 0x10000
#define SECTION_GAP 0x100

/* Thread-local sections are templates: their addresses overlap those of real ones. */
static bool is_placed(const GElf_Shdr *header)
{
	return (header->sh_flags & SHF_ALLOC) && !(header->sh_flags & SHF_TLS);
}

static int compare_starts(const void *a, const void *b)
{
	const struct section *const *left = a, *const *right = b;

	return COMPARE((*left)->start.value, (*right)->start.value);
}

static void layout__sort(struct layout *layout, struct arena *arena)
{
	vec_for_each(section, &layout->sections) {
		if (section->size)
			vec__push(arena, &layout->by_address, section);
	}
	vec__sort(&layout->by_address, compare_starts);
}

static void layout__read_segments(struct layout *layout, struct arena *arena,
				  const struct elf_file *file)
{
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(file->elf, i, &header); i++) {
		bool is_code = header.p_flags & PF_X;

		if (header.p_type != PT_LOAD)
			continue;
		vec__push(arena, &layout->segments,
			  (struct segment){ { header.p_vaddr },
					    { header.p_offset },
					    header.p_filesz,
					    is_code });
		if (!file->section_count)
			vec__push(arena, &layout->sections,
				  (struct section){ "segment",
						    { header.p_vaddr },
						    header.p_memsz,
						    is_code,
						    header.p_flags & PF_W });
	}
}

void layout__from_elf(struct layout *layout, struct arena *arena, const struct elf_file *file)
{
	u64 next_base = FIRST_BASE;
	GElf_Shdr header;

	*layout = (struct layout){ .is_relocatable = file->header.e_type == ET_REL };
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (!gelf_getshdr(scn, &header) || !is_placed(&header))
			continue;
		vec__push(arena, &layout->sections,
			  (struct section){
				  .name = elf_file__section_name(file, &header),
				  .start = { layout->is_relocatable ? next_base : header.sh_addr },
				  .size = header.sh_size,
				  .is_code = header.sh_flags & SHF_EXECINSTR,
				  .is_writable = header.sh_flags & SHF_WRITE,
				  .index = elf_ndxscn(scn),
			  });
		next_base =
			(next_base + header.sh_size + 2 * SECTION_GAP) & ~(u64)(SECTION_GAP - 1);
	}
	layout__read_segments(layout, arena, file);
	layout__sort(layout, arena);
}

void layout__from_range(struct layout *layout, struct arena *arena, struct image_addr start,
			u64 size)
{
	*layout = (struct layout){};
	vec__push(arena, &layout->sections,
		  (struct section){ ".text", start, size, .is_code = true });
	layout__sort(layout, arena);
}

/*
 * A debug file may number its sections differently, so they are paired by name. Sections of one
 * name are paired in order.
 */
struct section_map layout__map_sections(const struct layout *layout, struct arena *arena,
					const struct elf_file *file)
{
	struct section_map map = { arena__alloc(arena, file->section_count, sizeof(*map.by_index)),
				   file->section_count };
	const struct section **next_namesake;
	struct strmap first_unpaired = {};
	GElf_Shdr header;
	ARENA(scratch);

	next_namesake = arena__alloc(&scratch, layout->sections.count, sizeof(*next_namesake));
	for (size_t i = layout->sections.count; i-- > 0;) {
		const struct section *section = &layout->sections.items[i];

		next_namesake[i] = strmap__get(&first_unpaired, section->name);
		strmap__set(&scratch, &first_unpaired, section->name, section);
	}
	for (size_t i = 1; i < map.count; i++) {
		const struct section *section;

		if (!gelf_getshdr(elf_getscn(file->elf, i), &header) || !is_placed(&header))
			continue;
		section = strmap__get(&first_unpaired, elf_file__section_name(file, &header));
		if (section)
			strmap__set(&scratch, &first_unpaired, section->name,
				    next_namesake[section - layout->sections.items]);
		map.by_index[i] = section;
	}
	return map;
}

bool site__in_section(const struct section *section, u64 offset, struct site *site)
{
	if (!section || offset >= section->size)
		return false;
	*site = (struct site){ section, offset };
	return true;
}

bool site__advance(struct site from, u64 bytes, struct site *site)
{
	return bytes < from.section->size &&
	       site__in_section(from.section, from.offset + bytes, site);
}

bool site__from_runtime(struct site known, struct runtime_addr known_address,
			struct runtime_addr address, struct site *site)
{
	return site__in_section(known.section, known.offset + (address.value - known_address.value),
				site);
}

bool layout__site_at(const struct layout *layout, struct image_addr address, struct site *site)
{
	size_t low = 0, high = layout->by_address.count;
	const struct section *section;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (layout->by_address.items[middle]->start.value <= address.value)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	section = layout->by_address.items[low - 1];
	return site__in_section(section, address.value - section->start.value, site);
}

bool layout__code_at(const struct layout *layout, struct image_addr address, struct site *site)
{
	return layout__site_at(layout, address, site) && site->section->is_code;
}

bool layout__code_at_file_offset(const struct layout *layout, struct file_offset offset,
				 struct site *site)
{
	vec_for_each(segment, &layout->segments) {
		u64 distance = offset.value - segment->file_start.value;

		if (segment->is_code && distance < segment->file_size)
			return layout__code_at(
				layout, (struct image_addr){ segment->start.value + distance },
				site);
	}
	return false;
}

bool layout__file_offset(const struct layout *layout, struct site site, struct file_offset *offset)
{
	vec_for_each(segment, &layout->segments) {
		u64 distance = site__address(site).value - segment->start.value;

		if (distance < segment->file_size && (segment->is_code || !site.section->is_code)) {
			offset->value = segment->file_start.value + distance;
			return true;
		}
	}
	return false;
}

const u8 *site__bytes(struct site site, const struct layout *layout, const struct elf_file *file,
		      size_t *size)
{
	u64 left = site.section->size - site.offset;
	struct file_offset offset;
	GElf_Shdr header;

	if (!file)
		return NULL;
	if (layout->is_relocatable) {
		if (!gelf_getshdr(elf_getscn(file->elf, site.section->index), &header) ||
		    header.sh_type == SHT_NOBITS)
			return NULL;
		offset.value = header.sh_offset + site.offset;
	} else if (!layout__file_offset(layout, site, &offset)) {
		return NULL;
	}
	if (offset.value > file->size || left > file->size - offset.value)
		return NULL;
	*size = left;
	return file->bytes + offset.value;
}
