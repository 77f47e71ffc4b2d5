// SPDX-License-Identifier: GPL-2.0
#include "util/code/flow.h"

#include <errno.h>

#include "util/code/dead-end.h"
#include "util/code/module-branches.h"
#include "util/code/switch.h"

/* Finding a loop's members takes time in proportion to the function. */
#define MAX_LOOPS 10000

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct code_range *)a)->start,
		       ((const struct code_range *)b)->start);
}

void code_ranges__sort(struct code_ranges *ranges)
{
	vec__sort(ranges, compare_ranges);
}

bool code_ranges__contain(const struct code_ranges *ranges, u64 address)
{
	vec_for_each(range, ranges) {
		if (range->start <= address && address < range->end)
			return true;
	}
	return false;
}

bool flow_indexes__contain(const struct flow_indexes *nodes, u32 wanted)
{
	vec_for_each(node, nodes) {
		if (*node == wanted)
			return true;
	}
	return false;
}

static void flow__connect(struct flow *flow, u32 from, u32 to)
{
	vec__push(flow->arena, &flow->nodes[from].successors, to);
	vec__push(flow->arena, &flow->nodes[to].predecessors, from);
}

static void flow__connect_jumps(struct flow *flow)
{
	for (u32 i = 0, to; i < flow->code.count; i++) {
		const struct instruction *jump = &flow->code.items[i];

		if (jump->kind != INSTRUCTION_JUMP)
			continue;
		if (jump->has_destination && flow__find(flow, jump->destination.value, &to)) {
			flow__connect(flow, i, to);
			flow->nodes[to].is_jumped_to = true;
			continue;
		}
		flow->nodes[i].leaves = true;
		if (jump->is_indirect)
			flow__connect(flow, i, flow->code.count);
	}
}

static void flow__add_orphan(struct flow *flow, u32 node)
{
	flow->nodes[node].is_jumped_to = true;
	vec__push(flow->arena, &flow->orphans, node);
	flow__connect(flow, flow->code.count, node);
}

static bool flow__has_neighbour(const struct flow *flow, u32 node)
{
	return node + 1 < flow->code.count &&
	       flow__address(flow, node + 1) ==
		       flow__address(flow, node) + flow->code.items[node].length;
}

/* Whether the code behind @node and any NOPs has another way in. */
static bool flow__precedes_label(const struct flow *flow, u32 node,
				 const struct flow_indexes *cases)
{
	while (flow__has_neighbour(flow, node++)) {
		if (flow->nodes[node].is_jumped_to || flow_indexes__contain(cases, node))
			return true;
		if (flow->code.items[node].kind != INSTRUCTION_NOP)
			break;
	}
	return false;
}

/* Marks the calls that never return as leaving. */
static void flow__find_dead_ends(struct flow *flow, struct target *target,
				 const struct flow_indexes *cases, const struct dead_ends *declared)
{
	for (u32 node = 0; node < flow->code.count; node++) {
		const struct instruction *call = &flow->code.items[node];

		if (call->kind == INSTRUCTION_CALL && flow__precedes_label(flow, node, cases))
			flow->nodes[node].leaves = calls_dead_end(target, call);
	}
	for (size_t i = 0; declared && i < declared->count; i++) {
		u32 next;

		flow__find(flow, declared->items[i], &next);
		if (next && flow->code.items[next - 1].kind == INSTRUCTION_CALL)
			flow->nodes[next - 1].leaves = true;
	}
}

/* A case of a switch may be a lone NOP, which only its table tells from padding. */
static void flow__connect_neighbours(struct flow *flow, const struct flow_indexes *cases)
{
	bool follows_code = false, is_fallen_into = false;

	for (u32 i = 0; i < flow->code.count; i++) {
		const struct instruction *instruction = &flow->code.items[i];
		struct flow_node *node = &flow->nodes[i];
		bool is_entered = is_fallen_into || i == flow->entry;

		node->is_join = (follows_code || is_entered) && node->is_jumped_to;
		if (!is_entered && !node->is_jumped_to) {
			if (instruction__may_be_padding(instruction) &&
			    !flow_indexes__contain(cases, i)) {
				follows_code = false;
				continue;
			}
			flow__add_orphan(flow, i);
		}
		follows_code =
			instruction__falls_through(instruction) && flow__has_neighbour(flow, i);
		is_fallen_into =
			follows_code && !(instruction->kind == INSTRUCTION_CALL && node->leaves);
		if (is_fallen_into)
			flow__connect(flow, i, i + 1);
		node->leaves |= instruction->kind == INSTRUCTION_RETURN || !node->successors.count;
	}
}

void flow__reach(const struct flow *flow, u32 root, bool *is_reached)
{
	struct flow_indexes pending = {};
	ARENA(scratch);

	is_reached[root] = true;
	vec__push(&scratch, &pending, root);
	while (pending.count) {
		u32 node = pending.items[--pending.count];

		vec_for_each(next, &flow->nodes[node].successors) {
			if (!is_reached[*next])
				vec__push(&scratch, &pending, *next);
			is_reached[*next] = true;
		}
	}
}

bool *flow__reach_avoiding(const struct flow *flow, struct arena *arena, u32 root,
			   const bool *is_avoided)
{
	bool *is_reached = arena__alloc(arena, flow->node_count, sizeof(*is_reached));

	memcpy(is_reached, is_avoided, flow->node_count * sizeof(*is_reached));
	if (!is_avoided[root])
		flow__reach(flow, root, is_reached);
	for (size_t node = 0; node < flow->node_count; node++)
		is_reached[node] &= !is_avoided[node];
	return is_reached;
}

static void flow__enter_loop(struct flow *flow, u32 node, bool *is_reached)
{
	struct flow_node *entered = &flow->nodes[node];

	if (is_reached[node] || !entered->predecessors.count)
		return;
	entered->is_join |= !entered->is_jumped_to;
	flow__add_orphan(flow, node);
	flow__reach(flow, node, is_reached);
}

/*
 * A switch case that opens with a loop is no orphan, since its own end jumps to it. The jump table
 * says where the loop is entered, and without one it is taken to be at the top.
 */
static void flow__connect_lone_loops(struct flow *flow, const struct flow_indexes *cases)
{
	bool *is_reached = arena__alloc(flow->arena, flow->node_count, sizeof(*is_reached));

	flow__reach(flow, flow->entry, is_reached);
	flow__reach(flow, flow->code.count, is_reached);
	vec_for_each(node, cases)
		flow__enter_loop(flow, *node, is_reached);
	for (u32 node = 0; node < flow->code.count; node++)
		flow__enter_loop(flow, node, is_reached);
}

static bool has_indirect_jump(const struct flow *flow)
{
	vec_for_each(instruction, &flow->code) {
		if (instruction__jumps_indirectly(instruction))
			return true;
	}
	return false;
}

/* A depth-first search: an edge to a node on the current path closes a loop. */
static void flow__find_back_edges(struct flow *flow)
{
	u32 *next_successor = arena__alloc(flow->arena, flow->node_count, sizeof(*next_successor));
	struct flow_indexes path = {};
	u32 time = 0;

	vec__push(flow->arena, &path, flow->entry);
	while (path.count) {
		u32 from = path.items[path.count - 1], to;
		struct flow_node *node = &flow->nodes[from];

		node->opened = node->opened ?: ++time;
		if (next_successor[from] == node->successors.count) {
			node->closed = ++time;
			path.count--;
			continue;
		}
		to = node->successors.items[next_successor[from]++];
		if (!flow->nodes[to].opened)
			vec__push(flow->arena, &path, to);
		else if (!flow->nodes[to].closed)
			vec__push(flow->arena, &flow->back_edges, (struct back_edge){ from, to });
	}
}

static struct error *flow__decode(struct flow *flow, struct target *target,
				  const struct code_ranges *ranges)
{
	vec_for_each(range, ranges) {
		struct site start;

		if (layout__code_at(&target->layout, (struct image_addr){ range->start }, &start))
			TRY(decode_instructions(flow->arena, target, start,
						range->end - range->start, &flow->code));
	}
	vec_for_each(instruction, &flow->code) {
		if (instruction->kind == INSTRUCTION_UNKNOWN)
			return error__new(EILSEQ, "The instruction at %s+%llu is unknown.",
					  instruction->site.section->name,
					  instruction->site.offset);
	}
	return NULL;
}

struct error *flow__build(struct flow *flow, struct arena *arena, struct target *target,
			  const struct code_ranges *ranges, u64 entry,
			  const struct dead_ends *declared)
{
	struct flow_indexes cases = {};

	*flow = (struct flow){ arena };
	TRY(flow__decode(flow, target, ranges));
	if (!flow__find(flow, entry, &flow->entry))
		return error__new(EILSEQ, "The function does not start with an instruction.");
	flow->node_count = flow->code.count + 1;
	flow->nodes = arena__alloc(arena, flow->node_count, sizeof(*flow->nodes));
	/* Only a function with cold blocks has such jumps within itself. */
	if (flow->code.items[0].site.section != flow->code.items[flow->code.count - 1].site.section)
		link_module_branches(flow, target, INSTRUCTION_JUMP);
	if (has_indirect_jump(flow))
		read_jump_tables(flow, target, &cases);
	flow__connect_jumps(flow);
	flow__find_dead_ends(flow, target, &cases, declared);
	flow__connect_neighbours(flow, &cases);
	flow__connect_lone_loops(flow, &cases);
	flow__find_back_edges(flow);
	if (flow->back_edges.count > MAX_LOOPS)
		return error__new(E2BIG, "The function has more than %d loops.", MAX_LOOPS);
	return NULL;
}

struct flow_indexes flow__forward_order(const struct flow *flow, struct arena *arena)
{
	u32 end = flow->nodes[flow->entry].closed;
	u32 *closed_at = arena__alloc(arena, end + 1, sizeof(*closed_at));
	struct flow_indexes order = {};

	for (u32 node = 0; node < flow->node_count; node++) {
		closed_at[flow->nodes[node].closed] = node;
		if (!flow->nodes[node].closed)
			vec__push(arena, &order, node);
	}
	for (u32 time = end; time; time--) {
		if (flow->nodes[closed_at[time]].closed == time)
			vec__push(arena, &order, closed_at[time]);
	}
	return order;
}

/* A loop may be entered at several places. The code that leads to those is no part of it. */
static bool leads_up_to(const struct flow_node *node, const struct flow_node *head)
{
	return node->opened && (node->opened < head->opened || node->opened > head->closed);
}

static void add_member(struct loop *loop, struct arena *arena, u32 node)
{
	if (!loop->has[node])
		vec__push(arena, &loop->members, node);
	loop->has[node] = true;
}

bool flow__next_loop(const struct flow *flow, struct arena *arena, struct loop *loop)
{
	size_t next = loop->edge ? loop->edge - flow->back_edges.items + 1 : 0;

	if (next == flow->back_edges.count)
		return false;
	loop->edge = &flow->back_edges.items[next];
	loop->has = loop->has ?: arena__alloc(arena, flow->node_count, sizeof(*loop->has));
	while (loop->members.count)
		loop->has[loop->members.items[--loop->members.count]] = false;
	add_member(loop, arena, loop->edge->head);
	add_member(loop, arena, loop->edge->from);
	for (size_t i = 1; i < loop->members.count; i++) {
		vec_for_each(before, &flow->nodes[loop->members.items[i]].predecessors) {
			if (!leads_up_to(&flow->nodes[*before], &flow->nodes[loop->edge->head]))
				add_member(loop, arena, *before);
		}
	}
	return true;
}

bool flow__step_back_in_block(const struct flow *flow, u32 *node)
{
	if (!*node || flow->nodes[*node].is_jumped_to || flow->code.items[*node - 1].is_conditional)
		return false;
	--*node;
	return true;
}

bool flow__is_back_edge(const struct flow *flow, u32 from, u32 head)
{
	vec_for_each(edge, &flow->back_edges) {
		if (edge->from == from && edge->head == head)
			return true;
	}
	return false;
}

bool flow__is_loop_head(const struct flow *flow, u32 node)
{
	vec_for_each(edge, &flow->back_edges) {
		if (edge->head == node)
			return true;
	}
	return false;
}
