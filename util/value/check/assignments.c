// SPDX-License-Identifier: GPL-2.0
/*
 * Spots that hold the variable as it was before an assignment, or as it will be after one. The code
 * does not say which variable an instruction assigns to, and an assignment may have no instruction.
 * So these queries know the circumstances in which that happens, and there ask the source.
 */
#include <limits.h>
#include <sys/param.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/value/check/claim.h"
#include "util/value/recover/address-taken-slot.h"

#define MAX_LOOKBACK 256 /* instructions */

enum change {
	CHANGE_NONE,  /* the value stays or moves */
	CHANGE_MADE,  /* the instruction makes a new one */
	CHANGE_NOTED, /* the debug info switches to a value that was there already */
};

/* What happens to the variable, which is at @before and then at @after, when @node runs. */
static enum change change_by(const struct claim *claim, u32 node, struct spot before,
			     struct spot after)
{
	bool is_written = spot__is_written(after, claim->routine, node);
	struct contents contents;
	u64 value;

	if (!is_written && spot__equal(before, after))
		return CHANGE_NONE;
	routine__contents(claim->routine, node, &contents);
	value = spot__value(before, claim->routine, &contents);
	routine__run(claim->routine, node, &contents);
	if (before.kind && value == spot__value(after, claim->routine, &contents))
		return CHANGE_NONE;
	return is_written ? CHANGE_MADE : CHANGE_NOTED;
}

/* The line's code may have sunk below the calls of later lines. */
static bool is_earlier_call(const struct claim *claim, u32 node)
{
	return routine__is_call(claim->routine, node) &&
	       claim__lines(claim)[node] <= claim->frame->line;
}

/* Whether a loop starts at @at, and each turn leaves the variable's next value in that register. */
static bool is_carried_round(const struct claim *claim, u32 at, struct spot spot)
{
	const struct flow *flow = &claim->routine->flow;
	struct contents contents;

	vec_for_each(edge, &flow->back_edges) {
		if (edge->head != at || edge->from == flow->code.count ||
		    spot.kind != SPOT_REGISTER ||
		    !spot__equal(spot, claim__spot_before(claim, edge->from)))
			continue;
		routine__contents(claim->routine, at, &contents);
		return contents.of[spot.number].origin == ORIGIN_JOINED &&
		       contents.of[spot.number].node == at;
	}
	return false;
}

/* The last change before the probe, since an earlier call; and its @node. */
static enum change last_change(const struct claim *claim, u32 *node)
{
	const struct flow *flow = &claim->routine->flow;
	struct flow_indexes found = {};
	ARENA(scratch);

	vec__push(&scratch, &found, claim->node);
	for (size_t i = 0; i < MIN(found.count, MAX_LOOKBACK); i++) {
		u32 at = found.items[i];
		struct spot after = i ? claim__spot_before(claim, at) :
					spot_in(*claim->frame, claim->variable, claim->bits);

		if (!after.kind || is_carried_round(claim, at, after))
			continue;
		vec_for_each(previous, &flow->nodes[at].predecessors) {
			enum change change;

			if (*previous == flow->code.count)
				continue;
			*node = *previous;
			change = change_by(claim, *node, claim__spot_before(claim, *node), after);
			if (change)
				return change;
			if (!flow__is_back_edge(flow, *node, at) &&
			    !is_earlier_call(claim, *node) && !flow_indexes__contain(&found, *node))
				vec__push(&scratch, &found, *node);
		}
	}
	return CHANGE_NONE;
}

/* The step of a loop has an earlier line than the body, and comes after it. */
static bool ends_turn_next(const struct claim *claim, int line)
{
	const struct flow *flow = &claim->routine->flow;
	u32 last = claim->node + claim->frame->schedule->run.count - 1;

	vec_for_each(edge, &flow->back_edges) {
		if (edge->from == last && claim__lines(claim)[last] == line)
			return true;
	}
	return false;
}

/* So the source has to rule out the step of each loop around the probe too. */
static enum verdict unless_stepped(const struct claim *claim)
{
	ARENA(scratch);

	flow_for_each_loop(loop, &claim->routine->flow, &scratch) {
		int line = claim__lines(claim)[loop.edge->from];

		if (loop.has[claim->node] && line > 0 && unless_assigned(claim, line, line))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

static bool is_first_location(const struct claim *claim, u32 last)
{
	for (u32 node = 0; node <= last; node++) {
		if (claim__spot_before(claim, node).kind)
			return false;
	}
	return dwarf_tag(claim->variable) == DW_TAG_variable;
}

/* Whether the variable had its present value already at the call of an earlier line. */
static bool is_old_value(const struct claim *claim)
{
	struct routine *routine = claim->routine;
	bool is_same_slot = claim->spot.kind == SPOT_SLOT;
	struct contents contents;
	u64 value;

	routine__contents(routine, claim->node, &contents);
	value = spot__value(claim->spot, routine, &contents);
	for (u32 node = claim->node; node-- && claim->node - node < 4 * MAX_LOOKBACK;) {
		struct spot spot;

		is_same_slot &= !spot__is_written(claim->spot, routine, node);
		if (!is_earlier_call(claim, node))
			continue;
		spot = claim__spot_before(claim, node);
		routine__contents(routine, node, &contents);
		if ((is_same_slot && spot__equal(spot, claim->spot)) ||
		    (spot__is_holder(spot) && spot__value(spot, routine, &contents) == value))
			return true;
	}
	return false;
}

/*
 * Without markers, the debug info may name the result of an assignment before the first instruction
 * of its line:
 *
 *	n = m;	<- the probe, on a store: n is said to be in the register of m already
 */
enum verdict is_not_named_ahead(struct claim *claim)
{
	struct frame *frame = claim->frame;
	int line, declared = 0;
	enum change change;
	u32 node;

	if (!is_on_line_of_c(claim) || frame->has_markers ||
	    (!claim->piece->is_tracked && claim->spot.kind != SPOT_REGISTER))
		return VERDICT_HOLDS;
	if (!claim__model(claim))
		return unless_assigned(claim, frame->line, INT_MAX);
	change = last_change(claim, &node);
	if (!change)
		return VERDICT_HOLDS;
	line = claim__lines(claim)[node];
	dwarf_decl_line(claim->variable, &declared);
	if (change == CHANGE_MADE && line && line < frame->line)
		return node < claim->node && ends_turn_next(claim, line) ? VERDICT_UNCHECKED :
									   VERDICT_HOLDS;
	if (change == CHANGE_NOTED && !claim__spot_before(claim, node).kind && line &&
	    line <= declared)
		return VERDICT_HOLDS;
	/* An initializer that has sunk has no line. */
	if ((change == CHANGE_MADE && !line && is_first_location(claim, node)) ||
	    is_old_value(claim))
		return VERDICT_HOLDS;
	/* Neither a constant nor code without a line shows how far it has been hoisted. */
	if (claim->spot.kind == SPOT_CONSTANT || (change == CHANGE_MADE && !line))
		line = INT_MAX;
	return unless_assigned(claim, frame->line, MAX(line, frame->line)) ?: unless_stepped(claim);
}

/* Whether @late overwrites the variable's register, or its location changes or ends there. */
static bool is_changed_by(struct claim *claim, const struct instruction *late)
{
	struct spot after;
	u32 node;

	if (claim->spot.kind == SPOT_REGISTER &&
	    instruction__effect(late, claim->frame->arch).changed & claim->spot.registers)
		return true;
	if (!claim->piece->is_tracked || !claim__model(claim) ||
	    !flow__find(&claim->routine->flow, site__address(late->site).value, &node) ||
	    node + 1 == claim->routine->flow.code.count)
		return false;
	after = claim__spot_before(claim, node + 1);
	if (!after.kind)
		return claim->routine->steps[node].effect.needed & claim->spot.registers;
	return change_by(claim, node, claim__spot_before(claim, node), after);
}

/* An earlier line sets the variable only after the probed call, or that is its last use. */
enum verdict is_set_before_call(struct claim *claim)
{
	struct frame *frame = claim->frame;
	const struct schedule *schedule = frame->schedule;

	if (!is_on_line_of_c(claim) || frame->has_markers)
		return VERDICT_HOLDS;
	for (size_t i = schedule->before_call; i < schedule->overdue.count; i++) {
		const struct instruction *late = &schedule->overdue.items[i];
		struct source_line line = {};

		if (!is_changed_by(claim, late))
			continue;
		line_at(&frame->scope, site__address(late->site), &line);
		return unless_assigned(claim, line.number, frame->line - 1);
	}
	if (schedule->overdue_calls && is_changed_by(claim, schedule->run.items))
		return unless_assigned(claim, 0, frame->line - 1);
	return VERDICT_HOLDS;
}

static bool is_used(struct claim *claim)
{
	u64 first_byte = (claim->piece->shift + claim->piece->offset) / 8;

	/* The members of a struct that share a register may be read in part. */
	if (claim->spot.kind == SPOT_REGISTER && claim->spot.number < FIRST_FLOAT_REGISTER &&
	    first_byte && claim__register_reads(claim).widest <= first_byte)
		return routine__uses_copy(claim->routine, claim->node, claim->spot.number,
					  first_byte);
	/* What was once loaded from a member says nothing of it if a loop may have changed it. */
	if (claim->spot.has_slot &&
	    !routine__uses_byte(claim->routine, claim->node, claim->spot.slot) &&
	    !(claim__is_aggregate(claim) && !claim__follows_loop(claim) &&
	      routine__uses_traffic(claim->routine, claim->node, claim->spot.slot)))
		return false;
	for (u64 rest = claim->spot.registers; rest; rest &= rest - 1) {
		if (!routine__uses(claim->routine, claim->node, __builtin_ctzll(rest)))
			return false;
	}
	return claim->spot.has_slot || claim->spot.registers;
}

/*
 * A compiler that takes a struct apart may go on naming a member's old place, from which the code
 * then has no reason to read:
 *
 *	s.n += 4;   the sum stays in a register
 *	use(s.n);   <- the probe: s is said to be where it was passed
 *
 * Without markers that also happens to a number, if the code of its assignment has moved away.
 */
enum verdict is_up_to_date(struct claim *claim)
{
	bool is_at_risk = claim->piece->is_tracked;

	if (claim__is_aggregate(claim))
		is_at_risk |= dwarf_tag(claim->variable) == DW_TAG_formal_parameter;
	else
		is_at_risk &= spot__is_holder(claim->spot) && !claim->frame->has_markers;
	if (!is_at_risk || !is_on_line_of_c(claim))
		return VERDICT_HOLDS;
	if (claim__model(claim) && (claim__handout(claim) == HANDOUT_SURE || is_used(claim)))
		return VERDICT_HOLDS;
	return unless_assigned(claim, 0, INT_MAX);
}

/*
 * Without markers, a value may be named as soon as it exists, long before it is assigned. The code
 * then still reads the old one:
 *
 *	use(n);	    <- the probe: n is said to be in the register of the result
 *	n &= 0xff;
 */
enum verdict is_not_hoisted(struct claim *claim)
{
	struct spot before = claim->spot;
	struct routine *routine;
	struct contents there;
	struct content old;
	int holder, line;
	u32 node;

	if (!is_on_line_of_c(claim) || claim->spot.kind != SPOT_REGISTER ||
	    !claim->piece->is_tracked || claim->frame->has_markers || !claim__model(claim))
		return VERDICT_HOLDS;
	routine = claim->routine;
	for (node = claim->node; spot__equal(before, claim->spot);
	     before = claim__spot_before(claim, node)) {
		if (!node || claim->node - node == MAX_LOOKBACK ||
		    !instruction__falls_through(&routine->flow.code.items[--node]))
			return VERDICT_HOLDS;
	}
	holder = spot__holder(before, routine);
	if (holder == NO_HOLDER)
		return VERDICT_HOLDS;
	routine__contents(routine, node, &there);
	old = there.of[holder];
	routine__run(routine, node, &there);
	if (content__equal(there.of[claim->spot.number], old) &&
	    there.of[claim->spot.number].bytes >= MIN(old.bytes, claim->bits.size / 8))
		return VERDICT_HOLDS;
	/* If an earlier line has made it, only a read behind the probe is a sign. */
	line = claim__lines(claim)[node];
	node = line && line <= claim->frame->line ? claim->node : node + 1;
	return routine__uses_value(routine, node, old) ?
		       unless_assigned(claim, claim->frame->line, INT_MAX) :
		       VERDICT_HOLDS;
}

static bool takes_as_argument(struct routine *routine, u32 call, struct portion wanted)
{
	const struct arch *arch = routine->target->arch;
	struct contents contents;

	routine__contents(routine, call, &contents);
	for (size_t i = 0; i < arch->argument_register_count; i++) {
		int holder = (int)arch->argument_registers[i];

		if (portion__covers(routine__portion(routine, contents.of[holder]), wanted) &&
		    routine__reads(routine, call, holder))
			return true;
	}
	return false;
}

/* Whether a later line passes the spot's value to a call, before a loop makes it anew. */
static bool is_passed_later(const struct claim *claim)
{
	struct routine *routine = claim->routine;
	const struct flow *flow = &routine->flow;
	const int *lines = claim__lines(claim);
	struct portion value = routine__portion(routine, claim__content(claim));
	ARENA(scratch);
	bool *is_remade = arena__alloc(&scratch, flow->node_count, sizeof(*is_remade));
	const bool *is_reached;

	value.first += claim->spot.kind == SPOT_REGISTER ? claim->piece->offset / 8 : 0;
	value.count = claim->bits.size / 8;
	is_remade[value.of.node] = value.of.origin != ORIGIN_ENTRY && value.of.node != claim->node;
	is_reached = flow__reach_avoiding(flow, &scratch, claim->node, is_remade);
	for (u32 node = 0; node < flow->code.count; node++) {
		if (is_reached[node] && routine__is_call(routine, node) &&
		    lines[node] >= claim->frame->line && takes_as_argument(routine, node, value))
			return true;
	}
	return false;
}

/*
 * While a variable has no location, an assignment to it may leave no trace:
 *
 *	while (more())
 *		n--;	    <- the probe: the code keeps the first n, and subtracts behind the loop
 *
 * But an old value that no variable has is only computed with, and not passed on as it is.
 */
enum verdict is_copy_current(struct claim *claim)
{
	if (!claim->piece->is_inferred || claim__is_const(claim))
		return VERDICT_HOLDS;
	if (!claim->frame->at_entry && claim__model(claim) &&
	    spot__holder(claim->spot, claim->routine) != NO_HOLDER && is_passed_later(claim))
		return VERDICT_HOLDS;
	return unless_assigned(claim, 0, INT_MAX);
}

/* Whether the frame's scope hands out the address of a slot of that size which no variable has. */
static bool addresses_nameless_slot(struct claim *claim)
{
	const struct routine *routine = claim->routine;
	struct stack_homes homes = {};
	bool has_homes = false;
	ARENA(scratch);

	for (u32 node = 0; node < routine->flow.code.count; node++) {
		const struct routine_step *step = &routine->steps[node];
		u64 pc = flow__address(&routine->flow, node);

		if (!step->is_in_frame || !step->effect.access.is_store ||
		    step->effect.access.size > type__size(&claim->type) ||
		    dwarf_haspc(&claim->frame->scope, pc) <= 0 ||
		    !routine__addresses(routine, step->offset, 1))
			continue;
		if (!has_homes) {
			find_stack_homes(&scratch, claim->frame, &homes);
			find_parameter_homes(&scratch, claim->frame, claim->variable, &homes);
		}
		has_homes = true;
		if (!stack_homes__cover(&homes, pc, step->offset))
			return true;
	}
	return false;
}

/* gcc copies an inlined parameter whose address is taken to a slot, and describes the original. */
enum verdict has_no_second_home(struct claim *claim)
{
	struct frame *frame = claim->frame;

	if (!is_on_line_of_c(claim) || dwarf_tag(claim->variable) != DW_TAG_formal_parameter ||
	    die__equal(&frame->scope, &frame->subprogram) || !is_from_gcc(&frame->subprogram) ||
	    (!claim->piece->is_tracked && claim->spot.kind == SPOT_SLOT))
		return VERDICT_HOLDS;
	if (claim__model(claim) && !addresses_nameless_slot(claim))
		return VERDICT_HOLDS;
	return unless_address_taken(claim);
}
