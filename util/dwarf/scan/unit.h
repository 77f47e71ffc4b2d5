/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SCAN_UNIT_H
#define PERF_DWARF_SCAN_UNIT_H

#include "util/dwarf/scan/abbrev.h"
#include "util/dwarf/scan/scan.h"

/* What the files of the scanner share. */

struct scan_unit {
	const struct scan_file *file;
	const u8 *start;
	struct cursor dies;
	struct encoding encoding;
	u8 type;
	u64 abbrev_offset;

	/* From its first DIE */
	struct form_value name, language, comp_dir, stmt_list, low_pc, high_pc, ranges;
	struct form_value str_offsets_base, addr_base, rnglists_base;

	const struct abbrev_table *abbrevs;
};

struct scanner {
	struct arena *arena;
	const struct scan_file *file;
	struct abbrev_table abbrevs; /* of the last unit */
	bool has_abbrevs;
	u64 abbrev_budget;

	/* Units that references have led to, by number: in the file and in its supplement. */
	struct scan_unit **visited[2];
	const struct abbrev_table *visited_abbrevs;

	struct scanned_functions functions;
	struct scanned_ranges ranges;
	struct scanned_paths paths;
	struct strings folders;
	unsigned int first_file_number;
	struct scanned_rows rows;
	VEC(size_t) run_ends; /* where each stretch of rows that are in order ends */
};

struct line_program {
	struct cursor tables; /* of folders and files */
	struct cursor code;
	struct encoding encoding;
	u8 address_step;
	bool starts_statements;
	int line_base;
	u8 line_range; /* 0 if the code cannot be run */
	u8 opcode_base;
};

bool scanner__open_line_program(struct scanner *scanner, u64 offset, struct line_program *program);

struct cursor scan_file__cursor(const struct scan_file *file, struct scan_section section,
				u64 offset);

bool scan_unit__read_header(struct scan_unit *unit, const struct scan_file *file, u64 offset);

/* Reads the header and the first DIE. */
bool scanner__open_unit(struct scanner *scanner, u64 offset, struct scan_unit *unit);

/* The same, with abbreviations that last until the next call. */
bool scanner__open_dies(struct scanner *scanner, u64 offset, struct scan_unit *unit);

/* The unit of @file that holds @offset, with abbreviations; NULL if it cannot be read. */
const struct scan_unit *scanner__visit(struct scanner *scanner, const struct scan_file *file,
				       u64 offset);

static inline bool scan_unit__is_types(const struct scan_unit *unit)
{
	return unit->type == DW_UT_type || unit->type == DW_UT_split_type;
}

/* NULL if it cannot be read. */
const char *scan_unit__string(const struct scan_unit *unit, struct form_value value);

/* Entry @number of a table of @size-byte numbers that starts at @base in @section. */
bool scan_unit__table_entry(const struct scan_unit *unit, struct scan_section section,
			    struct form_value base, u64 number, u8 size, u64 *entry);

#endif
