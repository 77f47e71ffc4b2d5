// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/block.h"

#include <limits.h>

#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/dwarf/scope.h"

static int first_declaration(Dwarf_Die *block)
{
	int first = INT_MAX, line;

	die_for_each_child(child, block) {
		if (dwarf_tag(&child) == DW_TAG_variable && !dwarf_decl_line(&child, &line) &&
		    line < first)
			first = line;
	}
	return first;
}

int line_in_scope(Dwarf_Die *outer, struct line_row row)
{
	struct dies scopes = {};
	u64 line = row.line.number;
	ARENA(scratch);

	scopes_at(&scratch, outer, (struct image_addr){ row.address }, &scopes);
	vec_for_each(scope, &scopes) {
		if (scope != scopes.items && die__is_function(scope))
			return die__number(scope, DW_AT_call_line, &line) ? (int)line : 0;
	}
	return (int)line;
}

/* Calls @test on each row that describes an instruction of @scope, until it holds. */
static bool has_row(struct frame *frame, Dwarf_Die *scope, Dwarf_Die *block,
		    bool (*test)(struct frame *frame, Dwarf_Die *block, struct line_row row,
				 int first))
{
	int first = first_declaration(block);
	Dwarf_Addr base, start, end;
	struct line_table table;

	if (!line_table__open(&table, scope))
		return false;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(scope, next, &base, &start, &end)) > 0;) {
		for (size_t i = line_table__count_up_to(&table, (struct image_addr){ start - 1 });
		     i + 1 < table.count; i++) {
			struct line_row row = line_table__row(&table, i);

			if (row.address >= end)
				break;
			if (!row.is_end && line_table__row(&table, i + 1).address > row.address &&
			    test(frame, block, row, first))
				return true;
		}
	}
	return false;
}

static bool reaches_line(struct frame *frame, Dwarf_Die *block, struct line_row row,
			 int first __maybe_unused)
{
	return line_in_scope(block, row) >= frame->line;
}

static bool follows_block(struct frame *frame, Dwarf_Die *block, struct line_row row, int first)
{
	return row.line.number > first && row.line.number <= frame->line &&
	       dwarf_haspc(block, row.address) <= 0 &&
	       line_in_scope(&frame->scope, row) == row.line.number;
}

/* A stray instruction of one of the block's own lines does not show that the block has ended. */
static bool outlasts_block(struct frame *frame, Dwarf_Die *block, struct line_row row, int first)
{
	struct frame at_row;

	if (!follows_block(frame, block, row, first))
		return false;
	at_row = *frame;
	at_row.line = row.line.number;
	return !has_row(&at_row, block, block, reaches_line);
}

enum membership block_membership(struct frame *frame, Dwarf_Die *block)
{
	bool is_inside;

	if (!frame->line || first_declaration(block) >= frame->line || !frame->is_optimized)
		return dwarf_haspc(block, frame->pc.value) > 0 ? BLOCK_HOLDS : BLOCK_EXCLUDES;
	is_inside = has_row(frame, block, block, reaches_line);
	if (is_inside ==
	    has_row(frame, &frame->scope, block, is_inside ? follows_block : outlasts_block))
		return BLOCK_MAY_HOLD;
	return is_inside ? BLOCK_HOLDS : BLOCK_EXCLUDES;
}
