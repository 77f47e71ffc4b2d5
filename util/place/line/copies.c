// SPDX-License-Identifier: GPL-2.0
/* The entry of an inlined copy may lie on only some of its paths, or on those of another too. */
#include "util/place/line/copies.h"

#include "util/place/line/miscount.h"
#include "util/place/line/paths.h"

struct copy_check {
	struct body *body;
	struct flow flow;
	const struct function_copy **entered; /* for each node, the copy whose entry it is */
	bool *is_unhit;			      /* and whether a path gets there past no entry */
};

/* A marker at a join may belong to only one of the paths, and one on a jump to where that leads. */
static bool may_be_stray(const struct copy_check *check, u32 node)
{
	const struct flow_node *links = &check->flow.nodes[node];

	return links->predecessors.count != 1 ||
	       (links->successors.count == 1 && check->entered[links->successors.items[0]]);
}

/* Whether a statement of @copy can run without its entry, as after jump threading. */
static bool is_bypassed(const struct copy_check *check, const struct function_copy *copy)
{
	u32 node;

	vec_for_each(item, body__rows_of(check->body, copy)) {
		const struct body_row *row = *item;

		if (row->is_statement && flow__find(&check->flow, row->address, &node) &&
		    check->is_unhit[node] && !may_be_stray(check, node))
			return true;
	}
	return false;
}

/* Whether the copy that starts at @node jumps on to another, with which it has been merged. */
static bool jumps_to_other(const struct copy_check *check, u32 node)
{
	const struct flow *flow = &check->flow;
	const struct function_copy *copy = check->entered[node];
	u32 last = last_of_block(flow, node);

	vec_for_each(next, &flow->nodes[last].successors) {
		if (check->entered[*next] && check->entered[*next] != copy &&
		    is_jump_of(flow, copy, last, *next))
			return true;
	}
	return false;
}

unsigned int find_entry_miscounts(struct body *body, const struct probe_places *entries)
{
	ARENA(scratch);
	struct copy_check check = { body };
	bool *is_entry;
	u32 node;

	if (!body->has_markers || error__ignore(body__flow(body, &scratch, &check.flow)))
		return 0;
	check.entered = arena__alloc(&scratch, check.flow.node_count, sizeof(void *));
	vec_for_each(entry, entries) {
		if (entry->scope.addr && flow__find(&check.flow, entry->pc.value, &node))
			check.entered[node] = body__copy_of(body, &entry->scope);
	}
	is_entry = arena__alloc(&scratch, check.flow.node_count, sizeof(*is_entry));
	for (node = 0; node < check.flow.code.count; node++)
		is_entry[node] = check.entered[node];
	check.is_unhit = flow__reach_avoiding(&check.flow, &scratch, check.flow.entry, is_entry);
	for (node = 0; node < check.flow.code.count; node++) {
		const struct function_copy *copy = check.entered[node];

		if (copy && jumps_to_other(&check, node))
			return MISCOUNT_SHARED;
		if (copy && copy->caller && is_bypassed(&check, copy))
			return MISCOUNT_BYPASSED;
	}
	return 0;
}
