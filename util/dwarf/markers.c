// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/markers.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"

/*
 * Without markers gcc sets is_stmt at every change of line, and two lines share an address only
 * at the entry.
 */
bool line_table__has_markers(const struct line_table *table, u64 entry, u64 end)
{
	size_t i = entry ? line_table__count_up_to(table, (struct image_addr){ entry - 1 }) : 0;
	bool has_unmarked = false, has_sign = false;
	struct line_row last = { .is_end = true };
	unsigned int view = 0;

	for (; i < table->count && !(has_unmarked && has_sign); i++) {
		struct line_row row = line_table__bare_row(table, i);

		if (row.address >= end)
			break;
		view = !last.is_end && row.address == last.address ? view + 1 : 0;
		if (!last.is_end && !row.is_end) {
			bool is_stacked = last.is_statement && view > (row.address == entry);

			has_unmarked |= view && last.is_statement && !row.is_statement;
			has_sign |= row.line.number != last.line.number &&
				    (!row.is_statement || is_stacked);
		}
		last = row;
	}
	return has_unmarked && has_sign;
}

bool has_statement_markers(Dwarf_Die *subprogram)
{
	Dwarf_Addr base, start, end;
	struct line_table table;
	struct image_addr entry;
	ptrdiff_t next = 0;

	if (!is_from_gcc(subprogram) || !die__entry(subprogram, &entry) ||
	    !line_table__open(&table, subprogram))
		return false;
	while ((next = dwarf_ranges(subprogram, next, &base, &start, &end)) > 0) {
		if (start <= entry.value && entry.value < end)
			return line_table__has_markers(&table, entry.value, end);
	}
	return false;
}
