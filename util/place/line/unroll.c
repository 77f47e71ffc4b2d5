// SPDX-License-Identifier: GPL-2.0
/* Finds the loops in which one turn of the code may do several turns of the source. */
#include "util/place/line/walk.h"

#include "util/base/string.h"
#include "util/code/effect.h"
#include "util/code/reference.h"

struct origin {
	int line;
	int column;
	const struct function_copy *owner;
	bool is_store;
};

static int compare_origins(const void *a, const void *b)
{
	const struct origin *left = a, *right = b;

	return COMPARE(left->line, right->line)		    ?:
		       COMPARE(left->column, right->column) ?:
		       COMPARE(left->owner, right->owner)   ?:
		       COMPARE(left->is_store, right->is_store);
}

/* Whether at least half of the loop's rows and stores repeat a line and column of the source. */
static bool repeats_itself(const struct line_walk *walk, const struct line_loop *loop)
{
	struct body *body = walk->body;
	VEC(struct origin) origins = {};
	size_t repeated = 0;
	ARENA(scratch);

	vec_for_each(node, &loop->members) {
		u64 address = flow__address(walk->flow, *node);
		struct body_row *row = body__row_at(body, address);
		struct effect effect =
			instruction__effect(&walk->flow->code.items[*node], body->target->arch);
		bool is_store = effect__stores_plainly(&effect);

		if (row && row->line.number && (row->address == address || is_store))
			vec__push(&scratch, &origins,
				  (struct origin){ row->line.number, row->column,
						   body__owner(body, row), is_store });
	}
	vec__sort(&origins, compare_origins);
	vec_for_each(origin, &origins) {
		repeated += (origin > origins.items && !compare_origins(origin - 1, origin)) ||
			    (origin + 1 < origins.items + origins.count &&
			     !compare_origins(origin, origin + 1));
	}
	return 2 * repeated >= origins.count;
}

/* An unrolled or vectorized loop often has a second loop beside it, for the turns left over. */
static bool has_twin(const struct line_walk *walk, const struct line_loop *loop)
{
	vec_for_each(other, &walk->loops) {
		if (!flow_indexes__contain(&loop->members, other->head) &&
		    !flow_indexes__contain(&other->members, loop->head))
			return true;
	}
	return false;
}

/*
 * A loop that gcc vectorizes has lost its branches, but for one or two that end it. Where scalars
 * are stored too, and no turns are left over, the vectors hold the statements of one turn.
 */
static bool may_be_vectorized(const struct line_walk *walk, const struct line_loop *loop)
{
	const struct arch *arch = walk->body->target->arch;
	bool moves_vectors = false, stores_scalars = false;
	size_t branches = 0;

	vec_for_each(node, &loop->members) {
		const struct instruction *instruction = &walk->flow->code.items[*node];

		moves_vectors |= instruction->moves_vector;
		stores_scalars |= arch->effects && !instruction->moves_vector &&
				  stays_on_its_path(walk->body, instruction);
		branches += instruction->is_conditional;
	}
	return moves_vectors && (branches <= 2 || !walk->body->has_markers) &&
	       (!stores_scalars || has_twin(walk, loop));
}

static bool has_inner_loop(const struct line_walk *walk, const struct line_loop *loop)
{
	vec_for_each(edge, &walk->flow->back_edges) {
		if (edge->head != loop->head && flow_indexes__contain(&loop->members, edge->head))
			return true;
	}
	return false;
}

static bool may_be_unrolled(const struct line_walk *walk, const struct line_loop *loop)
{
	if (loop->has_call || has_inner_loop(walk, loop))
		return false;
	if (may_be_vectorized(walk, loop))
		return true;
	/* gcc marks the turns that it unrolls. */
	return !walk->body->has_markers && (has_twin(walk, loop) || repeats_itself(walk, loop));
}

static bool block_moves_vectors(const struct flow *flow, u32 node)
{
	for (u32 last = last_of_block(flow, node); node <= last; node++) {
		if (flow->code.items[node].moves_vector)
			return true;
	}
	return false;
}

bool line_walk__may_be_unrolled(const struct line_walk *walk)
{
	if (!walk->body->is_optimized)
		return false;
	vec_for_each(loop, &walk->loops) {
		if (may_be_unrolled(walk, loop))
			return true;
	}
	vec_for_each(occurrence, &walk->ours) {
		if (event_of(walk, occurrence)->is_next_turn &&
		    block_moves_vectors(walk->flow, occurrence->node))
			return true;
	}
	return false;
}

bool line_walk__may_be_replaced_loop(const struct line_walk *walk)
{
	for (u32 node = 0; !walk->body->has_markers && node < walk->flow->code.count; node++) {
		const struct instruction *call = &walk->flow->code.items[node];
		struct body_row *row =
			call->kind == INSTRUCTION_CALL ? own_row_at(walk, node) : NULL;
		const char *name =
			row && is_our_row(walk, row) ? callee_name(walk->body->target, call) : NULL;

		if (name &&
		    (streq(name, "memset") || streq(name, "memcpy") || streq(name, "memmove")))
			return true;
	}
	return false;
}
