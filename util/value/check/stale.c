// SPDX-License-Identifier: GPL-2.0
/* Spots of numbers and pointers that gcc has not kept in step with the source's statements. */
#include "util/dwarf/compiler.h"
#include "util/value/check/claim.h"

static bool is_scalar_of_gcc(struct claim *claim)
{
	enum type_class class = type__class(&claim->type);

	return is_on_line_of_c(claim) && class != TYPE_RECORD && class != TYPE_ARRAY &&
	       is_from_gcc(&claim->frame->subprogram);
}

static const int *lines_of(const struct claim *claim)
{
	return routine__lines(claim->routine, &claim->frame->scope);
}

/* On any line if @line is 0. */
static bool is_stored_to(const struct claim *claim, int line)
{
	const int *lines = lines_of(claim);

	for (u32 node = 0; node < claim->routine->flow.code.count; node++) {
		if ((!line || lines[node] == line) &&
		    routine_step__stores_to(&claim->routine->steps[node], claim->spot.slot))
			return true;
	}
	return false;
}

/*
 * A variable whose address is taken has one slot, and gcc drops the stores that nothing reads:
 *
 *	read_header(&at);
 *	while (more())
 *		use(bytes[at++]);   <- the probe: at is counted in a register
 */
enum verdict has_all_its_stores(struct claim *claim)
{
	struct usage usage = {};
	ARENA(scratch);

	if (claim->spot.kind != SPOT_SLOT || claim->piece->is_tracked || !is_scalar_of_gcc(claim) ||
	    !claim__model(claim) || routine__slot(claim->routine, claim->spot.slot) == NO_HOLDER ||
	    routine__uses_byte(claim->routine, claim->node, claim->spot.slot) ||
	    !is_stored_to(claim, 0))
		return VERDICT_HOLDS;
	if (!read_usage(&scratch, claim->frame, claim->variable, claim->bits, &usage))
		return VERDICT_UNCHECKED;
	vec_for_each(line, &usage.assignments) {
		if (!is_stored_to(claim, *line))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/* Whether the probe is in the loop that @edge closes, and the variable is declared before that. */
static bool is_outside_of_loop(const struct claim *claim, const struct back_edge *edge)
{
	const struct flow *flow = &claim->routine->flow;
	const int *lines = lines_of(claim);
	struct flow_indexes members = {};
	int declared = 0;
	ARENA(scratch);

	flow__loop(flow, edge, arena__alloc(&scratch, flow->node_count, sizeof(bool)), &members);
	dwarf_decl_line(claim->variable, &declared);
	vec_for_each(node, &members) {
		if (lines[*node] > 0 && lines[*node] <= declared)
			return false;
	}
	return flow_indexes__contain(&members, claim->node) && lines[edge->from] != OUTSIDE_SCOPE;
}

/*
 * If the code does without a variable of a loop, its first value may stay named:
 *
 *	for (i = 0; i < n; i++)
 *		*next++ = 0;	   <- the probe: i is said to be 0
 */
enum verdict is_not_first_of_loop(struct claim *claim)
{
	if (claim->spot.kind != SPOT_CONSTANT || dwarf_tag(claim->variable) != DW_TAG_variable ||
	    !is_scalar_of_gcc(claim) || !claim__model(claim))
		return VERDICT_HOLDS;
	vec_for_each(edge, &claim->routine->flow.back_edges) {
		if (edge->head < claim->routine->flow.code.count &&
		    spot__equal(claim->spot, claim__spot_before(claim, edge->head)) &&
		    is_outside_of_loop(claim, edge))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/*
 * Where gcc gives up tracking, it names one register for a whole function. That may have had other
 * uses by the probe, or still be the caller's.
 */
enum verdict has_register_to_itself(struct claim *claim)
{
	struct contents contents;
	struct content content;
	const int *lines;
	int writes = 0;

	if (claim->spot.kind != SPOT_REGISTER || claim->piece->is_tracked ||
	    !is_scalar_of_gcc(claim) || !claim__model(claim))
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &contents);
	content = contents.of[claim->spot.number];
	if (content.origin == ORIGIN_ENTRY)
		return content.holder == claim->spot.number &&
				       claim->frame->arch->effects->kept_by_calls &
					       claim->spot.registers ?
			       VERDICT_UNCHECKED :
			       VERDICT_HOLDS;
	lines = lines_of(claim);
	for (u32 node = 0; node < claim->node; node++)
		writes += lines[node] != OUTSIDE_SCOPE &&
			  instruction__falls_through(&claim->routine->flow.code.items[node]) &&
			  spot__is_written(claim->spot, claim->routine, node);
	return writes > 1 ? VERDICT_UNCHECKED : VERDICT_HOLDS;
}

/*
 * A line's marker may come behind its own assignment, or a later line's, within one block. That a
 * call could have written to a slot is no sign of that.
 */
enum verdict is_not_set_ahead(struct claim *claim)
{
	struct contents contents;
	struct content content;
	int holder;

	if ((claim->spot.kind != SPOT_REGISTER && claim->spot.kind != SPOT_SLOT) ||
	    !is_scalar_of_gcc(claim) || !has_statement_markers(claim->frame) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	holder = claim->spot.kind == SPOT_SLOT ? routine__slot(claim->routine, claim->spot.slot) :
						 (int)claim->spot.number;
	if (holder == NO_HOLDER)
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &contents);
	content = contents.of[holder];
	if (content.origin != ORIGIN_MADE || content.node >= claim->node ||
	    (content.holder >= REGISTER_COUNT && routine__is_call(claim->routine, content.node)) ||
	    lines_of(claim)[content.node] < claim->frame->line)
		return VERDICT_HOLDS;
	for (u32 node = content.node + 1; node <= claim->node; node++) {
		const struct flow *flow = &claim->routine->flow;

		if (flow->nodes[node].is_jumped_to || flow->code.items[node - 1].is_conditional)
			return VERDICT_HOLDS;
	}
	return VERDICT_UNCHECKED;
}
