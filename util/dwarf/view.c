// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/view.h"

#include <elfutils/version.h>

#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/dwarf/scan/cursor.h"

#define MAX_PADDING 64

/* With LTO, the parameters of a copy may get their locations only up to its first statement. */
static u64 next_statement(struct frame *frame)
{
	struct line_table table;
	size_t end;
	u64 view = 0;

	if (!line_table__open(&table, &frame->scope))
		return 0;
	end = line_table__count_up_to(&table, frame->pc);
	for (size_t i = line_table__count_up_to(&table, (struct image_addr){ frame->pc.value - 1 });
	     i < end; i++) {
		struct line_row row = line_table__row(&table, i);

		if (row.is_statement && !row.is_end && view > frame->view)
			break;
		view += !row.is_end;
	}
	return view;
}

void choose_views_of_copy(struct frame *frame)
{
	struct image_addr entry;

	if (!die__entry(&frame->scope, &entry) || entry.value != frame->pc.value ||
	    !dwarf_hasattr(&frame->scope, DW_AT_entry_pc))
		return;
	frame->view = 0;
	die__number(&frame->scope, DW_AT_GNU_entry_view, &frame->view);
	frame->spare_view = next_statement(frame);
}

bool is_location_list(Dwarf_Attribute *attribute)
{
	Dwarf_Block block;

	return dwarf_formblock(attribute, &block);
}

/*
 * Go writes expressions as blocks, which libdw refuses in DWARF 4. Below 128 bytes, a block is
 * encoded just like an exprloc.
 */
bool operations_at(Dwarf_Attribute attribute, struct image_addr pc, Dwarf_Op **ops, size_t *count)
{
	Dwarf_Block block;

	if (attribute.form == DW_FORM_block1 && !dwarf_formblock(&attribute, &block) &&
	    block.length < 0x80)
		attribute.form = DW_FORM_exprloc;
	return dwarf_getlocation_addr(&attribute, pc.value, ops, count, 1) > 0;
}

/* Where the lists of @unit start, if libdw has found it in a whole .dwp. */
static Dwarf_Off share_of_package(Dwarf_CU *unit __maybe_unused)
{
	Dwarf_Off start = 0;

#if _ELFUTILS_PREREQ(0, 191)
	dwarf_cu_dwp_section_info(unit, DW_SECT_LOCLISTS, &start, NULL);
#endif
	return start;
}

/* Two ULEB128 numbers for each entry of a location list, which libdw does not read. */
static bool open_views(struct cursor *views, Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Half version;
	Dwarf_Word offset;
	u8 type, offset_size;
	Elf_Data *data;

	if (dwarf_formudata(dwarf_attr(variable, DW_AT_GNU_locviews, &attribute), &offset) ||
	    dwarf_cu_info(attribute.cu, &version, &type, NULL, NULL, NULL, NULL, &offset_size))
		return false;
	/* In a DWARF 5 .dwo, gcc counts from the end of the section's header. */
	if (version >= 5 && type == DW_UT_split_compile)
		offset += offset_size == 8 ? 20 : 12;
	offset += share_of_package(attribute.cu);
	data = unit_section(attribute.cu, version < 5 ? "loc" : "loclists");
	if (!data || !data->d_buf || offset >= data->d_size)
		return false;
	*views = (struct cursor){ (const u8 *)data->d_buf + offset,
				  (const u8 *)data->d_buf + data->d_size };
	return true;
}

bool location_begins_at(Dwarf_Die *variable, struct image_addr pc, u64 view)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute attribute;
	struct cursor views;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &attribute) || !open_views(&views, variable))
		return false;
	while ((next = dwarf_getlocations(&attribute, next, &base, &start, &end, &ops, &count)) >
	       0) {
		u64 start_view = cursor__uleb(&views);

		cursor__uleb(&views);
		if (start == pc.value && start_view == view)
			return true;
	}
	return false;
}

/*
 * gcc's label for a location may stand before the padding that aligns a block, although its view
 * counts the rows behind that. The label's own address then has no such view.
 */
static bool is_view_behind_padding(const struct frame *frame, Dwarf_Addr label, u64 view)
{
	Dwarf_Die scope = frame->scope;
	struct line_table table;
	size_t end;

	if (frame->pc.value - label > MAX_PADDING || !line_table__open(&table, &scope))
		return false;
	end = line_table__count_up_to(&table, (struct image_addr){ label });
	return end == line_table__count_up_to(&table, (struct image_addr){ frame->pc.value - 1 }) &&
	       end - line_table__count_up_to(&table, (struct image_addr){ label - 1 }) <= view;
}

static bool has_reached(const struct frame *frame, Dwarf_Addr address, u64 view)
{
	if (frame->pc.value < address || frame->view >= view)
		return frame->pc.value >= address;
	return frame->pc.value > address && !is_view_behind_padding(frame, address, view);
}

bool select_expression(const struct frame *frame, Dwarf_Die *variable, Dwarf_Attribute *attribute,
		       Dwarf_Op **ops, size_t *count)
{
	Dwarf_Addr base, start, end;
	struct cursor views;
	ptrdiff_t next = 0;

	if (!open_views(&views, variable))
		return operations_at(*attribute, frame->pc, ops, count);
	while ((next = dwarf_getlocations(attribute, next, &base, &start, &end, ops, count)) > 0) {
		u64 start_view = cursor__uleb(&views), end_view = cursor__uleb(&views);

		/* In a DWARF 4 .dwo, gcc writes a length of -1 for a range of no instructions. */
		if (end - start == UINT32_MAX)
			continue;
		if (start == frame->pc.value && start_view <= frame->spare_view &&
		    start_view > frame->view)
			start_view = frame->view;
		if (has_reached(frame, start, start_view) && !has_reached(frame, end, end_view))
			return true;
	}
	/* libdw stops at an unknown operator. Views matter only where entries meet. */
	if (next < 0 && dwarf_getlocation_addr(attribute, frame->pc.value - 1, ops, count, 1) > 0) {
		Dwarf_Op *before = *ops;

		return dwarf_getlocation_addr(attribute, frame->pc.value, ops, count, 1) > 0 &&
		       *ops == before;
	}
	return false;
}
