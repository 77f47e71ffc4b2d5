// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scan/unit.h"

/* Units may share abbreviations, or be made to overlap them. This keeps the work linear. */
#define ABBREV_BYTES_PER_FILE_BYTE 8

struct scanner *scanner__new(struct arena *arena, const struct scan_file *file)
{
	struct scanner *scanner = arena__new(arena, struct scanner);
	u64 size = (u64)file->info.size + file->abbrev.size;

	if (file->supplement)
		size += (u64)file->supplement->info.size + file->supplement->abbrev.size;
	*scanner =
		(struct scanner){ arena, file, .abbrev_budget = size * ABBREV_BYTES_PER_FILE_BYTE };
	return scanner;
}

struct cursor scan_file__cursor(const struct scan_file *file, struct scan_section section,
				u64 offset)
{
	const u8 *start = section.bytes ?: (const u8 *)"";
	struct cursor cursor = { start, start + section.size, file->is_big_endian };

	cursor__skip(&cursor, offset);
	return cursor;
}

bool scan_unit__read_header(struct scan_unit *unit, const struct scan_file *file, u64 offset)
{
	struct cursor bytes = scan_file__cursor(file, file->info, offset);
	struct encoding *encoding = &unit->encoding;
	u64 version;

	*unit = (struct scan_unit){ file, bytes.at, .type = DW_UT_compile };
	encoding->offset_size = cursor__enter(&bytes);
	version = cursor__number(&bytes, 2);
	encoding->version = version;
	if (version == 5) {
		unit->type = cursor__number(&bytes, 1);
		encoding->address_size = cursor__number(&bytes, 1);
	}
	unit->abbrev_offset = cursor__number(&bytes, encoding->offset_size);
	if (version < 5)
		encoding->address_size = cursor__number(&bytes, 1);
	if (scan_unit__is_types(unit))
		cursor__skip(&bytes, 8 + encoding->offset_size);
	else if (unit->type == DW_UT_skeleton || unit->type == DW_UT_split_compile)
		cursor__skip(&bytes, 8);
	unit->dies = bytes;
	return !bytes.has_failed && version >= 2 && version <= 5 && unit->type >= DW_UT_compile &&
	       unit->type <= DW_UT_split_type &&
	       (encoding->address_size == 4 || encoding->address_size == 8);
}

static struct form_value *root_field(struct scan_unit *unit, u64 attribute)
{
	switch (attribute) {
	case DW_AT_name:
		return &unit->name;
	case DW_AT_language:
		return &unit->language;
	case DW_AT_comp_dir:
		return &unit->comp_dir;
	case DW_AT_stmt_list:
		return &unit->stmt_list;
	case DW_AT_low_pc:
		return &unit->low_pc;
	case DW_AT_high_pc:
		return &unit->high_pc;
	case DW_AT_ranges:
		return &unit->ranges;
	case DW_AT_str_offsets_base:
		return &unit->str_offsets_base;
	case DW_AT_addr_base:
	case DW_AT_GNU_addr_base:
		return &unit->addr_base;
	case DW_AT_rnglists_base:
		return &unit->rnglists_base;
	default:
		return NULL;
	}
}

static bool read_root(struct scan_unit *unit, struct cursor *attributes)
{
	struct cursor die = unit->dies;
	struct attribute attribute;

	cursor__uleb(&die);
	while (cursor__attribute(attributes, &attribute)) {
		struct form_value value = cursor__value(&die, attribute.form, unit->encoding);
		struct form_value *field = root_field(unit, attribute.name);

		value.number += attribute.constant;
		if (field && !field->form)
			*field = value;
		if (attribute.name == DW_AT_GNU_dwo_id && unit->type == DW_UT_compile)
			unit->type = DW_UT_skeleton;
	}
	return !die.has_failed && !attributes->has_failed;
}

static struct cursor abbrev_bytes(const struct scan_unit *unit)
{
	return scan_file__cursor(unit->file, unit->file->abbrev, unit->abbrev_offset);
}

static void scanner__charge(struct scanner *scanner, const struct scan_unit *unit,
			    const struct cursor *read_up_to)
{
	u64 size = read_up_to->at - abbrev_bytes(unit).at;

	scanner->abbrev_budget -= size < scanner->abbrev_budget ? size : scanner->abbrev_budget;
}

static bool table_serves(const struct abbrev_table *table, const struct scan_unit *unit)
{
	return table->bytes.at == abbrev_bytes(unit).at &&
	       !memcmp(&table->encoding, &unit->encoding, sizeof(unit->encoding));
}

static bool scanner__parse_abbrevs(struct scanner *scanner, const struct scan_unit *unit,
				   struct abbrev_table *table)
{
	struct cursor bytes = abbrev_bytes(unit);
	bool is_read = scanner->abbrev_budget &&
		       abbrev_table__parse(table, scanner->arena, &bytes, unit->encoding);

	scanner__charge(scanner, unit, &bytes);
	return is_read;
}

static bool read_root_with(struct scan_unit *unit, const struct abbrev_table *table)
{
	struct cursor die = unit->dies, attributes;
	const struct abbrev *abbrev = abbrev_table__read(table, &die);

	if (!abbrev)
		return false;
	unit->abbrevs = table;
	attributes = abbrev_table__attributes(table, abbrev);
	return read_root(unit, &attributes);
}

bool scanner__open_unit(struct scanner *scanner, u64 offset, struct scan_unit *unit)
{
	struct cursor attributes, die;
	bool is_read;

	if (!scan_unit__read_header(unit, scanner->file, offset))
		return false;
	if (scanner->has_abbrevs && table_serves(&scanner->abbrevs, unit))
		return read_root_with(unit, &scanner->abbrevs);
	die = unit->dies;
	attributes = abbrev_bytes(unit);
	is_read = scanner->abbrev_budget && abbrev__seek(&attributes, cursor__uleb(&die)) &&
		  read_root(unit, &attributes);
	scanner__charge(scanner, unit, &attributes);
	return is_read;
}

bool scanner__open_dies(struct scanner *scanner, u64 offset, struct scan_unit *unit)
{
	if (!scan_unit__read_header(unit, scanner->file, offset))
		return false;
	if (!scanner->has_abbrevs || !table_serves(&scanner->abbrevs, unit))
		scanner->has_abbrevs = scanner__parse_abbrevs(scanner, unit, &scanner->abbrevs);
	return scanner->has_abbrevs && read_root_with(unit, &scanner->abbrevs);
}

static const struct abbrev_table *scanner__lasting_abbrevs(struct scanner *scanner,
							   const struct scan_unit *unit)
{
	struct abbrev_table *table;

	if (scanner->visited_abbrevs && table_serves(scanner->visited_abbrevs, unit))
		return scanner->visited_abbrevs;
	table = arena__new(scanner->arena, struct abbrev_table);
	if (!scanner__parse_abbrevs(scanner, unit, table))
		return NULL;
	scanner->visited_abbrevs = table;
	return table;
}

const struct scan_unit *scanner__visit(struct scanner *scanner, const struct scan_file *file,
				       u64 offset)
{
	struct scan_unit ***visited = &scanner->visited[file != scanner->file], *unit;
	const struct abbrev_table *table;
	size_t number;

	if (!file || !file->unit_count)
		return NULL;
	if (!*visited)
		*visited = arena__alloc(scanner->arena, file->unit_count, sizeof(**visited));
	number = scan_file__unit_holding(file, offset);
	unit = (*visited)[number];
	if (unit)
		return unit->abbrevs ? unit : NULL;
	unit = (*visited)[number] = arena__new(scanner->arena, struct scan_unit);
	if (!scan_unit__read_header(unit, file, file->unit_offsets[number]))
		return NULL;
	table = scanner__lasting_abbrevs(scanner, unit);
	if (table && read_root_with(unit, table))
		return unit;
	unit->abbrevs = NULL;
	return NULL;
}

bool scanner__stands_alone(struct scanner *scanner, u64 offset, u64 *root)
{
	struct scan_unit unit;

	if (!scanner__open_dies(scanner, offset, &unit))
		return false;
	*root = unit.dies.at - unit.file->info.bytes;
	return unit.type == DW_UT_compile && !unit.abbrevs->refers_outside;
}

bool scan_unit__table_entry(const struct scan_unit *unit, struct scan_section section,
			    struct form_value base, u64 number, u8 size, u64 *entry)
{
	struct cursor table = scan_file__cursor(unit->file, section, base.number);

	if (!base.form || number >= cursor__left(&table) / size)
		return false;
	*entry = load_number(table.at + number * size, size, table.is_big_endian);
	return true;
}

static const char *string_in(struct scan_section strings, u64 offset)
{
	return offset < strings.size ? (const char *)strings.bytes + offset : NULL;
}

const char *scan_unit__string(const struct scan_unit *unit, struct form_value value)
{
	const struct scan_file *file = unit->file;
	u64 offset;

	switch (value.form) {
	case DW_FORM_string:
		return value.text;
	case DW_FORM_strp:
		return string_in(file->str, value.number);
	case DW_FORM_line_strp:
		return string_in(file->line_str, value.number);
	case DW_FORM_strp_sup:
	case DW_FORM_GNU_strp_alt:
		return file->supplement ? string_in(file->supplement->str, value.number) : NULL;
	case DW_FORM_strx:
	case DW_FORM_strx1 ... DW_FORM_strx4:
		if (!scan_unit__table_entry(unit, file->str_offsets, unit->str_offsets_base,
					    value.number, unit->encoding.offset_size, &offset))
			return NULL;
		return string_in(file->str, offset);
	default:
		return NULL;
	}
}

size_t scan_file__unit_holding(const struct scan_file *file, u64 offset)
{
	size_t low = 0, high = file->unit_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (file->unit_offsets[middle] <= offset)
			low = middle;
		else
			high = middle;
	}
	return low;
}
