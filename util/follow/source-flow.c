// SPDX-License-Identifier: GPL-2.0
#include "util/follow/source-flow.h"

bool is_condition(const struct statements *statements, int number)
{
	int first = 0;

	vec_for_each(edge, &statements->edges) {
		if (edge->from == number && first && edge->to != first)
			return true;
		first = edge->from == number ? edge->to : first;
	}
	return false;
}

bool leads_around(const struct statements *statements, int from, int to, int barred)
{
	struct line_numbers reached = {};
	ARENA(scratch);
	bool *is_seen = arena__alloc(&scratch, statements->exit + 1, sizeof(*is_seen));

	is_seen[*vec__push(&scratch, &reached, from)] = true;
	for (size_t i = 0; i < reached.count && !is_seen[to]; i++) {
		if (reached.items[i] == barred)
			continue;
		vec_for_each(edge, &statements->edges) {
			if (edge->from == reached.items[i] && !is_seen[edge->to])
				is_seen[*vec__push(&scratch, &reached, edge->to)] = true;
		}
	}
	return is_seen[to];
}
