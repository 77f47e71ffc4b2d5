// SPDX-License-Identifier: GPL-2.0
/* The header of a line table lists folders, then files. */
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

static bool has_standard_opcodes(struct cursor *header, u8 opcode_base)
{
	static const u8 operand_counts[] = { 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1 };
	const u8 *counts = header->at;
	size_t count = opcode_base - 1;

	return cursor__skip(header, count) && count <= sizeof(operand_counts) &&
	       !memcmp(counts, operand_counts, count);
}

static bool read_header(const struct scan_unit *unit, struct line_program *program)
{
	struct cursor header =
		scan_file__cursor(unit->file, unit->file->line, unit->stmt_list.number);
	u64 version, size, operations;

	program->encoding = unit->encoding;
	program->encoding.offset_size = cursor__enter(&header);
	program->encoding.version = version = cursor__number(&header, 2);
	if (version < 2 || version > 5)
		return false;
	if (version == 5)
		cursor__skip(&header, 2); /* the sizes of an address and a segment */
	size = cursor__number(&header, program->encoding.offset_size);
	program->code = header;
	cursor__skip(&program->code, size);
	cursor__limit(&header, size);
	program->address_step = cursor__number(&header, 1);
	operations = version >= 4 ? cursor__number(&header, 1) : 1;
	program->starts_statements = cursor__number(&header, 1);
	program->line_base = (int)sign_extend(cursor__number(&header, 1), 8);
	program->line_range = cursor__number(&header, 1);
	program->opcode_base = cursor__number(&header, 1);
	if (!has_standard_opcodes(&header, program->opcode_base) || operations != 1)
		program->line_range = 0;
	program->tables = header;
	return !header.has_failed;
}

bool scanner__open_line_program(struct scanner *scanner, u64 offset, struct line_program *program)
{
	struct scan_unit unit;

	return scanner__open_unit(scanner, offset, &unit) && unit.stmt_list.form &&
	       read_header(&unit, program);
}

static bool read_paths(struct scanner *scanner, const struct scan_unit *unit)
{
	struct line_program program;

	if (!read_header(unit, &program))
		return false;
	scanner->first_file_number = program.encoding.version < 5;
	if (program.encoding.version < 5)
		return read_lists(scanner, unit, &program.tables);
	return read_table(scanner, unit, &program.tables, program.encoding, false) &&
	       read_table(scanner, unit, &program.tables, program.encoding, true);
}

unsigned int scanner__first_file_number(const struct scanner *scanner)
{
	return scanner->first_file_number;
}

bool scanner__paths(struct scanner *scanner, u64 offset, struct scanned_paths *found)
{
	struct scan_unit unit;

	scanner->folders.count = 0;
	scanner->paths.count = 0;
	if (!scanner__open_unit(scanner, offset, &unit))
		return false;
	if (unit.stmt_list.form && !scan_unit__is_types(&unit) && !read_paths(scanner, &unit))
		return false;
	*found = scanner->paths;
	return true;
}
