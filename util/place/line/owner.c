// SPDX-License-Identifier: GPL-2.0
/*
 * Decides which inlined copy a row of the line table belongs to.
 *
 *	x = min(a, b) + min(c, d);   Both copies of min() have rows with the same line.
 *
 * The line table does not say, and the copies' address ranges do not settle it: gcc puts the
 * markers of a caller and of several callees at one address, and some outside every range of their
 * copy. So a row is first matched to the source function that its line is in, and then to the
 * nearest copy of that function.
 */
#include "util/base/intervals.h"
#include "util/base/string.h"
#include "util/place/line/body.h"

/* Where the copies of one function of the source lie. */
struct source_function {
	struct source_line declared;
	bool is_lambda;
	struct intervals copies;
};

/* A body may have thousands of copies, so each row is held only against those near it. */
struct ownership {
	VEC(struct source_function) functions; /* by file and line */
	struct intervals *callees;	       /* of each copy */
	struct body_rows *rows;		       /* of each copy */
	struct interval_numbers near;
};

static int compare_lines(struct source_line a, struct source_line b)
{
	return (a.file == b.file ? 0 : strcmp(a.file ?: "", b.file ?: "")) ?:
		       COMPARE(a.number, b.number);
}

static int compare_declarations(const void *a, const void *b)
{
	return compare_lines((*(struct function_copy *const *)a)->declared,
			     (*(struct function_copy *const *)b)->declared);
}

static struct source_function *function_of(struct body *body, struct function_copy *copy)
{
	struct source_function new = { copy->declared,
				       copy->caller && function_copy__is_lambda(copy) };
	struct ownership *ownership = body->ownership;

	for (size_t i = ownership->functions.count; i--;) {
		struct source_function *known = &ownership->functions.items[i];

		if (compare_lines(known->declared, new.declared))
			break;
		if (known->is_lambda == new.is_lambda)
			return known;
	}
	return vec__push(body->arena, &ownership->functions, new);
}

static void group_by_source(struct body *body)
{
	VEC(struct function_copy *) sorted = {};
	ARENA(scratch);

	vec_for_each(copy, &body->copies)
		vec__push(&scratch, &sorted, *copy);
	vec__sort(&sorted, compare_declarations);
	vec_for_each(item, &sorted) {
		struct function_copy *copy = *item;
		struct intervals *intervals = &function_of(body, copy)->copies;

		intervals__add(body->arena, intervals, copy->entry, copy->entry, copy->number);
		vec_for_each(range, &copy->ranges)
			intervals__add(body->arena, intervals, range->start, range->end,
				       copy->number);
	}
}

static struct ownership *ownership_of(struct body *body)
{
	if (!body->ownership) {
		body->ownership = arena__new(body->arena, struct ownership);
		if (body->has_markers)
			group_by_source(body);
	}
	return body->ownership;
}

static struct intervals *group_by_caller(struct body *body)
{
	struct intervals *callees = arena__alloc(body->arena, body->copies.count, sizeof(*callees));

	for (size_t i = 1; i < body->copies.count; i++) {
		const struct function_copy *copy = body->copies.items[i];

		vec_for_each(range, &copy->ranges) {
			if (range->start < range->end)
				intervals__add(body->arena, &callees[copy->caller->number],
					       range->start, range->end - 1, i);
		}
	}
	return callees;
}

static struct function_copy *innermost_copy(struct body *body, u64 address)
{
	struct ownership *ownership = ownership_of(body);
	struct interval_numbers *near = &ownership->near;

	ownership->callees = ownership->callees ?: group_by_caller(body);
	for (size_t innermost = 0;; innermost = near->items[0]) {
		near->count = 0;
		intervals__near(&ownership->callees[innermost], address, 0, body->arena, near);
		if (!near->count)
			return body->copies.items[innermost];
	}
}

/*
 * How far @row is from @copy. 0: at its entry. 1: inside it. 2: at its end. 3: at its entry's
 * address but before its view. More: further away.
 */
static u64 misfit(const struct function_copy *copy, const struct body_row *row)
{
	u64 best = row->address > copy->entry ? row->address - copy->entry :
						copy->entry - row->address;

	if (!best)
		return row->view >= copy->entry_view ? 0 : 3;
	if (code_ranges__contain(&copy->ranges, row->address))
		return 1;
	vec_for_each(range, &copy->ranges) {
		u64 distance = row->address < range->start ? range->start - row->address :
							     row->address - range->end;

		best = distance < best ? distance : best;
	}
	return best ? best + 3 : 2;
}

/* A lambda lies inside another function's source, so the lines after it are not its own. */
static bool may_own(struct function_copy *copy, const struct body_row *row)
{
	return !copy->caller || !function_copy__is_lambda(copy) ||
	       (misfit(copy, row) <= 1 && !source_line__equal(copy->called, row->line));
}

static bool fits_better(const struct function_copy *copy, const struct function_copy *best,
			const struct body_row *row)
{
	if (misfit(copy, row) != misfit(best, row))
		return misfit(copy, row) < misfit(best, row);
	return copy->entry == best->entry ? copy->entry_view > best->entry_view :
					    function_copy__is_within(copy, best);
}

/* How many functions are declared in an earlier file, or up to @line. */
static size_t count_up_to(const struct ownership *ownership, struct source_line line)
{
	size_t low = 0, high = ownership->functions.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_lines(ownership->functions.items[middle].declared, line) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The nearest copy of the last function that is declared before @row's line and may own it. */
static struct function_copy *marked_owner(struct body *body, const struct body_row *row)
{
	struct ownership *ownership = ownership_of(body);
	struct source_function *functions = ownership->functions.items;
	size_t left = count_up_to(ownership, row->line);
	struct function_copy *best = NULL;

	while (!best && left && streq_or_null(functions[left - 1].declared.file, row->line.file)) {
		struct source_line declared = functions[left - 1].declared;

		ownership->near.count = 0;
		for (; left && !compare_lines(functions[left - 1].declared, declared); left--) {
			struct intervals *copies = &functions[left - 1].copies;

			intervals__near(copies, row->address,
					intervals__distance(copies, row->address), body->arena,
					&ownership->near);
		}
		vec_for_each(number, &ownership->near) {
			struct function_copy *copy = body->copies.items[*number];

			if (may_own(copy, row) && (!best || fits_better(copy, best, row)))
				best = copy;
		}
	}
	return best;
}

struct function_copy *body__owner(struct body *body, struct body_row *row)
{
	if (!row->owner && body->has_markers)
		row->owner = marked_owner(body, row);
	if (!row->owner && source_line__equal(row->line, body->opening))
		row->owner = body->copies.items[0];
	if (!row->owner)
		row->owner = innermost_copy(body, row->address);
	return row->owner;
}

const struct body_rows *body__rows_of(struct body *body, const struct function_copy *copy)
{
	struct ownership *ownership = ownership_of(body);

	if (!ownership->rows) {
		ownership->rows =
			arena__alloc(body->arena, body->copies.count, sizeof(*ownership->rows));
		vec_for_each(row, &body->rows)
			vec__push(body->arena, &ownership->rows[body__owner(body, row)->number],
				  row);
	}
	return &ownership->rows[copy->number];
}
