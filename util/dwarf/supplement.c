// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/supplement.h"

#include <dwarf.h>
#include <string.h>

#include "util/dwarf/scan/cursor.h"
#include "util/dwarf/writer.h"
#include "util/elf/compose.h"
#include "util/elf/rebuild.h"

DEFINE_VEC(positions, size_t);

/* A line table of one byte, which nothing refers to, satisfies libdw. */
struct error *open_string_supplement(struct arena *arena, const struct elf_file *supplement,
				     Dwarf **result)
{
	Elf_Data *strings = elf_file__section_data(supplement, ".debug_str");
	size_t size = strings ? strings->d_size : 0;
	const struct section_extent sections[] = {
		{ ".debug_str", COMPOSED_HEAD_SIZE, size },
		{ ".debug_line", COMPOSED_HEAD_SIZE + size, 1 },
	};
	u8 *bytes = arena__alloc(arena, COMPOSED_HEAD_SIZE + size + 1, 1);

	compose_elf_head(bytes, supplement->is_big_endian, sections, ARRAY_SIZE(sections));
	if (strings)
		memcpy(bytes + COMPOSED_HEAD_SIZE, strings->d_buf, size);
	return open_composed_dwarf(arena, bytes, COMPOSED_HEAD_SIZE + size + 1, result);
}

static void find_forms(struct arena *arena, const Elf_Data *abbreviations, struct positions *found)
{
	const u8 *start = abbreviations->d_buf;
	struct cursor cursor = { start, start + abbreviations->d_size };

	while (cursor__left(&cursor)) {
		u64 name, form;

		if (!cursor__uleb(&cursor))
			continue;
		cursor__uleb(&cursor);	  /* the tag */
		cursor__skip(&cursor, 1); /* whether it has children */
		do {
			name = cursor__uleb(&cursor);
			form = cursor__uleb(&cursor);
			if (form == DW_FORM_ref_sup4)
				vec__push(arena, found, cursor.at - 1 - start);
			if (form == DW_FORM_implicit_const)
				cursor__uleb(&cursor);
		} while (name || form);
	}
}

static void replace_forms(const Elf_Data *abbreviations, const struct positions *forms, u8 *next)
{
	const u8 *old = abbreviations->d_buf;
	size_t copied = 0;

	vec_for_each(at, forms) {
		next = mempcpy(next, old + copied, *at - copied);
		*next++ = (DW_FORM_GNU_ref_alt & 0x7f) | 0x80;
		*next++ = DW_FORM_GNU_ref_alt >> 7;
		copied = *at + 1;
	}
	memcpy(next, old + copied, abbreviations->d_size - copied);
}

static size_t count_before(const struct positions *forms, u64 offset)
{
	size_t low = 0, high = forms->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (forms->items[middle] < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void adjust_units(const Elf_Data *info, bool is_big_endian, const struct positions *forms)
{
	const u8 *end = (const u8 *)info->d_buf + info->d_size;

	for (const u8 *next = info->d_buf; next < end;) {
		struct cursor unit = { next, end, is_big_endian };
		u8 offset_size = cursor__enter(&unit), *field;
		u64 offset;

		/* Since DWARF 5 the unit's type and its address size come first. */
		cursor__skip(&unit, cursor__number(&unit, 2) >= 5 ? 2 : 0);
		field = (u8 *)unit.at;
		offset = cursor__number(&unit, offset_size);
		if (unit.has_failed)
			return;
		store_number(field, offset_size, is_big_endian,
			     offset + count_before(forms, offset));
		next = unit.end;
	}
}

/*
 * libdw looks a DW_FORM_ref_sup4 up in the wrong file, so each is rewritten as DW_FORM_GNU_ref_alt,
 * which means the same and works. That code is a byte longer, so the abbreviations move, and each
 * unit's offset to them is corrected.
 */
struct error *respell_supplement_references(struct arena *arena, struct elf_file **file)
{
	Elf_Data *abbreviations = elf_file__section_data(*file, ".debug_abbrev"), *info;
	struct positions forms = {};
	struct new_section longer;
	GElf_Shdr header;

	if (!abbreviations || !elf_file__section_data(*file, ".debug_sup"))
		return NULL;
	find_forms(arena, abbreviations, &forms);
	if (!forms.count)
		return NULL;
	longer = (struct new_section){ elf_file__section(*file, ".debug_abbrev", &header),
				       abbreviations->d_size + forms.count };
	TRY(elf_file__rebuild(*file, arena, &longer, 1, file));
	replace_forms(abbreviations, &forms, longer.content);
	info = elf_file__section_data(*file, ".debug_info");
	if (info)
		adjust_units(info, (*file)->is_big_endian, &forms);
	return NULL;
}
