// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/body.h"

#include <limits.h>

#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/markers.h"
#include "util/dwarf/search.h"
#include "util/place/function/split.h"
#include "util/source/text.h"

struct body_reader {
	struct body *body;
	VEC(struct known_path {
		const char *name;
		const char *path;
	})
	paths;
};

bool source_line__equal(struct source_line a, struct source_line b)
{
	return a.number == b.number && streq_or_null(a.file, b.file);
}

/* libdw keeps one copy of each name, and a function uses few. */
static const char *path_of(struct body_reader *reader, Dwarf_Die *die_in_unit, const char *name)
{
	struct arena *arena = reader->body->arena;

	if (!name)
		return NULL;
	vec_for_each(known, &reader->paths) {
		if (known->name == name)
			return known->path;
	}
	return vec__push(arena, &reader->paths,
			 (struct known_path){ name, source_path(arena, die_in_unit, name) })
		->path;
}

static int small_number(Dwarf_Die *die, unsigned int attribute)
{
	u64 number = 0;

	die__number(die, attribute, &number);
	return number < INT_MAX / 2 ? (int)number : 0;
}

/* Go before 1.20 gives no line for a function. That of its first instruction is the same. */
static struct source_line first_line_of_body(struct body_reader *reader, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);
	struct debuginfo *debuginfo;
	struct dies namesakes = {};
	struct source_line line;
	struct image_addr entry;

	if (dwarf_tag(die) == DW_TAG_subprogram)
		vec__push(reader->body->arena, &namesakes, *die);
	else if (name && !error__ignore(target__debuginfo(reader->body->target, &debuginfo)))
		error__ignore(debuginfo__find_functions(debuginfo, literal_name(name), &namesakes));
	vec_for_each(body, &namesakes) {
		if (dwarf_tag(body) == DW_TAG_subprogram && die__entry(body, &entry) &&
		    line_at(body, entry, &line) && line.number < INT_MAX / 2)
			return (struct source_line){ path_of(reader, body, line.file),
						     line.number };
	}
	return (struct source_line){};
}

static struct source_line read_declared(struct body_reader *reader, Dwarf_Die *die)
{
	struct source_line line = line_of_definition(die);
	int number = line.number < INT_MAX / 2 ? line.number : 0;
	Dwarf_Die origin = die__origin(die);

	if (!number && unit_compiler(die) == COMPILER_GO)
		return first_line_of_body(reader, die);
	return (struct source_line){ number ? path_of(reader, &origin, line.file) : NULL, number };
}

struct source_line declared_line(struct target *target, Dwarf_Die *function)
{
	struct body body = { target->context->arena, target };
	struct body_reader reader = { &body };

	return read_declared(&reader, function);
}

static struct function_copy *add_copy(struct body_reader *reader, Dwarf_Die *die,
				      struct function_copy *caller)
{
	struct body *body = reader->body;
	struct function_copy *copy = arena__new(body->arena, struct function_copy);
	struct image_addr entry = {};

	die__entry(die, &entry);
	*copy = (struct function_copy){ *die,
					caller,
					copy,
					read_declared(reader, die),
					.entry = entry.value,
					.number = body->copies.count };
	copy->start = copy->declared;
	die_code_ranges(body->arena, body->target, die, &copy->ranges);
	if (caller) {
		copy->called.file = path_of(reader, die, die__file(die, DW_AT_call_file));
		copy->called.number = small_number(die, DW_AT_call_line);
		copy->call_column = small_number(die, DW_AT_call_column);
		copy->entry_view = small_number(die, DW_AT_GNU_entry_view);
		if (source_line__equal(copy->declared, caller->declared) &&
		    is_inlined_tail(die, &caller->die))
			copy->whole = caller->whole;
	}
	vec__push(body->arena, &body->copies, copy);
	return copy;
}

static void read_scopes(struct body_reader *reader, Dwarf_Die *parent, struct function_copy *copy,
			int depth)
{
	struct body *body = reader->body;
	Dwarf_Addr address;

	if (depth == MAX_DIE_DEPTH) {
		context__miscount(body->target->context, NULL,
				  "Scopes are nested %d deep, and the inner ones are not read.",
				  depth);
		return;
	}
	die_for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_lexical_block) {
			read_scopes(reader, &child, copy, depth + 1);
		} else if (tag == DW_TAG_inlined_subroutine) {
			read_scopes(reader, &child, add_copy(reader, &child, copy), depth + 1);
		} else if (tag == DW_TAG_label && !dwarf_lowpc(&child, &address)) {
			vec__push(body->arena, &body->labels, read_declared(reader, &child));
			vec__push(body->arena, &body->label_addresses, address);
		}
	}
}

static void read_rows(struct body_reader *reader, const struct line_table *table,
		      struct code_range range)
{
	struct body *body = reader->body;
	size_t first = line_table__count_up_to(table, (struct image_addr){ range.start - 1 });
	unsigned int view = 0;
	u64 last_address = 0;

	for (size_t i = range.start ? first : 0; i < table->count; i++) {
		struct line_row row = line_table__row(table, i);

		if (row.address >= range.end)
			break;
		if (row.is_end)
			continue;
		view = row.address == last_address ? view + 1 : 0;
		last_address = row.address;
		row.line.file = path_of(reader, &body->unit, row.line.file);
		if (!row.line.file || row.line.number < 0 || row.line.number >= INT_MAX / 2)
			row.line.number = 0;
		vec__push(body->arena, &body->rows,
			  (struct body_row){ row.address, view, row.line, row.column,
					     row.is_statement && row.line.number,
					     .ends_prologue = row.ends_prologue });
	}
}

/*
 * Finds the line of the opening brace. The last markers of the function before this one may share
 * the address of its entry, and are dropped.
 */
static void find_opening(struct body *body)
{
	struct function_copy *function = body->copies.items[0];
	struct body_row *opening = NULL;

	vec_for_each(row, &body->rows) {
		if (row->address == function->entry &&
		    streq_or_null(row->line.file, function->declared.file) &&
		    row->line.number >= function->declared.number &&
		    (!opening || row->line.number < opening->line.number))
			opening = row;
	}
	if (!opening)
		return;
	/* Without a prologue, Go and newer clang start with the row of the first statement. */
	if (!opening->ends_prologue && unit_compiler(&function->die) != COMPILER_GO)
		body->opening = opening->line;
	for (struct body_row *row = body->rows.items; row < opening; row++) {
		if (row->address == function->entry) {
			row->line.number = 0;
			row->is_statement = false;
		}
	}
}

static void judge_compiler(struct body *body, const struct line_table *table)
{
	Dwarf_Die *subprogram = &body->copies.items[0]->die;
	bool is_go = unit_compiler(&body->unit) == COMPILER_GO;
	struct image_addr entry = { body->copies.items[0]->entry }, end;

	vec_for_each(range, &body->copies.items[0]->ranges) {
		if (range->start <= entry.value && entry.value < range->end)
			body->has_markers = is_from_gcc(&body->unit) &&
					    line_table__has_markers(table, entry.value, range->end);
	}
	/* A bare function may be either. Go's rows need none of the checks for optimized code. */
	body->is_optimized =
		body->has_markers || !subprogram->addr || (!is_go && is_optimized(subprogram));
	/* Only for Go and these markers is is_stmt a statement. Else it means a new line. */
	if (body->has_markers || is_go)
		return;
	/* In unoptimized code, a row within the prologue is no pass through its line. */
	if (body->is_optimized || !prologue_end(subprogram, entry, &end))
		end = entry;
	body->prologue_end = end.value;
	vec_for_each(row, &body->rows) {
		bool is_empty = row + 1 < body->rows.items + body->rows.count &&
				row[1].address == row->address;

		row->is_statement = row->line.number && (row->is_statement || !is_empty) &&
				    (row->address <= entry.value || row->address >= end.value);
	}
}

static int compare_rows(const void *a, const void *b)
{
	const struct body_row *left = a, *right = b;

	return COMPARE(left->address, right->address)	      ?:
		       COMPARE(left->view, right->view)	      ?:
		       COMPARE(right->is_call, left->is_call) ?:
		       COMPARE(left->is_call ? left->owner->die.addr : NULL,
			       right->is_call ? right->owner->die.addr : NULL);
}

/* A line that only calls an inlined function may have no row of its own. */
static void add_call_rows(struct body *body)
{
	vec_for_each(item, &body->copies) {
		const struct function_copy *copy = *item;

		if (copy->called.file && copy->called.number &&
		    code_ranges__contain(&body->copies.items[0]->ranges, copy->entry))
			vec__push(body->arena, &body->rows,
				  (struct body_row){ copy->entry, copy->entry_view, copy->called,
						     copy->call_column, true, true, copy->caller });
	}
	vec__sort(&body->rows, compare_rows);
}

/* Reads the rows of a body that has its copies. */
static struct body *finish_body(struct body_reader *reader, const struct line_table *table)
{
	struct body *body = reader->body;
	struct function_copy *function = body->copies.items[0];
	const struct body_row *first;

	vec_for_each(range, &function->ranges)
		read_rows(reader, table, *range);
	judge_compiler(body, table);
	find_opening(body);
	add_call_rows(body);
	first = function->start.file ? NULL : body__row_at(body, function->entry);
	if (first && first->line.number && !first->ends_prologue)
		function->start = first->line;
	return body;
}

struct body *body__open(struct arena *arena, struct target *target, Dwarf_Die *subprogram)
{
	struct body *body = arena__new(arena, struct body);
	struct body_reader reader = { body };
	struct function_copy *function;
	struct line_table table;

	*body = (struct body){ arena, target };
	function = add_copy(&reader, subprogram, NULL);
	if (!code_ranges__contain(&function->ranges, function->entry) ||
	    !dwarf_diecu(subprogram, &body->unit, NULL, NULL) ||
	    !line_table__open(&table, subprogram))
		return NULL;
	read_scopes(&reader, subprogram, function, 0);
	return finish_body(&reader, &table);
}

struct body *body__open_bare(struct arena *arena, struct target *target,
			     const struct bare_function *bare)
{
	struct function_copy *function = arena__new(arena, struct function_copy);
	struct body *body = arena__new(arena, struct body);
	struct body_reader reader = { body };
	struct line_table table;

	*body = (struct body){ arena, target, bare->unit };
	*function = (struct function_copy){ .whole = function, .entry = bare->entry };
	vec_for_each(range, &bare->ranges)
		vec__push(arena, &function->ranges, *range);
	vec__push(arena, &body->copies, function);
	return line_table__open(&table, &body->unit) ? finish_body(&reader, &table) : NULL;
}

struct error *body__flow(const struct body *body, struct arena *arena, struct flow *flow)
{
	const struct function_copy *function = body->copies.items[0];

	return flow__of_function(flow, arena, body->target, function->die, &function->ranges,
				 function->entry);
}

static int compare_die_to_copy(const void *die, const void *copy)
{
	return COMPARE(((const Dwarf_Die *)die)->addr,
		       (*(struct function_copy *const *)copy)->die.addr);
}

struct function_copy *body__copy_of(const struct body *body, const Dwarf_Die *die)
{
	struct function_copy **found = bsearch(die, body->copies.items, body->copies.count,
					       sizeof(*found), compare_die_to_copy);

	return found ? *found : NULL;
}

struct body_row *body__row_at(const struct body *body, u64 address)
{
	size_t low = 0, high = body->rows.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (body->rows.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low && body->rows.items[low - 1].is_call)
		low--;
	return low ? &body->rows.items[low - 1] : NULL;
}

bool body__has_code(const struct body *body, const struct body_row *row)
{
	return row->is_call || row == body__row_at(body, row->address);
}

bool function_copy__has_same_source(const struct function_copy *copy,
				    const struct function_copy *other)
{
	Dwarf_Die die = copy->die, other_die = other->die;

	if (copy->declared.file || other->declared.file)
		return source_line__equal(copy->declared, other->declared);
	if (!die.addr || !other_die.addr)
		return copy == other;
	return die__has_name(&die, dwarf_diename(&other_die));
}

bool body__has_copy_of(const struct body *body, const struct function_copy *function)
{
	vec_for_each(copy, &body->copies) {
		if (function_copy__has_same_source(*copy, function))
			return true;
	}
	return false;
}

bool function_copy__is_lambda(struct function_copy *copy)
{
	return die__has_name(&copy->die, "operator()");
}

bool function_copy__is_within(const struct function_copy *copy, const struct function_copy *outer)
{
	while (copy && copy != outer)
		copy = copy->caller;
	return copy;
}
