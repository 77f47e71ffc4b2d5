/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_FLOW_H
#define PERF_CODE_FLOW_H

#include "util/code/instruction.h"

/* The addresses from @start up to @end. */
struct code_range {
	u64 start;
	u64 end;
};

DEFINE_VEC(code_ranges, struct code_range);
DEFINE_VEC(flow_indexes, u32);
DEFINE_VEC(dead_ends, u64); /* the addresses just after calls that never return */

void code_ranges__sort(struct code_ranges *ranges);
bool code_ranges__contain(const struct code_ranges *ranges, u64 address);
bool flow_indexes__contain(const struct flow_indexes *nodes, u32 wanted);

struct flow_node {
	struct flow_indexes successors;
	struct flow_indexes predecessors;
	bool leaves;	   /* control may go on somewhere that is not known */
	bool is_join;	   /* jumped to, and behind an instruction that is no jump or return */
	bool is_jumped_to; /* or at least is not reached from the instruction before it */

	/* When a depth-first search from the entry came to it and left it; 0 if it never did. */
	u32 opened, closed;
};

/*
 * The control flow of one function, with a node for each instruction, in order of address. One more
 * node, the last, stands between the indirect jumps and the orphans.
 */
struct flow {
	struct arena *arena;
	struct instructions code;
	struct flow_node *nodes;
	size_t node_count;
	u32 entry;

	/* No known jump leads to these: switch cases, landing pads, what a static key turns on. */
	struct flow_indexes orphans;

	VEC(struct back_edge {
		u32 from;
		u32 head;
	})
	back_edges;
};

/*
 * @ranges are sorted and do not overlap. @declared are the dead ends that the debug info names, or
 * NULL. Fails if any of the code cannot be decoded.
 */
struct error *flow__build(struct flow *flow, struct arena *arena, struct target *target,
			  const struct code_ranges *ranges, u64 entry,
			  const struct dead_ends *declared);

bool flow__is_back_edge(const struct flow *flow, u32 from, u32 head);
bool flow__is_loop_head(const struct flow *flow, u32 node);

/* All nodes, each after those that lead to it but for back edges. First those of no known path. */
struct flow_indexes flow__forward_order(const struct flow *flow, struct arena *arena);

/* The nodes of the loop that one back edge closes. */
struct loop {
	const struct back_edge *edge;
	struct flow_indexes members;
	bool *has; /* for each node */
};

bool flow__next_loop(const struct flow *flow, struct arena *arena, struct loop *loop);

/* Declares @name, which is each loop in turn. */
#define flow_for_each_loop(name, flow, arena) \
	for (struct loop name = {}; flow__next_loop(flow, arena, &(name));)

static inline u64 flow__address(const struct flow *flow, u32 index)
{
	return site__address(flow->code.items[index].site).value;
}

/* The node of the instruction that starts at @address; if there is none, the next. */
static inline bool flow__find(const struct flow *flow, u64 address, u32 *index)
{
	size_t low = 0, high = flow->code.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (flow__address(flow, middle) < address)
			low = middle + 1;
		else
			high = middle;
	}
	*index = low;
	return low < flow->code.count && flow__address(flow, low) == address;
}

/* Sets the flags of @root and of all that can follow it. */
void flow__reach(const struct flow *flow, u32 root, bool *is_reached);

/* For each node, whether a path from @root gets there past none that @is_avoided. */
bool *flow__reach_avoiding(const struct flow *flow, struct arena *arena, u32 root,
			   const bool *is_avoided);

/* Goes back from *@node by one instruction, unless a basic block starts there. */
bool flow__step_back_in_block(const struct flow *flow, u32 *node);

#endif
