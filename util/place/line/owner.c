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
#include "util/base/string.h"
#include "util/place/line/body.h"

static struct function_copy *innermost_copy(struct body *body, u64 address)
{
	struct function_copy *innermost = body->copies.items[0];

	for (size_t i = 1; i < body->copies.count; i++) {
		struct function_copy *copy = body->copies.items[i];

		if (copy->caller == innermost && code_ranges__contain(&copy->ranges, address))
			innermost = copy;
	}
	return innermost;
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
	if (copy->declared.number > row->line.number ||
	    !streq_or_null(copy->declared.file, row->line.file))
		return false;
	return !copy->caller || !function_copy__is_lambda(copy) ||
	       (misfit(copy, row) <= 1 && !source_line__equal(copy->called, row->line));
}

static bool fits_better(const struct function_copy *copy, const struct function_copy *best,
			const struct body_row *row)
{
	if (copy->declared.number != best->declared.number)
		return copy->declared.number > best->declared.number;
	if (misfit(copy, row) != misfit(best, row))
		return misfit(copy, row) < misfit(best, row);
	return copy->entry == best->entry ? copy->entry_view > best->entry_view :
					    function_copy__is_within(copy, best);
}

struct function_copy *body__owner(struct body *body, struct body_row *row)
{
	if (row->owner)
		return row->owner;
	for (size_t i = 0; body->has_markers && i < body->copies.count; i++) {
		struct function_copy *copy = body->copies.items[i];

		if (may_own(copy, row) && (!row->owner || fits_better(copy, row->owner, row)))
			row->owner = copy;
	}
	if (!row->owner && source_line__equal(row->line, body->opening))
		row->owner = body->copies.items[0];
	if (!row->owner)
		row->owner = innermost_copy(body, row->address);
	return row->owner;
}
