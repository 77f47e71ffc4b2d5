// SPDX-License-Identifier: GPL-2.0
/* libdw skips the checksums in the header of a line table: DWARF 5, section 6.2.4. */
#include "util/dwarf/checksum.h"

#include "util/dwarf/die.h"
#include "util/dwarf/scan/cursor.h"

/* Leaves @header at the format of its folders. Returns the size of an offset, or 0. */
static size_t open_header(Dwarf_Die *die_in_unit, struct cursor *header)
{
	Dwarf_Attribute attribute;
	size_t offset_size;
	Dwarf_Word offset;
	Elf_Data *data;
	Dwarf_Die unit;

	if (!dwarf_diecu(die_in_unit, &unit, NULL, NULL) ||
	    dwarf_formudata(dwarf_attr_integrate(&unit, DW_AT_stmt_list, &attribute), &offset))
		return 0;
	data = unit_section(attribute.cu, "line");
	if (!data || !data->d_buf)
		return 0;
	*header = (struct cursor){ data->d_buf, (const u8 *)data->d_buf + data->d_size,
				   die__is_big_endian(&unit) };
	cursor__skip(header, offset);
	offset_size = cursor__enter(header);
	if (cursor__number(header, 2) != 5)
		return 0;
	cursor__skip(header, 2);
	cursor__limit(header, cursor__number(header, offset_size));
	cursor__skip(header, 5);
	cursor__skip(header, cursor__number(header, 1) - 1);
	return offset_size;
}

/* False unless a folder is just its path, as all compilers write it. */
static bool skip_folders(struct cursor *header, size_t offset_size)
{
	u64 form;

	if (cursor__number(header, 1) != 1 || cursor__uleb(header) != DW_LNCT_path)
		return false;
	form = cursor__uleb(header);
	for (u64 count = cursor__uleb(header); count && !header->has_failed; count--) {
		if (form == DW_FORM_string)
			cursor__string(header);
		else
			cursor__skip(header, offset_size);
	}
	return form == DW_FORM_string || form == DW_FORM_line_strp;
}

static bool holds(const struct cursor *header, const struct md5 *md5)
{
	return memmem(header->at, cursor__left(header), md5->bytes, sizeof(md5->bytes));
}

bool find_checksum(Dwarf_Die *die_in_unit, const struct md5 *md5, bool *is_listed)
{
	struct cursor header;
	size_t offset_size = open_header(die_in_unit, &header);
	bool has_checksums = false;
	struct md5 reversed;

	if (!offset_size || !skip_folders(&header, offset_size))
		return false;
	for (u64 count = cursor__number(&header, 1); count; count--) {
		has_checksums |= cursor__uleb(&header) == DW_LNCT_MD5;
		cursor__uleb(&header);
	}
	/* GNU as writes it as a number, in the processor's byte order. */
	for (size_t i = 0; i < sizeof(reversed.bytes); i++)
		reversed.bytes[i] = md5->bytes[sizeof(reversed.bytes) - 1 - i];
	*is_listed = holds(&header, md5) || holds(&header, &reversed);
	return has_checksums && !header.has_failed;
}
