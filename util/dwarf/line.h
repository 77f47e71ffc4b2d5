/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_LINE_H
#define PERF_DWARF_LINE_H

#include "util/dwarf/debuginfo.h"

struct source_line {
	const char *file;
	int number;
};

struct line_span {
	int first, last;
};

/* The rows of one unit, by address. They are the scanner's, or else libdw's. */
struct line_table {
	Dwarf_Die unit;
	struct unit_lines *lines;
	const struct scanned_row *scanned;
	Dwarf_Lines *rows;
	size_t count;
};

struct line_row {
	u64 address;
	struct source_line line; /* the number is 0 for code that belongs to no line */
	int column;
	bool is_statement;
	bool ends_prologue;
	bool is_end; /* of a run of code: only the address counts */
};

bool line_table__open(struct line_table *table, Dwarf_Die *die_in_unit);

/* The same, but it may lack any row that is not a statement of @line. */
bool line_table__open_for(struct line_table *table, Dwarf_Die *die_in_unit, u64 line);

struct line_row line_table__row(const struct line_table *table, size_t index);

/* The same without the line's file, whose name takes time to find. */
struct line_row line_table__bare_row(const struct line_table *table, size_t index);

/* How many rows lie at or before @pc. */
size_t line_table__count_up_to(const struct line_table *table, struct image_addr pc);

/* The line that the instruction at @pc was compiled from, as addr2line reports it. */
bool line_at(Dwarf_Die *die_in_unit, struct image_addr pc, struct source_line *line);

/* Where an inlined copy is called. */
struct source_line line_of_call(Dwarf_Die *copy);

/* The first address after @entry at which the frame is set up and holds the parameters. */
bool prologue_end(Dwarf_Die *subprogram, struct image_addr entry, struct image_addr *end);

#endif
