// SPDX-License-Identifier: GPL-2.0
#include "util/follow/row.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/line.h"
#include "util/dwarf/view.h"

#define MAX_ROW_INSTRUCTIONS 64
#define MAX_ROW_LINES 12

enum test_shape {
	SHAPE_ZERO,   /* as in "if (p)", which has no operator */
	SHAPE_SINGLE, /* of one value or one bit for equality, which no two conditions add up to */
	SHAPE_BOUND,  /* "n <= 0" may be "n == 0" and "n < 0" */
	SHAPE_COMPOUND, /* of a range, a mask or several values */
};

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

/* The instruction that has last set the register which @comparison looks at, or NULL. */
static const struct operation *maker_of_value(const struct row *row, u32 comparison)
{
	const struct machine_operand *value = &row->lines[comparison].operation.left;
	u32 at = value->place == PLACED_IN_REGISTER ? comparison : NO_LINE;

	for (int i = 0; i < MAX_ROW_INSTRUCTIONS && at != NO_LINE; i++) {
		const struct operation *operation = &row->lines[at].operation;

		if (at != comparison && operation->to.place == PLACED_IN_REGISTER &&
		    operation->to.base == value->base)
			return operation;
		at = step_back(row->function->body, at);
	}
	return NULL;
}

static enum test_shape shape_of_test(const struct row *row, u32 test, u32 comparison)
{
	const struct operation *operation = &row->lines[comparison].operation;
	const struct operation *maker = maker_of_value(row, comparison);
	enum machine_test kind = row->lines[test].operation.test & ~1U;

	if (operation->kind == OPERATION_AND && is_single_bit(&operation->right))
		return SHAPE_SINGLE;
	if (operation->kind == OPERATION_AND ?
		    !is_like_operand(&operation->left, &operation->right) :
		    operation->kind != OPERATION_SUBTRACT)
		return SHAPE_COMPOUND;
	if (maker && (maker->kind == OPERATION_AND || maker->kind == OPERATION_OR))
		return SHAPE_COMPOUND;
	if (kind == TEST_EQUAL)
		return compares_with_zero(operation) ? SHAPE_ZERO : SHAPE_SINGLE;
	return kind == TEST_BELOW || kind == TEST_ABOVE ? SHAPE_COMPOUND : SHAPE_BOUND;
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

static bool ends_alike(const struct row *row, u32 test, u32 other)
{
	const struct body_line *a = &row->lines[test], *b = &row->lines[other];

	return is_same_exit(row, a->destination, b->destination) ||
	       is_same_exit(row, a->destination, b->next) ||
	       is_same_exit(row, a->next, b->destination) || is_same_exit(row, a->next, b->next);
}

static bool is_test_beside(const struct row *row, u32 test, u32 other)
{
	const struct code_body *body = row->function->body;

	return other != test && row->lines[other].operation.test &&
	       (leads_straight_to(body, other, test) || leads_straight_to(body, test, other));
}

/* Another line may have kept one of its conditions and lost another. */
static bool has_neighbour(const struct row *row, u32 test, enum test_shape shape)
{
	for (u32 i = 0; i < row->function->body->lines.count; i++) {
		if (row->lines[i].operation.test &&
		    (shape == SHAPE_COMPOUND || ends_alike(row, test, i)) &&
		    is_test_beside(row, test, i) &&
		    locate_line(row->function, i)->row_line != innermost(row->own)->line)
			return true;
	}
	return false;
}

/* clang takes a row apart under its first line, or under none. */
static bool is_one_of_several(const struct row *row, u32 test)
{
	for (u32 i = 0; i < row->function->body->lines.count; i++) {
		const struct source_spot *spot;

		if (!row->lines[i].operation.test)
			continue;
		spot = innermost(locate_line(row->function, i));
		if ((!spot->line || is_same_spot(spot, innermost(row->own))) &&
		    is_test_beside(row, test, i))
			return true;
	}
	return false;
}

/* clang gives a comparison the column of its operator, and one of its own making the branch's. */
static bool compares_as_written(const struct row *row, u32 test, u32 comparison)
{
	const struct located_line *branch = locate_line(row->function, test);
	const struct located_line *compared = locate_line(row->function, comparison);

	if (!innermost(compared)->line || !innermost(branch)->line)
		return false;
	if (!die__equal(&branch->place.scope, &compared->place.scope))
		return true;
	return is_same_spot(innermost(branch), innermost(compared)) &&
	       located_line__column(branch) != located_line__column(compared);
}

bool may_stand_for_row(struct followed_function *function, u32 test, u32 comparison, u32 shown)
{
	struct row row = { function, function->body->lines.items, locate_line(function, shown) };
	struct probe_place *place = &row.own->place;
	enum test_shape shape = shape_of_test(&row, test, comparison);

	if (!is_optimized(&row.own->subprogram) || !line_table__open(&row.table, &place->scope))
		return false;
	switch (unit_compiler(&place->scope)) {
	case COMPILER_GCC:
		return follows_idle_marker(&row, test) ||
		       (shape > SHAPE_SINGLE &&
			(precedes_idle_marker(&row, test) || has_neighbour(&row, test, shape)));
	case COMPILER_CLANG:
		return !compares_as_written(&row, test, comparison) &&
		       (shape != SHAPE_ZERO || is_one_of_several(&row, test));
	default:
		return shape > SHAPE_SINGLE;
	}
}
