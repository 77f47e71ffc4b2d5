// SPDX-License-Identifier: GPL-2.0
/*
 * gcc copies the test of a "while" to before the loop. The markers of the body's last statements
 * go with it if those have no code, and then lie between that of the keyword and that of the test:
 *
 *	1 while (more()) {	markers at one address before the loop: 1, 3, 1
 *	2         step();
 *	3         do {} while (0);
 */
#include "util/place/line/loop-test.h"

/* The nearest marker at @row's address, in the direction of @step, of a line up to @number. */
static struct body_row *marker_beside(struct body *body, const struct body_row *row, int step,
				      int number)
{
	for (size_t i = row - body->rows.items + step;
	     i < body->rows.count && body->rows.items[i].address == row->address; i += step) {
		struct body_row *other = &body->rows.items[i];

		if (other->is_statement && !other->is_call && other->line.number <= number)
			return other;
	}
	return NULL;
}

bool is_copied_with_loop_test(struct body *body, const struct flow_node *node,
			      struct body_row *marker)
{
	struct body_row *keyword, *test, *next;

	if (!body->has_markers || node->is_jumped_to)
		return false;
	test = marker_beside(body, marker, 1, marker->line.number - 1);
	keyword = test ? marker_beside(body, marker, -1, test->line.number) : NULL;
	if (!keyword || !source_line__equal(keyword->line, test->line) ||
	    keyword->column >= test->column || body__owner(body, test) != body__owner(body, marker))
		return false;
	/* A "for" whose first turn has no code goes on with both its step and its test. */
	next = marker_beside(body, test, 1, test->line.number);
	return !next || !source_line__equal(next->line, test->line);
}
