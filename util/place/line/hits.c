// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/hits.h"

#include "util/base/string.h"
#include "util/place/line/miscount.h"
#include "util/place/line/paths.h"

bool line_hits__has_join(const struct line_hits *hits)
{
	vec_for_each(node, &hits->nodes) {
		if (hits->flow->nodes[*node].is_join)
			return true;
	}
	return false;
}

bool line_hits__lead_to_calls(const struct line_hits *hits)
{
	const struct flow *flow = hits->flow;
	size_t count = 0;

	vec_for_each(hit, &hits->nodes) {
		bool has_call = false;

		for (u32 node = *hit, last = last_of_block(flow, node); node <= last; node++) {
			struct body_row *row = body__row_at(hits->body, flow__address(flow, node));

			has_call |= row && flow->code.items[node].kind == INSTRUCTION_CALL &&
				    routes__stop_at(hits->routes, body__owner(hits->body, row),
						    row->line, false) == hits->routes->counted;
		}
		count += has_call;
	}
	return count && count == hits->nodes.count;
}

static unsigned int loop_depth(const struct line_hits *hits, u32 node)
{
	struct flow_indexes heads = {};

	flow_for_each_loop(loop, hits->flow, hits->routes->arena) {
		if (loop.has[node] && !flow_indexes__contain(&heads, loop.edge->head))
			vec__push(hits->routes->arena, &heads, loop.edge->head);
	}
	return heads.count;
}

/*
 * Whether the line is in more loops in the source than in the code. Without markers, a fully
 * unrolled loop looks like one statement.
 */
static bool has_lost_a_loop(const struct line_hits *hits)
{
	unsigned int depth = routes__loop_depth(hits->routes);

	vec_for_each(node, &hits->nodes) {
		if (!depth || loop_depth(hits, *node) >= depth)
			return false;
	}
	return hits->nodes.count;
}

static struct source_line line_of_node(const struct line_hits *hits, u32 node)
{
	const struct body_row *row = body__row_at(hits->body, flow__address(hits->flow, node));

	return row ? row->line : (struct source_line){};
}

/* Without markers: @hit lies between the call in an earlier line's condition and its branch. */
static bool interrupts_a_test(const struct line_hits *hits, u32 hit)
{
	const struct instruction *code = hits->flow->code.items;
	struct source_line ours = line_of_node(hits, hit), test;
	u32 first = first_of_block(hits->flow, hit), last = last_of_block(hits->flow, hit);

	test = line_of_node(hits, last);
	if (!code[last].is_conditional || !test.number || test.number >= ours.number ||
	    !streq_or_null(test.file, ours.file))
		return false;
	for (u32 node = last; node-- > first;) {
		if (code[node].kind == INSTRUCTION_CALL)
			return node < hit && source_line__equal(line_of_node(hits, node), test);
	}
	return false;
}

unsigned int line_hits__doubt_order(const struct line_hits *hits)
{
	unsigned int miscounts = has_lost_a_loop(hits) ? MISCOUNT_UNROLLED : 0;

	vec_for_each(hit, &hits->nodes)
		miscounts |= interrupts_a_test(hits, *hit) ? MISCOUNT_HOISTED : 0;
	return miscounts;
}
