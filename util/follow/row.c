// SPDX-License-Identifier: GPL-2.0
#include "util/follow/row.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/line.h"
#include "util/dwarf/view.h"

#define MAX_ROW_INSTRUCTIONS 64
#define MAX_ROW_LINES 12

struct row {
	struct followed_function *function;
	const struct body_line *lines;
	struct located_line *own;
	struct line_table table;
};

/* The one instruction that leads to @line; NO_LINE where a row cannot go on. */
static u32 step_back(const struct code_body *body, u32 line)
{
	u32 found = NO_LINE, padding = NO_LINE;

	for (u32 i = 0; i < body->lines.count; i++) {
		const struct body_line *other = &body->lines.items[i];

		if (other->next != line && other->destination != line)
			continue;
		if (instruction__may_be_padding(&other->instruction))
			padding = i;
		else if (found != NO_LINE || other->role == LINE_CALL)
			return NO_LINE;
		else
			found = i;
	}
	return found != NO_LINE ? found : padding;
}

static bool leads_straight_to(const struct code_body *body, u32 from, u32 to)
{
	for (int i = 0; i < MAX_ROW_INSTRUCTIONS && to != NO_LINE && to != from; i++)
		to = step_back(body, to);
	return to == from;
}

static bool is_single_bit(const struct machine_operand *mask)
{
	u64 bits = mask->size < 8 ? mask->number & ((1ULL << 8 * mask->size) - 1) : mask->number;

	return mask->place == PLACED_IN_CODE && !(bits & (bits - 1));
}

/* No two conditions add up to a test of one value or one bit for equality. */
static bool is_indivisible(const struct row *row, u32 test, u32 comparison)
{
	const struct operation *operation = &row->lines[comparison].operation;

	if ((row->lines[test].operation.test & ~1U) != TEST_EQUAL)
		return false;
	if (operation->kind == OPERATION_AND && is_single_bit(&operation->right))
		return true;
	if (operation->kind == OPERATION_AND ?
		    !is_like_operand(&operation->left, &operation->right) :
		    operation->kind != OPERATION_SUBTRACT)
		return false;
	/* The value itself may be made of several. */
	for (u32 i = comparison, steps = 0;
	     operation->left.place == PLACED_IN_REGISTER && steps < MAX_ROW_INSTRUCTIONS &&
	     (i = step_back(row->function->body, i)) != NO_LINE;
	     steps++) {
		const struct operation *maker = &row->lines[i].operation;

		if (maker->to.place == PLACED_IN_REGISTER && maker->to.base == operation->left.base)
			return maker->kind != OPERATION_AND && maker->kind != OPERATION_OR;
	}
	return true;
}

static bool has_code(const struct row *row, int number, bool only_effects)
{
	for (u32 i = 0; i < row->function->body->lines.count; i++) {
		const struct body_line *line = &row->lines[i];

		if ((!only_effects || line->role == LINE_CALL || line->operation.test ||
		     line->operation.to.place == PLACED_IN_MEMORY) &&
		    is_at_line(locate_line(row->function, i), row->own, number))
			return true;
	}
	return false;
}

/* Whether a variable of @scope is declared on line @number, or gets a new value at @view of @pc. */
static bool sets_variable(Dwarf_Die *scope, int number, struct image_addr pc, u64 view, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);
		u64 declared = 0;

		if (tag == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH &&
		    sets_variable(&child, number, pc, view, depth + 1))
			return true;
		if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter)
			continue;
		die__number(&child, DW_AT_decl_line, &declared);
		if (declared == (u64)number || location_begins_at(&child, pc, view))
			return true;
	}
	return false;
}

/* What a statement assigns shows from the next one on. */
static bool is_assignment(struct row *row, size_t index)
{
	int number = line_table__bare_row(&row->table, index).line.number;
	struct line_row next = {};
	size_t first;

	while (!next.is_statement && ++index < row->table.count)
		next = line_table__bare_row(&row->table, index);
	first = line_table__count_up_to(&row->table, (struct image_addr){ next.address - 1 });
	return sets_variable(&row->own->place.scope, number, (struct image_addr){ next.address },
			     index - first, 0);
}

/*
 * gcc keeps the marker of an "if" that has lost its test. Whether one such is at @line, on the side
 * of the row's own line that @direction gives. The statement behind a row may be a "return", which
 * has no effect either, but has code.
 */
static bool has_idle_marker(struct row *row, u32 line, int direction)
{
	const struct source_spot *spot = innermost(row->own);
	u64 address = code_body__address(row->function->body, line), declared = 0;
	size_t end = line_table__count_up_to(&row->table, (struct image_addr){ address });

	die__number(&row->own->place.scope, DW_AT_decl_line, &declared);
	for (size_t i = line_table__count_up_to(&row->table, (struct image_addr){ address - 1 });
	     i < end; i++) {
		struct line_row marker = line_table__row(&row->table, i);
		int number = marker.line.number, distance = (number - spot->line) * direction;

		if (marker.is_statement && !marker.is_end && marker.column > 1 && distance > 0 &&
		    distance <= MAX_ROW_LINES && (u64)number > declared &&
		    ends_with(marker.line.file ?: "", spot->file) &&
		    !has_code(row, number, direction < 0) && !is_assignment(row, i))
			return true;
	}
	return false;
}

static bool follows_idle_marker(struct row *row, u32 test)
{
	for (int i = 0; i < MAX_ROW_INSTRUCTIONS && test != NO_LINE; i++) {
		if (has_idle_marker(row, test, -1))
			return true;
		test = step_back(row->function->body, test);
	}
	return false;
}

static bool precedes_idle_marker(struct row *row, u32 test)
{
	const struct body_line *line = &row->lines[test];

	return (line->next != NO_LINE && has_idle_marker(row, line->next, 1)) ||
	       (line->destination != NO_LINE && has_idle_marker(row, line->destination, 1));
}

/* A short way out is copied for each test. */
static bool is_same_exit(const struct row *row, u32 a, u32 b)
{
	const struct operation *first, *second;

	if (a == NO_LINE || b == NO_LINE)
		return false;
	first = &row->lines[a].operation;
	second = &row->lines[b].operation;
	return a == b || (row->lines[a].role == row->lines[b].role && first->kind == second->kind &&
			  is_like_operand(&first->to, &second->to) &&
			  is_like_operand(&first->left, &second->left));
}

/* The other may have kept one of its conditions and lost another. */
static bool has_neighbour_that_ends_alike(const struct row *row, u32 test)
{
	const struct code_body *body = row->function->body;
	const struct body_line *own = &row->lines[test];

	for (u32 i = 0; i < body->lines.count; i++) {
		const struct body_line *other = &row->lines[i];

		if (other->role == LINE_JUMP && other->operation.test &&
		    (is_same_exit(row, own->destination, other->destination) ||
		     is_same_exit(row, own->destination, other->next) ||
		     is_same_exit(row, own->next, other->destination) ||
		     is_same_exit(row, own->next, other->next)) &&
		    !is_same_spot(innermost(locate_line(row->function, i)), innermost(row->own)) &&
		    (leads_straight_to(body, i, test) || leads_straight_to(body, test, i)))
			return true;
	}
	return false;
}

/* clang gives a comparison the column of its operator, and one of its own making the branch's. */
static bool compares_as_written(const struct row *row, u32 test, u32 comparison)
{
	const struct located_line *branch = locate_line(row->function, test);
	const struct located_line *compared = locate_line(row->function, comparison);

	if (!innermost(compared)->line)
		return false;
	if (!innermost(branch)->line || !die__equal(&branch->place.scope, &compared->place.scope))
		return true;
	return is_same_spot(innermost(branch), innermost(compared)) &&
	       located_line__column(branch) != located_line__column(compared);
}

bool may_stand_for_row(struct followed_function *function, u32 test, u32 comparison, u32 shown)
{
	struct row row = { function, function->body->lines.items, locate_line(function, shown) };
	struct probe_place *place = &row.own->place;
	bool is_divisible = !is_indivisible(&row, test, comparison);

	if (!is_optimized(&row.own->subprogram) || !line_table__open(&row.table, &place->scope))
		return false;
	switch (unit_compiler(&place->scope)) {
	case COMPILER_GCC:
		return follows_idle_marker(&row, test) ||
		       (is_divisible && (precedes_idle_marker(&row, test) ||
					 has_neighbour_that_ends_alike(&row, test)));
	case COMPILER_CLANG:
		return is_divisible && !compares_as_written(&row, test, comparison);
	default:
		return is_divisible;
	}
}
