// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/expansion.h"

#include "util/base/idmap.h"

bool is_all_at_one_spot(struct body *body, const struct function_copy *copy)
{
	const struct body_rows *rows = body__rows_of(body, copy);

	vec_for_each(row, rows) {
		if (!source_line__equal((*row)->line, copy->declared) ||
		    (*row)->column != rows->items[0]->column)
			return false;
	}
	return true;
}

/* The last marker at @address up to @row that is not of a function inlined elsewhere; or NULL. */
static struct body_row *last_marker(struct body *body, const struct function_copy *copy,
				    const struct body_row *row, u64 address)
{
	for (size_t i = row ? row - body->rows.items + 1 : 0;
	     i-- && body->rows.items[i].address == address;) {
		struct body_row *marker = &body->rows.items[i];

		if (marker->is_statement && !marker->is_call &&
		    function_copy__is_within(copy, body__owner(body, marker)))
			return marker;
	}
	return NULL;
}

bool follows_caller(struct body *body, const struct flow *flow, const struct function_copy *copy,
		    const struct body_row *marker)
{
	struct body_row *last = marker == body->rows.items ?
					NULL :
					last_marker(body, copy, marker - 1, marker->address);
	bool meets_caller = false, meets_own = false;
	struct flow_indexes pending = {};
	struct idmap seen = {};
	ARENA(scratch);
	u32 node;

	if (last || !flow__find(flow, marker->address, &node))
		return last && last->owner != copy;
	vec__push(&scratch, &pending, node);
	while (pending.count && !meets_own) {
		node = pending.items[--pending.count];
		vec_for_each(before, &flow->nodes[node].predecessors) {
			u64 address;

			if (*before == flow->code.count || idmap__get(&seen, *before + 1))
				continue;
			idmap__set(&seen, *before + 1, before);
			address = flow__address(flow, *before);
			last = last_marker(body, copy, body__row_at(body, address), address);
			if (!last)
				vec__push(&scratch, &pending, *before);
			meets_own |= last && last->owner == copy;
			meets_caller |= last && last->owner != copy;
		}
	}
	idmap__release(&seen, NULL);
	return meets_caller && !meets_own;
}
