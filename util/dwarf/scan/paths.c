// SPDX-License-Identifier: GPL-2.0
/* The header of a line table lists folders, then files. Its rows are not read. */
#include "util/dwarf/scan/unit.h"

static bool add_path(struct scanner *scanner, const char *name, u64 folder)
{
	if (folder >= scanner->folders.count)
		return false;
	vec__push(scanner->arena, &scanner->paths,
		  (struct scanned_path){ *name == '/' ? NULL : scanner->folders.items[folder],
					 name });
	return true;
}

/* Before DWARF 5: two lists that each end with an empty string. */
static bool read_lists(struct scanner *scanner, const struct scan_unit *unit, struct cursor *header)
{
	const char *name;

	vec__push(scanner->arena, &scanner->folders, scan_unit__string(unit, unit->comp_dir));
	while (*(name = cursor__string(header)))
		vec__push(scanner->arena, &scanner->folders, name);
	while (*(name = cursor__string(header))) {
		if (!add_path(scanner, name, cursor__uleb(header)))
			return false;
		cursor__uleb(header); /* its time */
		cursor__uleb(header); /* its size */
	}
	return !header->has_failed;
}

#define MAX_COLUMNS 8

/* Since DWARF 5: two tables that each describe their own columns. */
static bool read_table(struct scanner *scanner, const struct scan_unit *unit, struct cursor *header,
		       struct encoding encoding, bool is_of_files)
{
	u64 column_count = cursor__number(header, 1), contents[MAX_COLUMNS], forms[MAX_COLUMNS];

	if (column_count > MAX_COLUMNS)
		return false;
	for (size_t i = 0; i < column_count; i++) {
		contents[i] = cursor__uleb(header);
		forms[i] = cursor__uleb(header);
	}
	for (u64 rows = cursor__uleb(header); rows; rows--) {
		const char *name = NULL;
		u64 folder = 0;

		for (size_t i = 0; i < column_count; i++) {
			struct form_value value = cursor__value(header, forms[i], encoding);

			if (contents[i] == DW_LNCT_path)
				name = scan_unit__string(unit, value);
			else if (contents[i] == DW_LNCT_directory_index)
				folder = value.number;
		}
		if (!name || header->has_failed)
			return false;
		if (!is_of_files)
			vec__push(scanner->arena, &scanner->folders, name);
		else if (!add_path(scanner, name, folder))
			return false;
	}
	return !header->has_failed;
}

static bool read_header(struct scanner *scanner, const struct scan_unit *unit)
{
	struct cursor header =
		scan_file__cursor(unit->file, unit->file->line, unit->stmt_list.number);
	struct encoding encoding = unit->encoding;
	u64 version;

	encoding.offset_size = cursor__enter(&header);
	version = cursor__number(&header, 2);
	if (version < 2 || version > 5)
		return false;
	if (version == 5)
		cursor__skip(&header, 2); /* the sizes of an address and a segment */
	cursor__limit(&header, cursor__number(&header, encoding.offset_size));
	cursor__skip(&header, version >= 4 ? 5 : 4);	       /* how rows are encoded */
	cursor__skip(&header, cursor__number(&header, 1) - 1); /* the lengths of opcodes */
	if (version < 5)
		return read_lists(scanner, unit, &header);
	return read_table(scanner, unit, &header, encoding, false) &&
	       read_table(scanner, unit, &header, encoding, true);
}

bool scanner__paths(struct scanner *scanner, u64 offset, struct scanned_paths *found)
{
	struct scan_unit unit;

	scanner->folders.count = 0;
	scanner->paths.count = 0;
	if (!scanner__open_unit(scanner, offset, &unit))
		return false;
	if (unit.stmt_list.form && !scan_unit__is_types(&unit) && !read_header(scanner, &unit))
		return false;
	*found = scanner->paths;
	return true;
}
