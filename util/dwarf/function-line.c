// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/function-line.h"

#include <limits.h>

#include "util/base/string.h"
#include "util/dwarf/compiler.h"

static struct source_line line_of_declaration(Dwarf_Die *die)
{
	u64 number = 0;

	die__number(die, DW_AT_decl_line, &number);
	return (struct source_line){ die__file(die, DW_AT_decl_file),
				     number < INT_MAX ? (int)number : 0 };
}

/*
 * The rows of the function before may end at the same address, and those of a callee start there.
 */
static struct source_line first_row_outside(Dwarf_Die *subprogram, struct source_line declared)
{
	struct source_line first = {};
	struct line_table table;
	struct image_addr entry;

	if (dwarf_tag(subprogram) != DW_TAG_subprogram || !die__entry(subprogram, &entry) ||
	    !line_table__open(&table, subprogram))
		return declared;
	for (size_t i = line_table__count_up_to(&table, (struct image_addr){ entry.value - 1 });
	     i < table.count && line_table__bare_row(&table, i).address == entry.value; i++) {
		struct line_row row = line_table__row(&table, i);

		if (streq_or_null(row.line.file, declared.file))
			return declared;
		if (!row.is_end && !first.file)
			first = row.line;
	}
	return first.file ? first : declared;
}

struct source_line line_of_definition(Dwarf_Die *function)
{
	struct source_line declared = line_of_declaration(function), inner;
	Dwarf_Die origin = die__origin(function), first;

	if (!declared.file || !ends_with(declared.file, ".h") ||
	    !dwarf_hasattr(&origin, DW_AT_external) || !is_from_gcc(&origin))
		return declared;
	if (!die__first_child(&origin, &first) || dwarf_tag(&first) != DW_TAG_formal_parameter)
		return first_row_outside(function, declared);
	inner = line_of_declaration(&first);
	return inner.file && !streq(inner.file, declared.file) ? inner : declared;
}
