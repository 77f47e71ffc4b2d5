// SPDX-License-Identifier: GPL-2.0
#include "util/follow/row.h"

#include <stdlib.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/markers.h"
#include "util/dwarf/view.h"

#define MAX_ROW_INSTRUCTIONS 64
#define MAX_EXIT_LINES 2

enum test_shape {
	SHAPE_ZERO,   /* as in "if (p)", which has no operator */
	SHAPE_SINGLE, /* of one value or one bit for equality, which no two conditions add up to */
	SHAPE_DIVISIBLE, /* of a bound, a range, a mask or several values */
};

struct test_row {
	struct followed_function *function;
	const struct body_line *lines;
	struct located_line *own;
	struct line_table table;
	bool has_markers;
	struct flow_indexes beside; /* the other tests, with no call or store between */
	struct row_signs signs;
};

static void add_suspect(struct test_row *row, int number)
{
	row->signs.may_be_mixed = true;
	if (abs(number - innermost(row->own)->line) < ROW_REACH)
		row->signs.suspects |= row_bit(number - innermost(row->own)->line);
}

/* The one instruction that leads to @line; NO_LINE where a row cannot go on. */
static u32 step_back(const struct code_body *body, u32 line)
{
	line = body->lines.items[line].only_way_in;
	return line != NO_LINE && body->lines.items[line].role == LINE_CALL ? NO_LINE : line;
}

/* A load may fault, so a test that needs one of line @first or later joins no earlier test. */
static bool ends_row(const struct test_row *row, u32 line, int first)
{
	const struct operation *operation = &row->lines[line].operation;
	const struct located_line *located;

	if (body_line__has_effect(row->function->body, line))
		return true;
	if (!row->has_markers || operation->left.place != PLACED_IN_MEMORY ||
	    (operation->kind != OPERATION_MOVE && operation->kind != OPERATION_MOVE_SIGNED) ||
	    is_stack_operand(row->function->body, &operation->left))
		return false;
	located = locate_line(row->function, line);
	return die__equal(&located->place.scope, &row->own->place.scope) &&
	       located->row_line >= first &&
	       located_line__row(located).column > located_line__row(row->own).column;
}

static void find_tests_before(struct arena *arena, struct test_row *row, u32 line)
{
	const struct code_body *body = row->function->body;

	for (int i = 0; i < MAX_ROW_INSTRUCTIONS; i++) {
		line = step_back(body, line);
		if (line == NO_LINE || ends_row(row, line, row->own->row_line))
			return;
		if (row->lines[line].operation.test)
			vec__push(arena, &row->beside, line);
	}
}

static void find_tests_after(struct arena *arena, struct test_row *row, u32 line, u32 except,
			     int left)
{
	const struct code_body *body = row->function->body;
	u32 ways[] = { row->lines[line].next, row->lines[line].destination };

	for (size_t i = 0; left && i < ARRAY_SIZE(ways); i++) {
		if (ways[i] == NO_LINE || ways[i] == except ||
		    ends_row(row, ways[i], row->own->row_line + 1) ||
		    step_back(body, ways[i]) != line)
			continue;
		if (row->lines[ways[i]].operation.test)
			vec__push(arena, &row->beside, ways[i]);
		find_tests_after(arena, row, ways[i], except, left - 1);
	}
}

static bool is_single_bit(const struct machine_operand *mask)
{
	u64 bits = mask->size < 8 ? mask->number & ((1ULL << 8 * mask->size) - 1) : mask->number;

	return mask->place == PLACED_IN_CODE && !(bits & (bits - 1));
}

/* The instruction that has last set the register which @comparison looks at, or NULL. */
static const struct operation *maker_of_value(const struct test_row *row, u32 comparison)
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

static enum test_shape shape_of_test(const struct test_row *row, u32 test, u32 comparison)
{
	const struct operation *operation = &row->lines[comparison].operation;
	const struct operation *maker = maker_of_value(row, comparison);
	bool compares_with_itself = is_like_operand(&operation->left, &operation->right);

	if (row->has_markers && row->lines[test].role != LINE_JUMP)
		return SHAPE_DIVISIBLE;
	if (operation->kind == OPERATION_AND && is_single_bit(&operation->right))
		return SHAPE_SINGLE;
	if ((row->lines[test].operation.test & ~1U) != TEST_EQUAL ||
	    (operation->kind == OPERATION_AND ? !compares_with_itself :
						operation->kind != OPERATION_SUBTRACT) ||
	    (maker && (maker->kind == OPERATION_AND || maker->kind == OPERATION_OR)))
		return SHAPE_DIVISIBLE;
	return compares_with_zero(operation) ? SHAPE_ZERO : SHAPE_SINGLE;
}

enum presence {
	HAS_NO_CODE,
	HAS_CODE,
	HAS_TEST,
	HAS_EFFECT,
};

/* The most that line @number has in the row's copy of its function. */
static enum presence presence_of(const struct test_row *row, int number)
{
	enum presence most = HAS_NO_CODE;

	for (u32 i = 0; i < row->function->body->lines.count; i++) {
		enum presence own = body_line__has_effect(row->function->body, i) ? HAS_EFFECT :
				    row->lines[i].operation.test		  ? HAS_TEST :
										    HAS_CODE;

		if (own > most && is_at_line(locate_line(row->function, i), row->own, number))
			most = own;
	}
	return most;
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
static bool is_assignment(struct test_row *row, size_t index)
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
 * The markers of an inlined function lie among those of its caller, which may follow it in the
 * file.
 */
static bool is_in_own_function(const struct test_row *row, int number)
{
	int own = line_of_definition(&row->own->place.scope).number;
	int outer = line_of_definition(&row->own->subprogram).number;

	return number > own && (outer <= innermost(row->own)->line || number < outer);
}

/*
 * gcc keeps the marker of an "if" that has lost its test. Adds those at @line that have no more
 * than @most.
 */
static void add_idle_markers(struct test_row *row, u32 line, enum presence most)
{
	const struct source_spot *spot = innermost(row->own);
	u64 address = code_body__address(row->function->body, line);
	size_t end = line_table__count_up_to(&row->table, (struct image_addr){ address });

	for (size_t i = line_table__count_up_to(&row->table, (struct image_addr){ address - 1 });
	     i < end; i++) {
		struct line_row marker = line_table__row(&row->table, i);
		int number = marker.line.number;

		if (marker.is_statement && !marker.is_end && marker.column > 1 &&
		    number != spot->line && abs(number - spot->line) < ROW_REACH &&
		    is_in_own_function(row, number) &&
		    ends_with(marker.line.file ?: "", spot->file) &&
		    presence_of(row, number) <= most && !is_assignment(row, i))
			add_suspect(row, number);
	}
}

static void add_idle_markers_before(struct test_row *row, u32 line)
{
	for (int i = 0; i < MAX_ROW_INSTRUCTIONS && line != NO_LINE; i++) {
		add_idle_markers(row, line, HAS_CODE);
		line = step_back(row->function->body, line);
	}
}

/* The statement behind a row may be a "return", which has no effect either, but has code. */
static void add_idle_markers_from(struct test_row *row, u32 line)
{
	for (int i = 0; i < MAX_ROW_INSTRUCTIONS && line != NO_LINE; i++) {
		add_idle_markers(row, line, HAS_NO_CODE);
		line = row->lines[line].role == LINE_PLAIN &&
				       !body_line__has_effect(row->function->body, line) ?
			       row->lines[line].next :
			       NO_LINE;
	}
}

/* As in "lea -1(%rdx),%ecx; cmp $9,%ecx; ja", which gcc makes of a lower and an upper bound. */
static bool is_range_test(const struct test_row *row, u32 test)
{
	u32 comparison = code_body__comparison_for(row->function->body, test);
	const struct operation *maker = maker_of_value(row, comparison);

	return maker && row->lines[comparison].operation.right.place == PLACED_IN_CODE &&
	       (row->lines[test].operation.test & ~1U) != TEST_EQUAL &&
	       (maker->kind == OPERATION_ADDRESS || maker->kind == OPERATION_ADD ||
		maker->kind == OPERATION_SUBTRACT);
}

/*
 * A line that loses only some of its conditions leaves no sign, and gcc then deals out what is left
 * of the row anew, in any order. It also copies and reworks the ways out, so that the code does not
 * show whether tests end alike.
 */
static void add_neighbours(struct test_row *row, u32 own)
{
	vec_for_each(test, &row->beside) {
		const struct located_line *other = locate_line(row->function, *test);

		if (row->has_markers)
			add_idle_markers_before(row, *test);
		row->signs.spans_a_call |=
			!die__equal(&other->place.scope, &row->own->place.scope) &&
			(is_range_test(row, own) || is_range_test(row, *test));
		if (die__equal(&other->place.scope, &row->own->place.scope) &&
		    other->row_line != innermost(row->own)->line) {
			add_suspect(row, other->row_line);
			row->signs.neighbour = row->signs.neighbour ?: other->row_line;
		}
	}
}

/* clang takes a row apart under its first line, or under none. */
static bool is_one_of_several(const struct test_row *row)
{
	vec_for_each(test, &row->beside) {
		const struct source_spot *spot = innermost(locate_line(row->function, *test));

		if (!spot->line || is_same_spot(spot, innermost(row->own)))
			return true;
	}
	return false;
}

/* clang gives a comparison the column of its operator, and one of its own making the branch's. */
static bool compares_as_written(const struct test_row *row, u32 test, u32 comparison)
{
	const struct located_line *branch = locate_line(row->function, test);
	const struct located_line *compared = locate_line(row->function, comparison);

	if (!innermost(compared)->line || !innermost(branch)->line)
		return false;
	return die__equal(&branch->place.scope, &compared->place.scope) &&
	       is_same_spot(innermost(branch), innermost(compared)) &&
	       located_line__row(branch).column != located_line__row(compared).column;
}

/* Without markers, any line may be of the row that is not cut off by one with an effect. */
static void add_lines_around(struct test_row *row)
{
	for (int step = -1; step <= 1; step += 2) {
		int own = innermost(row->own)->line;

		/* The nearest may be the way out. */
		for (int distance = 1; distance < ROW_REACH; distance++) {
			if (distance > MAX_EXIT_LINES &&
			    presence_of(row, own + step * distance) == HAS_EFFECT)
				break;
			add_suspect(row, own + step * distance);
		}
	}
}

static void read_row_of_gcc(struct test_row *row, u32 test, enum test_shape shape)
{
	add_neighbours(row, test);
	if (row->has_markers)
		add_idle_markers_before(row, test);
	if (shape != SHAPE_DIVISIBLE)
		return;
	/* The line that has given a range its second bound may keep a marker and other tests. */
	if (!row->has_markers || (row->beside.count && is_range_test(row, test)))
		add_lines_around(row);
	if (!row->has_markers)
		return;
	add_idle_markers_from(row, row->lines[test].next);
	add_idle_markers_from(row, row->lines[test].destination);
}

struct row_signs read_row(struct followed_function *function, u32 test, u32 comparison, u32 shown)
{
	struct test_row row = { function, function->body->lines.items,
				locate_line(function, shown) };
	enum compiler compiler = unit_compiler(&row.own->place.scope);
	enum test_shape shape;
	ARENA(scratch);

	if (!is_optimized(&row.own->subprogram) ||
	    !line_table__open(&row.table, &row.own->place.scope))
		return row.signs;
	row.has_markers = has_statement_markers(&row.own->subprogram);
	shape = shape_of_test(&row, test, comparison);
	find_tests_before(&scratch, &row, test);
	/* A row that has become a switch is a tree, with tests on both sides of earlier ones. */
	if (row.beside.count)
		find_tests_after(&scratch, &row, row.beside.items[row.beside.count - 1], test,
				 MAX_ROW_INSTRUCTIONS);
	find_tests_after(&scratch, &row, test, NO_LINE, MAX_ROW_INSTRUCTIONS);
	if (compiler != COMPILER_CLANG)
		read_row_of_gcc(&row, test, shape);
	else if (!compares_as_written(&row, test, comparison) &&
		 (shape != SHAPE_ZERO || shown != test || is_one_of_several(&row)))
		add_lines_around(&row);
	return row.signs;
}
