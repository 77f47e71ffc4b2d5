// SPDX-License-Identifier: GPL-2.0
#include "util/debuginfo/link.h"

#include <elfutils/libdwelf.h>
#include <string.h>

#include "util/elf/note.h"

#define SUP_HEADER_SIZE 3 /* the version, and whether this is the supplement */

bool read_debug_link(const struct elf_file *file, struct debug_link *link)
{
	link->name = dwelf_elf_gnu_debuglink(file->elf, &link->checksum);
	return link->name && *link->name && !strchr(link->name, '/');
}

/* Not dwelf_dwarf_gnu_debugaltlink(): the supplement is needed before libdw is opened. */
bool read_supplement_link(struct arena *arena, const struct elf_file *file,
			  struct supplement_link *link)
{
	Elf_Data *data = elf_file__section_data(file, ".gnu_debugaltlink");
	const u8 *end, *id;

	link->is_build_id = data;
	data = data ?: elf_file__section_data(file, ".debug_sup");
	if (!data || data->d_size <= SUP_HEADER_SIZE)
		return false;
	end = (const u8 *)data->d_buf + data->d_size;
	link->name = (const char *)data->d_buf + (link->is_build_id ? 0 : SUP_HEADER_SIZE);
	id = memchr(link->name, 0, end - (const u8 *)link->name);
	if (!id || end - id < 4)
		return false;
	/* In .debug_sup the ID's length comes first. */
	id += link->is_build_id ? 1 : 2;
	link->id = format_build_id(arena, id, end - id);
	return link->id;
}
