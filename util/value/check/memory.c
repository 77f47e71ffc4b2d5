// SPDX-License-Identifier: GPL-2.0
/*
 * No debug info says when a store has happened. Memory is in step with the source at a call, since
 * the callee may look. Between calls a compiler moves stores, merges them, and drops one that
 * another overwrites:
 *
 *	p->count = 0;	 dropped
 *	n = a + b;	 <- the probe: p->count has its old value
 *	p->count = n;
 */
#include "util/value/check/memory.h"

#include <sys/param.h>

#include "util/code/exposure.h"
#include "util/code/leaf.h"
#include "util/dwarf/compiler.h"
#include "util/value/check/lost-store.h"
#include "util/value/check/pending-instructions.h"
#include "util/value/routine/spot.h"

/* A frame that is realigned has two bases, at a distance that is not known. */
static bool may_set_by_other_base(const struct arch *arch, const struct memory_access *store,
				  struct expr_chain chain)
{
	return arch->call_pushes && store->base == arch->stack_pointer && chain.offset < 0 &&
	       register_of_chain(arch, chain) == arch->frame_pointer;
}

/* Where a global is reached through a register, any store off the stack may be it. */
static bool may_set_global(const struct arch *arch, const struct memory_access *store,
			   struct expr_chain chain)
{
	return !arch->names_globals && expr_chain__is_static(chain) &&
	       store->base != arch->stack_pointer;
}

/* Refutes the first load of a chain by the instructions of earlier lines that are overdue. */
static enum absence doubt_overdue(struct frame *frame, struct expr_chain chain, u64 size)
{
	const struct schedule *schedule = frame->schedule;
	const struct arch *arch = frame->arch;

	/* One call after all of the line's code may be that of which it is an argument. */
	if (schedule->overdue_calls + schedule->outlasts_call > 1)
		return ABSENT_AHEAD_OF_CALLS;
	for (size_t i = 0; i < schedule->before_call; i++) {
		struct effect effect = instruction__effect(&schedule->overdue.items[i], arch);

		if (effect__stores_plainly(&effect) &&
		    (access__overlaps(&effect.access, arch, chain, size) ||
		     may_set_by_other_base(arch, &effect.access, chain) ||
		     may_set_global(arch, &effect.access, chain)))
			return ABSENT_SET_LATER;
	}
	return PRESENT;
}

static bool has_store(const struct watch *watch, const struct stretch *stretch, unsigned int turns)
{
	vec_for_each(node, &stretch->nodes) {
		if (watch__is_stored_by(watch, *node) && watch__turn(watch, *node) & turns)
			return true;
	}
	return false;
}

/* What is overwritten or freed before any code reads it need not be stored. */
static bool goes_unread(const struct watch *watch)
{
	ARENA(scratch);
	struct stretch unread = watch__stretch(watch, &scratch, STRETCH_UNREAD);

	vec_for_each(node, &unread.nodes) {
		if (watch__is_stored_by(watch, *node) || watch__may_be_freed_by(watch, *node))
			return true;
	}
	return false;
}

/* A line may begin behind its own call, or a later line's. A loop's step rightly does. */
static bool follows_later_call(const struct watch *watch)
{
	const int *lines = routine__lines(watch->routine, &watch->frame->scope);
	bool may_be_step = lines[watch->last] == watch->frame->line &&
			   !routine__is_call(watch->routine, watch->last);
	struct leaf leaf;

	for (u32 node = watch->first; node < watch->probe; node++) {
		if (routine__is_call(watch->routine, node) &&
		    (!may_be_step || lines[node] == watch->frame->line) &&
		    watch__turn(watch, node) == TURN_AFTER &&
		    (!read_leaf(watch->frame->target, &watch->routine->flow.code.items[node],
				&leaf) ||
		     leaf.may_store))
			return true;
	}
	return false;
}

/* One store may do for several members, of which only one gives it its line. */
static bool follows_merged_store(const struct watch *watch, const struct stretch *behind)
{
	for (u32 node = watch->first; node < watch->probe; node++) {
		if (behind->has[node] &&
		    watch->routine->steps[node].effect.access.size > watch->size &&
		    watch__is_stored_by(watch, node))
			return true;
	}
	return false;
}

static bool is_in_step(const struct watch *watch)
{
	ARENA(scratch);
	struct stretch behind = watch__stretch(watch, &scratch, STRETCH_BEHIND);
	struct stretch ahead = watch__stretch(watch, &scratch, STRETCH_AHEAD);

	if (follows_later_call(watch) || has_store(watch, &behind, ~TURN_BEFORE) ||
	    has_store(watch, &ahead, TURN_BEFORE | TURN_UNKNOWN))
		return false;
	if (follows_merged_store(watch, &behind) && !has_later_stores(watch, &behind))
		return false;
	return !goes_unread(watch) || !may_follow_assignment(watch, &behind) ||
	       has_earlier_stores(watch, &behind);
}

/* The debug info says from when to when a spill slot has its variable. */
static bool is_spill(const struct watch *watch)
{
	return (u64)watch->address.offset - watch->frame->spill.offset < watch->frame->spill.size;
}

static bool has_had_store(const struct watch *watch)
{
	for (u32 node = 0; node < watch->probe; node++) {
		if (routine_step__stores_to(&watch->routine->steps[node], watch->address.offset))
			return true;
	}
	return false;
}

/*
 * The first store to a slot may sink, or be dropped since a callee overwrites it:
 *
 *	int n = 0;
 *	count(&n);   <- the probe
 */
static bool is_unset(const struct watch *watch)
{
	s64 offset = watch->address.offset;

	return watch->address.kind == ADDRESS_FRAME && watch->frame->line && !is_spill(watch) &&
	       (offset < 0 || offset >= FROM_STACK_POINTER) &&
	       !routine__may_have_set(watch->routine, watch->probe, offset);
}

/* One that is in another image goes by its offset alone, which no other address is near. */
static void aim_at_global(struct watch *watch, struct expr_chain chain)
{
	bool is_bound = !bind_variable(watch->frame->target, &chain, &watch->binding);

	watch->address = (struct address){ ADDRESS_IMAGE, chain.offset };
	if (is_bound && !watch->binding.is_slot)
		watch->address.offset = (s64)watch->binding.address;
	/* A name that a program has no slot for is another file's thread-local, such as errno. */
	if (!is_bound && chain.kind == EXPR_SYMBOL && watch->frame->target->kind == TARGET_PROGRAM)
		watch->address.kind = ADDRESS_UNKNOWN;
}

/* Aims at what @load reads. False if that needs no watching. */
static bool aim(struct watch *watch, const struct expr *load)
{
	struct piece memory = { { LOCATION_MEMORY, load->operands[0] } };
	struct piece pointer = { { LOCATION_VALUE, load->operands[0] } };
	struct address *address = &watch->address;
	const struct expr *base;
	int holder;

	watch->size = load->number;
	watch->displacement = expr__take_addend(&pointer.location.expr);
	base = pointer.location.expr;
	*address = (struct address){ ADDRESS_FRAME };
	watch->binding = (struct binding){};
	watch->is_of_thread = base->kind == EXPR_THREAD_LOCAL;
	watch->is_private = watch->has_other_pointer = false;
	if (piece__frame_offset(&memory, watch->frame, &address->offset)) {
		watch->is_private = !has_had_store(watch);
		return !is_spill(watch) &&
		       routine__exposes(watch->routine, address->offset, watch->size);
	}
	holder = spot__holder(spot_of_piece(watch->frame, &pointer), watch->routine);
	if (holder != NO_HOLDER)
		*address =
			routine__address(watch->routine, watch->probe, holder, watch->displacement);
	else if (base->kind == EXPR_IMAGE || base->kind == EXPR_SYMBOL)
		aim_at_global(watch, expr__chain(load->operands[0]));
	else
		*address = (struct address){ ADDRESS_UNKNOWN, watch->displacement };
	watch->has_other_pointer = holder == NO_HOLDER ?
					   address->kind == ADDRESS_UNKNOWN :
					   !routine__uses(watch->routine, watch->probe, holder);
	return true;
}

enum absence doubt_memory(struct frame *frame, const struct expr *expr, u64 size)
{
	struct expr_chain chain = expr__chain(expr);
	struct watch watch = { frame };
	enum absence reason;

	if (!chain.loads || !frame->schedule || !frame->schedule->run.count)
		return PRESENT;
	reason = doubt_overdue(frame, chain, chain.loads > 1 ? frame->arch->pointer_size : size);
	/* Go keeps its stores in order. */
	if (reason || !frame->arch->effects || unit_compiler(&frame->subprogram) == COMPILER_GO)
		return reason;
	watch.routine = frame__routine(frame, &watch.probe);
	if (!watch.routine)
		return frame__take_unchecked(frame);
	watch.first = watch.probe;
	while (flow__step_back_in_block(&watch.routine->flow, &watch.first))
		continue;
	watch.last =
		MIN(watch.probe + frame->schedule->run.count, watch.routine->flow.code.count) - 1;
	for (; expr__chain(expr).loads; expr = expr__last_load(expr)->operands[0]) {
		if ((aim(&watch, expr__last_load(expr)) && !is_in_step(&watch)) || is_unset(&watch))
			return frame__take_unchecked(frame);
	}
	return PRESENT;
}
