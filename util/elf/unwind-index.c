// SPDX-License-Identifier: GPL-2.0
#include "util/elf/unwind-index.h"

#include <dwarf.h>
#include <string.h>

#include "util/elf/bytes.h"

#define HEADER_SIZE 12
#define ENTRY_SIZE 8

/* The version and the encodings that every linker writes. */
static const u8 usual_header[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
				   DW_EH_PE_datarel | DW_EH_PE_sdata4 };

bool unwind_index__start_before(const struct elf_file *file, const struct layout *layout,
				struct site site, struct site *start)
{
	Elf_Data *data = elf_file__section_data(file, ".eh_frame_hdr");
	struct image_addr best = {};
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
		u64 distance = load_number(bytes + HEADER_SIZE + middle * ENTRY_SIZE, 4,
					   file->is_big_endian);
		u64 address = header.sh_addr + (s32)distance;

		if (address <= site__address(site).value) {
			best.value = address;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low && layout__code_at(layout, best, start) && start->section == site.section;
}
