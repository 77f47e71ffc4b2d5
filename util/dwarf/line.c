// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/line.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/unit-lines.h"
#include "util/dwarf/units.h"

/*
 * The rows of a function that the linker has dropped start at 0, and may reach live code. libdw
 * sorts them in with the others, so its table is of no use if it has such rows.
 */
bool line_table__open(struct line_table *table, Dwarf_Die *die_in_unit)
{
	const struct scanned_rows *rows;

	*table = (struct line_table){};
	if (!dwarf_diecu(die_in_unit, &table->unit, NULL, NULL))
		return false;
	table->unit = *(units__skeleton_of(&table->unit) ?: &table->unit);
	table->lines = unit_lines__of(&table->unit);
	rows = table->lines ? unit_lines__rows(table->lines) : NULL;
	if (!rows)
		return !dwarf_getsrclines(&table->unit, &table->rows, &table->count) &&
		       !line_table__count_up_to(table, (struct image_addr){ 0 });
	table->scanned = rows->items;
	table->count = rows->count;
	return true;
}

bool line_table__open_for(struct line_table *table, Dwarf_Die *die_in_unit, u64 line)
{
	struct unit_lines *lines = unit_lines__of(die_in_unit);
	const struct scanned_rows *rows = lines ? unit_lines__statements(lines, line) : NULL;

	if (!rows)
		return line_table__open(table, die_in_unit);
	*table = (struct line_table){ .lines = lines, rows->items, .count = rows->count };
	return dwarf_diecu(die_in_unit, &table->unit, NULL, NULL);
}

static u64 row_address(const struct line_table *table, size_t index)
{
	Dwarf_Addr address = 0;

	if (table->scanned)
		return table->scanned[index].address;
	dwarf_lineaddr(dwarf_onesrcline(table->rows, index), &address);
	return address;
}

static bool row_flag(Dwarf_Line *row, int (*read)(Dwarf_Line *row, bool *flag))
{
	bool flag;

	return !read(row, &flag) && flag;
}

size_t line_table__count_up_to(const struct line_table *table, struct image_addr pc)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (row_address(table, middle) <= pc.value)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct line_row row_of_libdw(const struct line_table *table, size_t index)
{
	Dwarf_Line *row = dwarf_onesrcline(table->rows, index);
	struct line_row result = { .address = row_address(table, index),
				   .line.file = dwarf_linesrc(row, NULL, NULL),
				   .is_statement = row_flag(row, dwarf_linebeginstatement),
				   .ends_prologue = row_flag(row, dwarf_lineprologueend),
				   .is_end = row_flag(row, dwarf_lineendsequence) };

	dwarf_lineno(row, &result.line.number);
	dwarf_linecol(row, &result.column);
	return result;
}

struct line_row line_table__bare_row(const struct line_table *table, size_t index)
{
	struct scanned_row row;

	if (!table->scanned)
		return row_of_libdw(table, index);
	row = table->scanned[index];
	return (struct line_row){
		.address = row.address,
		.line.number = row.line,
		.column = row.column,
		.is_statement = row.is_statement,
		.ends_prologue = row.ends_prologue,
		.is_end = row.is_end,
	};
}

struct line_row line_table__row(const struct line_table *table, size_t index)
{
	struct line_row row = line_table__bare_row(table, index);
	Dwarf_Die unit = table->unit;

	if (table->scanned) {
		u64 file = table->scanned[index].file;

		row.line.file = unit_lines__file(table->lines, file) ?: unit_file(&unit, file);
	}
	return row;
}

bool line_at(Dwarf_Die *die_in_unit, struct image_addr pc, struct source_line *line)
{
	struct line_table table;
	struct line_row row;
	size_t count;

	if (!line_table__open(&table, die_in_unit))
		return false;
	count = line_table__count_up_to(&table, pc);
	row = count ? line_table__row(&table, count - 1) : (struct line_row){ .is_end = true };
	if (row.is_end)
		return false;
	*line = row.line;
	return line->file && line->number > 0;
}

/*
 * Whether a row's prologue_end mark comes too early. clang may put an instruction of a later line,
 * or of an inlined function, among the prologue's stores and mark that row. The sign is that the
 * next row is back at the function's top, and the marked line comes again.
 */
static bool is_stray(const struct line_table *table, size_t index, Dwarf_Die *subprogram)
{
	int line = line_table__row(table, index).line.number, declared = 0, next;

	if (index + 1 == table->count || dwarf_decl_line(subprogram, &declared))
		return false;
	next = line_table__row(table, index + 1).line.number;
	if (next < declared || (line >= declared && line - 1 <= next))
		return false;
	for (size_t i = index + 1; i < table->count; i++) {
		struct line_row row = line_table__row(table, i);

		if (dwarf_haspc(subprogram, row.address) <= 0)
			break;
		if (row.line.number == line)
			return true;
	}
	return false;
}

/* gcc may go back from the brace to copy parameters, for a sanitizer or a nested function. */
static bool is_in_head(struct line_row row, struct line_row opening, Dwarf_Die *subprogram)
{
	int declared;

	return !dwarf_decl_line(subprogram, &declared) && row.line.number >= declared &&
	       streq_or_null(row.line.file, opening.line.file) &&
	       (COMPARE(row.line.number, opening.line.number) ?:
			COMPARE(row.column, opening.column)) < 0;
}

struct source_line line_of_call(Dwarf_Die *copy)
{
	u64 number = 0;

	die__number(copy, DW_AT_call_line, &number);
	return (struct source_line){ die__file(copy, DW_AT_call_file), (int)number };
}

bool prologue_end(Dwarf_Die *subprogram, struct image_addr entry, struct image_addr *end)
{
	struct line_table table;
	bool found = false;
	size_t first;

	if (!line_table__open(&table, subprogram))
		return false;
	first = line_table__count_up_to(&table, entry);
	/* clang marks the row. gcc does not, and starts its second row there. */
	for (size_t i = line_table__count_up_to(&table, (struct image_addr){ entry.value - 1 });
	     i < table.count; i++) {
		bool is_marked = line_table__row(&table, i).ends_prologue;
		u64 address = row_address(&table, i);

		if (dwarf_haspc(subprogram, address) <= 0)
			break;
		if (is_marked ||
		    (!found && address > entry.value &&
		     !(first && is_in_head(line_table__row(&table, i),
					   line_table__row(&table, first - 1), subprogram)))) {
			end->value = address;
			found = true;
		}
		if (is_marked && is_stray(&table, i, subprogram))
			end->value = line_table__row(&table, i + 1).address;
		if (is_marked)
			break;
	}
	return found;
}
