// SPDX-License-Identifier: GPL-2.0
#include "util/elf/unwind-index.h"

#include <dwarf.h>
#include <string.h>

#include "util/base/bytes.h"

#define HEADER_SIZE 12
#define ENTRY_SIZE 8

/* The version and the encodings that every linker writes. */
static const u8 usual_header[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
				   DW_EH_PE_datarel | DW_EH_PE_sdata4 };

/* Where the last function at or before @site starts, and where its record in .eh_frame does. */
static bool search(const struct elf_file *file, struct site site, struct image_addr *start,
		   struct image_addr *record)
{
	Elf_Data *data = elf_file__section_data(file, ".eh_frame_hdr");
	size_t low = 0, high;
	GElf_Shdr header;
	const u8 *bytes;

	if (!data || data->d_size < HEADER_SIZE ||
	    memcmp(data->d_buf, usual_header, sizeof(usual_header)) != 0 ||
	    !elf_file__section(file, ".eh_frame_hdr", &header))
		return false;
	bytes = data->d_buf;
	high = load_number(bytes + HEADER_SIZE - 4, 4, file->is_big_endian);
	if (high > (data->d_size - HEADER_SIZE) / ENTRY_SIZE)
		return false;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const u8 *entry = bytes + HEADER_SIZE + middle * ENTRY_SIZE;
		u64 address = header.sh_addr + (s32)load_number(entry, 4, file->is_big_endian);

		if (address <= site__address(site).value) {
			start->value = address;
			record->value = header.sh_addr +
					(s32)load_number(entry + 4, 4, file->is_big_endian);
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

bool unwind_index__start_before(const struct elf_file *file, const struct layout *layout,
				struct site site, struct site *start)
{
	struct image_addr address, record;

	return search(file, site, &address, &record) && layout__code_at(layout, address, start) &&
	       start->section == site.section;
}

/*
 * A record (FDE) opens with its length, a link to its CIE, the function's start and its size. The
 * start is assumed to be relative to its own field, as compilers write it. The callers check the
 * result against the index.
 */
static bool read_record(const struct elf_file *file, const struct layout *layout,
			struct image_addr address, struct unwind_range *range)
{
	const u8 *bytes;
	struct site site;
	u32 words[4];
	size_t size;

	if (!layout__site_at(layout, address, &site))
		return false;
	bytes = site__bytes(site, layout, file, &size);
	if (!bytes || size < sizeof(words))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = load_number(bytes + 4 * i, 4, file->is_big_endian);
	range->size = words[3];
	range->next_record.value = address.value + 4 + words[0];
	return words[0] && words[1] &&
	       layout__code_at(layout, (struct image_addr){ address.value + 8 + (s32)words[2] },
			       &range->start);
}

bool unwind_index__range_at(const struct elf_file *file, const struct layout *layout,
			    struct site site, struct unwind_range *range)
{
	struct image_addr start, record;

	return search(file, site, &start, &record) && read_record(file, layout, record, range) &&
	       site__address(range->start).value == start.value &&
	       site__address(site).value - start.value < range->size;
}

bool unwind_index__next_range(const struct elf_file *file, const struct layout *layout,
			      struct unwind_range *range)
{
	struct unwind_range next;

	return read_record(file, layout, range->next_record, &next) &&
	       unwind_index__range_at(file, layout, next.start, range) &&
	       site__equal(range->start, next.start);
}
