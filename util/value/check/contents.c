// SPDX-License-Identifier: GPL-2.0
/* Spots that do not hold the variable yet, or no longer, or not all of it. */
#include <limits.h>

#include "util/code/exposure.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/value/check/claim.h"

/* How many joins a struct's register is followed back through. */
#define MAX_JOINS 64

static u64 end_of(const struct instruction *instruction)
{
	return site__address(instruction->site).value + instruction->length;
}

/* As "movslq %edi,%rdi" does. */
static bool extends_in_place(const struct effect *effect)
{
	return effect->copies[0].size && effect->copies[0].from == effect->copies[0].to;
}

static bool overwrites(const struct claim *claim, const struct instruction *instruction)
{
	struct effect effect = instruction__effect(instruction, claim->frame->arch);

	if (claim->spot.kind == SPOT_REGISTER && extends_in_place(&effect) &&
	    claim->piece->offset + claim->bits.size <= effect.copies[0].size * 8ULL)
		return false;
	return effect.changed & claim->spot.registers;
}

static bool modifies(const struct claim *claim, const struct instruction *instruction)
{
	return claim->spot.kind == SPOT_REGISTER && overwrites(claim, instruction) &&
	       instruction__effect(instruction, claim->frame->arch).needed & claim->spot.registers;
}

static bool computes(const struct arch *arch, const struct instruction *instruction,
		     struct spot spot)
{
	struct effect effect = instruction__effect(instruction, arch);

	return effect.changed & spot.registers && !effect.copies[0].size;
}

/* Whether what @instruction leaves in the claimed register goes to the slot @next at once. */
static bool is_stored_next(struct claim *claim, const struct instruction *instruction,
			   struct spot next)
{
	u32 node;

	return next.kind == SPOT_SLOT && claim__model(claim) &&
	       flow__find(&claim->routine->flow, end_of(instruction), &node) &&
	       spot__is_written(next, claim->routine, node) &&
	       claim->routine->steps[node].effect.needed & claim->spot.registers;
}

/*
 *	n = a + b;	its "add" is scheduled behind the first instruction of the next line
 *	use(n);		<- the probe: the debug info names a register that still holds a
 *
 * Without markers it also counts if the spot changes at such an instruction. If the location ends
 * there, that may be the variable's last use or an assignment that the debug info has lost.
 */
enum verdict is_set_in_time(struct claim *claim)
{
	struct frame *frame = claim->frame;
	const struct schedule *schedule = frame->schedule;
	struct spot now = {}, next;

	if (schedule->overdue.count)
		now = spot_in(*frame, claim->variable, claim->bits);
	for (size_t i = 0; now.kind && i < schedule->overdue.count; i++) {
		const struct instruction *instruction = &schedule->overdue.items[i];
		struct frame after = frame_before(frame, end_of(instruction));
		bool is_written = overwrites(claim, instruction), is_late;

		after.view = 0;
		next = spot_in(after, claim->variable, claim->bits);
		if (spot__equal(now, next)) {
			if (is_written)
				return VERDICT_REFUTED;
			continue;
		}
		if (i < schedule->before_call)
			is_late = frame->line || is_written;
		else
			is_late = frame->line && computes(frame->arch, instruction, next);
		if (frame->has_markers && frame->line && !next.kind && modifies(claim, instruction))
			return unless_assigned(claim, 0, frame->line - 1);
		if (frame->has_markers)
			is_late = is_written && is_stored_next(claim, instruction, next);
		return is_late ? VERDICT_REFUTED : VERDICT_HOLDS;
	}
	return VERDICT_HOLDS;
}

/*
 * clang may record an assignment long after its instruction, and name the old value until then. The
 * sign: the variable next moves to a register that has another value already, although its present
 * spot is not being overwritten.
 */
enum verdict is_noted_in_time(struct claim *claim)
{
	struct frame *frame = claim->frame;
	struct spot now, next = {};
	struct contents here;
	u32 node;

	if (!frame->schedule->run.count || !frame->line || !claim->piece->is_tracked ||
	    is_from_gcc(&frame->subprogram) || !claim__model(claim))
		return VERDICT_HOLDS;
	now = claim__spot_before(claim, claim->node);
	for (node = claim->node + 1; node < claim__end_of_run(claim); node++) {
		next = claim__spot_before(claim, node);
		if (!spot__equal(now, next))
			break;
	}
	if (!now.kind || next.kind != SPOT_REGISTER || now.registers & next.registers ||
	    spot__is_written(now, claim->routine, node - 1))
		return VERDICT_HOLDS;
	routine__contents(claim->routine, claim->node, &here);
	for (u32 between = claim->node; between < node; between++) {
		const struct effect *effect = &claim->routine->steps[between].effect;

		if (spot__is_written(next, claim->routine, between) && !extends_in_place(effect))
			return VERDICT_HOLDS;
	}
	return spot__value(now, claim->routine, &here) == spot__value(next, claim->routine, &here) ?
		       VERDICT_HOLDS :
		       VERDICT_REFUTED;
}

/* Goes back from *@node to the last instruction that writes the spot. False at a join instead. */
static bool find_last_write(const struct claim *claim, u32 *node)
{
	const struct flow *flow = &claim->routine->flow;

	for (size_t left = flow->node_count;
	     left && *node != flow->entry && flow->nodes[*node].predecessors.count == 1; left--) {
		if (flow->nodes[*node].predecessors.items[0] == flow->code.count)
			break;
		*node = flow->nodes[*node].predecessors.items[0];
		if (spot__is_written(claim->spot, claim->routine, *node) &&
		    !routine__is_call(claim->routine, *node))
			return true;
	}
	return false;
}

/* clang may name a parameter's register after the inlined code has put something else there. */
enum verdict is_kept_by_copy(struct claim *claim)
{
	const struct effect *effect;
	u32 node;

	if (!is_parameter_at_inlined_entry(claim) || claim->spot.kind != SPOT_REGISTER ||
	    is_from_gcc(&claim->frame->subprogram) || !claim__model(claim))
		return VERDICT_HOLDS;
	node = claim->node;
	if (!find_last_write(claim, &node))
		return VERDICT_HOLDS;
	effect = &claim->routine->steps[node].effect;
	return effect->changed != ALL_REGISTERS && !effect->copies[0].size &&
			       dwarf_haspc(&claim->frame->scope,
					   flow__address(&claim->routine->flow, node)) > 0 &&
			       !spot__equal(
				       claim->spot,
				       claim__spot_at(
					       claim,
					       end_of(&claim->routine->flow.code.items[node]))) ?
		       VERDICT_REFUTED :
		       VERDICT_HOLDS;
}

/* Whether a pointer may lead to what @node stores, and that could be all of it. */
static bool may_fill_pointee(struct claim *claim, u32 node)
{
	const struct routine_step *step = &claim->routine->steps[node];

	return step->is_in_frame && step->effect.access.is_store &&
	       step->effect.access.size <= type__size(&claim->type) &&
	       routine__addresses(claim->routine, step->offset, 1);
}

/* gcc may name a parameter's slot, or a pointer to it, before the copy's own code has filled it. */
enum verdict is_stored_before_copy(struct claim *claim)
{
	bool is_behind_pointer =
		claim->spot.kind == SPOT_COMPUTED && claim->piece->location.kind == LOCATION_MEMORY;
	bool has_called = false;

	if (!is_parameter_at_inlined_entry(claim) ||
	    (claim->spot.kind != SPOT_SLOT && !is_behind_pointer) ||
	    !is_from_gcc(&claim->frame->subprogram) || !claim__model(claim))
		return VERDICT_HOLDS;
	for (u32 node = claim->node; node < claim__end_of_run(claim); node++) {
		has_called |= routine__is_call(claim->routine, node);
		if (is_behind_pointer && !has_called && may_fill_pointee(claim, node))
			return VERDICT_UNCHECKED;
		if (is_behind_pointer || !spot__is_written(claim->spot, claim->routine, node))
			continue;
		if (!has_called)
			return VERDICT_REFUTED;
		if (!routine__uses_byte(claim->routine, claim->node, claim->spot.slot))
			return VERDICT_UNCHECKED;
	}
	return VERDICT_HOLDS;
}

/* Whether the instruction at @node, which writes the claimed register, puts the variable there. */
static bool brings_variable(const struct claim *claim, u32 node, bool is_suspect)
{
	const struct effect *effect = &claim->routine->steps[node].effect;
	struct spot before = claim__spot_before(claim, node);

	if (effect->changed == ALL_REGISTERS)
		return true;
	/* Code that works on one of several members takes the struct apart, as by a shift. */
	if (claim->bits.size != claim->piece->size && !effect->copies[0].size &&
	    (effect->shifted_out ||
	     (before.kind == SPOT_REGISTER && claim->spot.kind == SPOT_REGISTER)))
		return false;
	if (spot__equal(before, claim->spot))
		return claim->spot.kind == SPOT_REGISTER;
	if (!is_suspect)
		return true;
	return effect->copies[0].size &&
	       (effect->copies[0].from == IN_MEMORY ?
			before.kind == SPOT_SLOT :
			before.registers == register_bit(effect->copies[0].from));
}

/* A path @is_suspect if the claim first appears where another path joins it. */
static bool is_brought_to(const struct claim *claim, u32 node, bool is_suspect,
			  struct flow_indexes *joins, struct arena *arena)
{
	const struct flow *flow = &claim->routine->flow;

	if (find_last_write(claim, &node))
		return brings_variable(claim, node, is_suspect);
	vec_for_each(join, joins) {
		if (*join == node || joins->count == MAX_JOINS)
			return true;
	}
	vec__push(arena, joins, node);
	vec_for_each(before, &flow->nodes[node].predecessors) {
		bool is_new;

		if (*before == flow->code.count)
			continue;
		is_new = is_suspect ||
			 (spot__equal(claim__spot_before(claim, node), claim->spot) &&
			  !spot__equal(claim__spot_before(claim, *before), claim->spot));
		if (spot__is_written(claim->spot, claim->routine, *before) ?
			    !brings_variable(claim, *before, is_new) :
			    !is_brought_to(claim, *before, is_new, joins, arena))
			return false;
	}
	return true;
}

/*
 * Where paths join, gcc keeps a register that holds a struct on any one of them. It may also locate
 * a struct by the register that passes its address, and never take that back.
 *
 *	if (c) use(s);   loads s into %rdi
 *	next();          <- the probe: s is said to be in %rdi, also if c was false
 */
enum verdict is_there_on_all_paths(struct claim *claim)
{
	struct flow_indexes joins = {};
	ARENA(scratch);

	if (!claim->piece->is_tracked || claim->frame->at_entry || !claim->spot.registers ||
	    type__class(&claim->type) != TYPE_RECORD ||
	    (claim->piece->size != type__size(&claim->type) * 8 &&
	     claim->piece->location.kind != LOCATION_MEMORY) ||
	    !is_from_gcc(&claim->frame->subprogram))
		return VERDICT_HOLDS;
	if (!claim__model(claim))
		return VERDICT_UNCHECKED;
	return is_brought_to(claim, claim->node, false, &joins, &scratch) ? VERDICT_HOLDS :
									    VERDICT_REFUTED;
}

/* Unlike that of a local or of an inlined parameter, its first value is whole. */
static bool is_own_parameter(const struct claim *claim)
{
	return dwarf_tag(claim->variable) == DW_TAG_formal_parameter &&
	       die__equal(&claim->frame->scope, &claim->frame->subprogram);
}

/*
 * From release 15 on, gcc drops an extension or a mask whose upper bits no code reads, and goes on
 * naming the whole register:
 *
 *	long n = i + 1;   add $1,%ebx
 *	use(n);           movslq %ebx,%rdi   <- the probe: n is said to be %rbx
 */
enum verdict is_whole(struct claim *claim)
{
	unsigned int number = claim->spot.number, size = claim->bits.size / 8, width;
	struct register_reads reads;

	if (claim->spot.kind != SPOT_REGISTER || number >= FIRST_FLOAT_REGISTER ||
	    claim->frame->at_entry || type__class(&claim->type) != TYPE_INTEGER ||
	    gcc_release(&claim->frame->subprogram) < 15 || !claim__model(claim))
		return VERDICT_HOLDS;
	width = claim__content(claim).width;
	reads = claim__register_reads(claim);
	if (reads.widest >= size)
		return VERDICT_HOLDS;
	if (width >= size && reads.is_extended)
		return is_own_parameter(claim) ? unless_assigned(claim, 0, INT_MAX) :
						 VERDICT_UNCHECKED;
	/* A write of 4 bytes clears the rest. */
	return width < size && (width < 4 || reads.is_extended || type__is_signed(&claim->type)) ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}

/* clang loads only the bytes that a line needs from a variable's slot, and names that register. */
enum verdict is_loaded_whole(struct claim *claim)
{
	const struct routine_step *step;
	struct spot before;
	u32 node;

	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    claim__is_aggregate(claim) || is_from_gcc(&claim->frame->subprogram) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	node = claim->node;
	if (!find_last_write(claim, &node))
		return VERDICT_HOLDS;
	step = &claim->routine->steps[node];
	before = claim__spot_before(claim, node);
	return before.kind == SPOT_SLOT && step->is_in_frame && step->offset == before.slot &&
			       step->effect.copies[0].size &&
			       step->effect.copies[0].size * 8ULL < claim->bits.size ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}

/* Whether on some path to the probe, the last instruction that writes the spot @is_bad. */
static bool follows_write(const struct claim *claim,
			  bool (*is_bad)(const struct claim *claim, u32 node))
{
	const struct flow *flow = &claim->routine->flow;
	struct flow_indexes pending = {};
	ARENA(scratch);
	bool *is_seen = arena__alloc(&scratch, flow->node_count, sizeof(*is_seen));

	vec__push(&scratch, &pending, claim->node);
	while (pending.count) {
		const struct flow_node *node = &flow->nodes[pending.items[--pending.count]];

		vec_for_each(before, &node->predecessors) {
			if (is_seen[*before] || *before == flow->code.count)
				continue;
			is_seen[*before] = true;
			if (!spot__is_written(claim->spot, claim->routine, *before))
				vec__push(&scratch, &pending, *before);
			else if (is_bad(claim, *before))
				return true;
		}
	}
	return false;
}

/* gcc names a register across a call that is known to spare it. */
static bool is_spoiling_call(const struct claim *claim, u32 node)
{
	return routine__is_call(claim->routine, node) &&
	       node + 1 < claim->routine->flow.code.count &&
	       !spot__equal(claim->spot, claim__spot_before(claim, node)) &&
	       !spot__equal(claim->spot, claim__spot_before(claim, node + 1));
}

/* Where paths join, gcc may name a member's register although a call has had it on one of them. */
enum verdict is_spared_by_calls(struct claim *claim)
{
	const struct arch *arch = claim->frame->arch;

	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    !claim__is_aggregate(claim) || claim->spot.number >= FIRST_FLOAT_REGISTER ||
	    claim->spot.registers &
		    (arch->effects->kept_by_calls | register_bit(arch->result_register) |
		     register_bit(arch->high_result_register)) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	return follows_write(claim, is_spoiling_call) ? VERDICT_UNCHECKED : VERDICT_HOLDS;
}

static bool is_unnoticed_write(const struct claim *claim, u32 node)
{
	const struct effect *effect = &claim->routine->steps[node].effect;

	return !routine__is_call(claim->routine, node) && effect->changed != ALL_REGISTERS &&
	       !extends_in_place(effect) &&
	       spot__equal(claim->spot, claim__spot_before(claim, node));
}

/* Newer gcc may go on naming the register of one member while the code puts it to another use. */
enum verdict has_kept_its_register(struct claim *claim)
{
	if (claim->spot.kind != SPOT_REGISTER || !claim->piece->is_tracked ||
	    !claim__is_aggregate(claim) || gcc_release(&claim->frame->subprogram) <= 12 ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	return follows_write(claim, is_unnoticed_write) ? VERDICT_UNCHECKED : VERDICT_HOLDS;
}

static bool is_narrow_store(const struct claim *claim, u32 node)
{
	return claim->routine->steps[node].effect.access.size * 8ULL < claim->bits.size;
}

/* Whether the code that follows an inlined copy has begun, after its last call, with that slot. */
static bool follows_foreign_store(const struct claim *claim)
{
	const int *lines = claim__lines(claim);
	bool is_foreign = false;

	for (u32 node = claim->node; flow__step_back_in_block(&claim->routine->flow, &node);) {
		if (routine__is_call(claim->routine, node))
			return is_foreign && lines[node] != OUTSIDE_SCOPE;
		is_foreign |= lines[node] == OUTSIDE_SCOPE &&
			      spot__is_written(claim->spot, claim->routine, node);
	}
	return false;
}

/*
 * gcc may go on naming a slot after a narrower number, or the caller's next object, has been put
 * there. clang may name the slot of a narrower number that has yet to be extended.
 */
enum verdict is_slot_intact(struct claim *claim)
{
	if (claim->spot.kind == SPOT_SLOT &&
	    !die__equal(&claim->frame->scope, &claim->frame->subprogram) && claim__model(claim) &&
	    follows_foreign_store(claim))
		return VERDICT_UNCHECKED;
	if (claim->spot.kind != SPOT_SLOT || !claim->piece->is_tracked || claim->bits.size > 64 ||
	    claim->piece->size != claim->bits.size ||
	    (claim__is_aggregate(claim) && claim->piece->size == type__size(&claim->type) * 8) ||
	    !claim__model(claim))
		return VERDICT_HOLDS;
	return follows_write(claim, is_narrow_store) ? VERDICT_UNCHECKED : VERDICT_HOLDS;
}

/* clang 14 may omit the load from a spill slot, so that a number reads as the slot's address. */
enum verdict is_no_frame_address(struct claim *claim)
{
	const struct arch *arch = claim->frame->arch;

	return claim->piece->location.kind == LOCATION_VALUE &&
			       claim->spot.registers & register_bit(arch->stack_pointer) &&
			       !claim->spot.has_slot &&
			       claim->bits.size < arch->pointer_size * 8ULL ?
		       VERDICT_REFUTED :
		       VERDICT_HOLDS;
}

/* Newer clang names the slot of a parameter whose address is taken from the entry on. */
enum verdict is_stored_by_now(struct claim *claim)
{
	s64 slot = claim->spot.slot;

	if (claim->spot.kind != SPOT_SLOT || (slot >= 0 && slot < FROM_STACK_POINTER) ||
	    claim->frame->at_entry || !is_own_parameter(claim) || !claim__model(claim))
		return VERDICT_HOLDS;
	return routine__may_have_set(claim->routine, claim->node, slot) ? VERDICT_HOLDS :
									  VERDICT_REFUTED;
}
