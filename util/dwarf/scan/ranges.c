// SPDX-License-Identifier: GPL-2.0
/* From the units themselves: clang writes no .debug_aranges. */
#include "util/dwarf/scan/unit.h"

static void add_range(struct scanner *scanner, u64 start, u64 end)
{
	if (start < end)
		vec__push(scanner->arena, &scanner->ranges, (struct scanned_range){ start, end });
}

static bool is_indexed_address(u32 form)
{
	return form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
	       (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

static bool indexed_address(const struct scan_unit *unit, u64 number, u64 *address)
{
	return scan_unit__table_entry(unit, unit->file->addr, unit->addr_base, number,
				      unit->encoding.address_size, address);
}

static bool read_address(const struct scan_unit *unit, struct form_value value, u64 *address)
{
	*address = value.number;
	if (is_indexed_address(value.form))
		return indexed_address(unit, value.number, address);
	return value.form == DW_FORM_addr;
}

/* Before DWARF 5: pairs of addresses. */
static void read_pairs(struct scanner *scanner, const struct scan_unit *unit, struct cursor *list,
		       u64 base)
{
	u8 size = unit->encoding.address_size;

	for (;;) {
		u64 start = cursor__number(list, size), end = cursor__number(list, size);

		if (!start && !end)
			return;
		if (start == (size == 4 ? UINT32_MAX : UINT64_MAX))
			base = end;
		else
			add_range(scanner, base + start, base + end);
	}
}

static u64 read_operand(const struct scan_unit *unit, struct cursor *list, bool is_indexed)
{
	u64 address = 0;

	if (!is_indexed)
		return cursor__number(list, unit->encoding.address_size);
	if (!indexed_address(unit, cursor__uleb(list), &address))
		cursor__fail(list);
	return address;
}

static void read_entries(struct scanner *scanner, const struct scan_unit *unit, struct cursor *list,
			 u64 base)
{
	u64 kind, start;

	while ((kind = cursor__number(list, 1)) != DW_RLE_end_of_list) {
		bool is_indexed = kind < DW_RLE_offset_pair;

		switch (kind) {
		case DW_RLE_base_address:
		case DW_RLE_base_addressx:
			base = read_operand(unit, list, is_indexed);
			break;
		case DW_RLE_start_end:
		case DW_RLE_startx_endx:
			start = read_operand(unit, list, is_indexed);
			add_range(scanner, start, read_operand(unit, list, is_indexed));
			break;
		case DW_RLE_start_length:
		case DW_RLE_startx_length:
			start = read_operand(unit, list, is_indexed);
			add_range(scanner, start, start + cursor__uleb(list));
			break;
		case DW_RLE_offset_pair:
			start = base + cursor__uleb(list);
			add_range(scanner, start, base + cursor__uleb(list));
			break;
		default:
			cursor__fail(list);
		}
	}
}

static bool read_list(struct scanner *scanner, const struct scan_unit *unit, u64 base)
{
	const struct scan_file *file = unit->file;
	bool has_entries = unit->encoding.version == 5;
	u64 offset = unit->ranges.number;
	struct cursor list;

	if (unit->ranges.form == DW_FORM_rnglistx) {
		if (!scan_unit__table_entry(unit, file->rnglists, unit->rnglists_base, offset,
					    unit->encoding.offset_size, &offset))
			return false;
		offset += unit->rnglists_base.number;
	}
	list = scan_file__cursor(file, has_entries ? file->rnglists : file->ranges, offset);
	if (has_entries)
		read_entries(scanner, unit, &list, base);
	else
		read_pairs(scanner, unit, &list, base);
	return !list.has_failed;
}

static bool read_ranges(struct scanner *scanner, const struct scan_unit *unit)
{
	u64 low = 0, high;

	if (unit->low_pc.form && !read_address(unit, unit->low_pc, &low))
		return false;
	if (!unit->low_pc.form || !unit->high_pc.form)
		return !unit->ranges.form || read_list(scanner, unit, low);
	if (unit->high_pc.form != DW_FORM_addr && !is_indexed_address(unit->high_pc.form))
		high = low + unit->high_pc.number;
	else if (!read_address(unit, unit->high_pc, &high))
		return false;
	add_range(scanner, low, high);
	return true;
}

bool scanner__ranges(struct scanner *scanner, u64 offset, struct scanned_ranges *found)
{
	struct scan_unit unit;

	scanner->ranges.count = 0;
	if (!scanner__open_unit(scanner, offset, &unit) || !read_ranges(scanner, &unit))
		return false;
	*found = scanner->ranges;
	return true;
}
