// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a variable in its stack slot, its "home", after the debug info has lost it:
 *
 *	fill(&n);   n is in its slot from here on
 *	use(n);     <- the probe: the debug info has no location for n
 *
 * gcc ends a parameter's location at such a call, and clang ends any variable's at its next use.
 * The slot of a spill or of a copy must not be mistaken for the home, so the code has to take its
 * address, and it must be no other variable's.
 *
 * The home also overrules a place that is not to be trusted: gcc may say that such a parameter
 * keeps the value that it was called with, and clang may name the register of another number.
 */
#include "util/value/recover/address-taken-slot.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/value/routine/spot.h"

struct home {
	struct frame *frame;
	struct routine *routine;
	const struct flow *flow;
	Dwarf_Die *variable;
	bool is_passed;	 /* a parameter, by gcc */
	u32 first, last; /* the nodes among which such a parameter is stored */
	u64 size;
	s64 offset; /* from the CFA */
};

static bool slot_during_call(const struct home *home, u32 node, s64 *slot)
{
	struct frame there = frame_before(home->frame, flow__address(home->flow, node));
	struct piece piece;

	return routine__is_call(home->routine, node) &&
	       !locate_piece(&there, home->variable, (struct bit_range){ 0, home->size * 8 },
			     &piece) &&
	       piece__frame_offset(&piece, &there, slot);
}

/* Whether the debug info has the variable in a register with that @value, among those nodes. */
static bool was_passed_as(const struct home *home, u64 value)
{
	for (u32 node = home->first; node <= home->last; node++) {
		struct frame there = frame_before(home->frame, flow__address(home->flow, node));
		struct spot named =
			spot_in(there, home->variable, (struct bit_range){ 0, home->size * 8 });
		struct contents contents;

		if (named.kind != SPOT_REGISTER && named.kind != SPOT_ENTRY)
			continue;
		routine__contents(home->routine, node, &contents);
		if (spot__value(named, home->routine, &contents) == value)
			return true;
	}
	return false;
}

static bool is_inlined(const struct frame *frame)
{
	return !die__equal(&frame->scope, &frame->subprogram);
}

/*
 * In a real function that is the line of the entry, which in a kernel includes the call of ftrace.
 * In a copy it is the code between the calls around its entry.
 */
static bool find_opening(struct home *home)
{
	const int *lines = routine__lines(home->routine, &home->frame->scope);
	const struct flow *flow = home->flow;
	struct image_addr entry;
	u32 node;

	if (!die__entry(&home->frame->scope, &entry) || !flow__find(flow, entry.value, &node))
		return false;
	home->first = home->last = node;
	if (!is_inlined(home->frame)) {
		for (node = home->first = flow->entry; node < flow->code.count; node++)
			home->last = lines[node] == lines[flow->entry] ? node : home->last;
		return true;
	}
	while (flow__step_back_in_block(flow, &node) && !routine__is_call(home->routine, node))
		home->first = node;
	while (flow->code.items[home->last].kind < INSTRUCTION_CALL &&
	       home->last + 1 < flow->code.count)
		home->last++;
	return true;
}

/* A copy that is inlined into this one, or around it, may have a parameter with the same value. */
static bool is_handed_out_by_own_code(const struct home *home, s64 slot)
{
	const struct arch *arch = home->frame->arch;

	for (u32 node = 0; node < home->flow->code.count; node++) {
		struct image_addr pc = { flow__address(home->flow, node) };
		struct contents contents;
		struct dies scopes = {};
		bool is_own = true;
		ARENA(scratch);

		if (!routine__is_call(home->routine, node) ||
		    dwarf_haspc(&home->frame->scope, pc.value) <= 0)
			continue;
		scopes_at(&scratch, &home->frame->scope, pc, &scopes);
		for (size_t i = 1; i < scopes.count; i++)
			is_own &= !die__is_function(&scopes.items[i]);
		routine__contents(home->routine, node, &contents);
		for (size_t i = 0; is_own && i < arch->argument_register_count; i++) {
			const struct routine_step *step = routine__address_taker(
				home->routine, contents.of[arch->argument_registers[i]]);

			if (step && step->offset == slot)
				return true;
		}
	}
	return false;
}

/*
 * In an inlined copy, and on ppc64le, gcc may never name a parameter's slot. But it is filled
 * first.
 */
static bool slot_of_first_store(const struct home *home, u32 node, s64 *slot)
{
	const struct routine_step *step = &home->routine->steps[node];
	const int *lines = routine__lines(home->routine, &home->frame->scope);
	struct effect effect = step->effect;
	struct spot stored = { SPOT_REGISTER, effect.copies[0].from };
	struct contents contents;

	if (!home->is_passed || node < home->first || node > home->last ||
	    !routine_step__stores_to(step, step->offset) || effect.access.size != home->size ||
	    effect.copies[0].size != home->size || stored.number >= REGISTER_COUNT ||
	    (!is_inlined(home->frame) && lines[node] != lines[home->first]))
		return false;
	routine__contents(home->routine, node, &contents);
	*slot = step->offset;
	return routine__addresses(home->routine, *slot, home->size) &&
	       was_passed_as(home, spot__value(stored, home->routine, &contents)) &&
	       (!is_inlined(home->frame) || is_handed_out_by_own_code(home, *slot));
}

static bool may_be_home(const struct home *home, u32 node, s64 slot)
{
	struct stack_homes others = {};
	ARENA(scratch);

	if (!routine__addresses(home->routine, slot, home->size))
		return false;
	find_stack_homes(&scratch, home->frame, &others);
	return !stack_homes__cover(&others, flow__address(home->flow, node), slot);
}

/* Marks the nodes after which the variable is in its slot. False unless it has exactly one. */
static bool find_slot(struct home *home, bool *is_witness)
{
	bool is_found = false;

	for (u32 node = 0; node < home->flow->code.count; node++) {
		s64 slot;

		if (!slot_during_call(home, node, &slot) && !slot_of_first_store(home, node, &slot))
			continue;
		if (is_found ? slot != home->offset : !may_be_home(home, node, slot))
			return false;
		home->offset = slot;
		is_found = is_witness[node] = true;
	}
	return is_found;
}

/* The code that follows an inlined copy may begin early, and reuse the slot. */
static bool loses_slot(const struct home *home, u32 node)
{
	const struct routine_step *step = &home->routine->steps[node];

	if (routine_step__stores_to(step, home->offset))
		return routine__lines(home->routine, &home->frame->scope)[node] == OUTSIDE_SCOPE;
	return home->offset >= FROM_STACK_POINTER &&
	       step->effect.changed & register_bit(home->frame->arch->stack_pointer);
}

/*
 * Whether every path to @probe passes a node that @is_settled. It searches backwards, and also from
 * the indirect jumps, which may lead anywhere.
 */
static bool always_passes(struct arena *arena, const struct home *home, u32 probe, bool *is_settled)
{
	const struct flow *flow = home->flow;
	struct flow_indexes pending = {};
	u32 indirect = flow->code.count;

	vec__push(arena, &pending, probe);
	if (flow->nodes[indirect].predecessors.count)
		vec__push(arena, &pending, indirect);
	while (pending.count) {
		u32 node = pending.items[--pending.count];

		if (node == flow->entry || !flow->nodes[node].predecessors.count)
			return false;
		vec_for_each(before, &flow->nodes[node].predecessors) {
			if (is_settled[*before])
				continue;
			if (loses_slot(home, *before))
				return false;
			vec__push(arena, &pending, *before);
			is_settled[*before] = true;
		}
	}
	return true;
}

/* clang may name the register that the line is about to assign to the variable. */
static bool is_assigned_from(const struct home *home, u32 node, const struct expr *named)
{
	const struct routine_step *step = &home->routine->steps[node];

	return step->is_in_frame && step->offset == home->offset && step->effect.copies[0].size &&
	       named->kind == EXPR_REGISTER &&
	       step->effect.copies[0].from ==
		       register_from_dwarf(home->frame->arch, named->number) &&
	       routine__lines(home->routine, &home->frame->scope)[node] >= home->frame->line;
}

/* The compiler may put off or drop a store to the home, but not beyond a call. */
static bool is_current(const struct home *home, u32 node, const struct expr *named)
{
	for (;
	     node < home->flow->code.count && home->flow->code.items[node].kind < INSTRUCTION_CALL;
	     node++) {
		const struct routine_step *step = &home->routine->steps[node];

		if (step->effect.access.is_store &&
		    (!step->is_in_frame || (u64)step->offset - home->offset < home->size))
			return is_assigned_from(home, node, named);
	}
	return routine__is_call(home->routine, node);
}

static bool open_home(struct home *home, struct routine *routine)
{
	struct type type;

	if (!routine || routine->lowest_exposed == INT64_MAX || !type__of(home->variable, &type))
		return false;
	home->routine = routine;
	home->flow = &routine->flow;
	home->size = type__size(&type);
	home->is_passed = dwarf_tag(home->variable) == DW_TAG_formal_parameter &&
			  is_from_gcc(&home->frame->subprogram) && find_opening(home);
	return true;
}

struct home_search {
	struct arena *arena;
	struct routine *routine;
	Dwarf_Die *scope, *ignored;
	struct stack_homes *homes;
};

static void add_homes_in(const struct home_search *search, struct frame frame, Dwarf_Die *parent,
			 int depth)
{
	if (die__is_function(parent))
		frame.scope = *parent;
	die_for_each_child(child, parent) {
		struct home home = { &frame, .variable = &child };

		if (depth < MAX_DIE_DEPTH && die__has_code(&child))
			add_homes_in(search, frame, &child, depth + 1);
		if (dwarf_tag(&child) != DW_TAG_formal_parameter ||
		    die__equal(&child, search->ignored) || !open_home(&home, search->routine) ||
		    !home.is_passed)
			continue;
		for (u32 node = home.first; node <= home.last; node++) {
			if (slot_of_first_store(&home, node, &home.offset))
				vec__push(search->arena, search->homes,
					  (struct stack_home){ child, *search->scope, home.offset,
							       home.size });
		}
	}
}

void find_parameter_homes(struct arena *arena, struct frame *frame, Dwarf_Die *ignored,
			  struct stack_homes *homes)
{
	struct home_search search = { arena, routine__get(frame->target, &frame->subprogram),
				      &frame->scope, ignored, homes };

	if (search.routine)
		add_homes_in(&search, *frame, &frame->scope, 0);
}

/* Whether @piece, if there is one, may have missed what was done to the variable in its home. */
static bool may_be_outdated(struct frame *frame, Dwarf_Die *variable, const struct piece *piece)
{
	const struct expr *named = piece->location.expr;

	return !named || named->kind == EXPR_ENTRY ||
	       (is_inlined(frame) && dwarf_tag(variable) == DW_TAG_formal_parameter &&
		is_from_gcc(&frame->subprogram));
}

bool locate_at_home(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		    struct piece *piece)
{
	struct home home = { frame, .variable = variable };
	bool is_lost = may_be_outdated(frame, variable, piece);
	bool *is_witness;
	ARENA(scratch);
	u32 probe;

	if (!frame->line || (!is_lost && (frame->has_markers || !piece->is_tracked)) ||
	    !is_written_in_c_or_cxx(&frame->scope) ||
	    !open_home(&home, frame__routine(frame, &probe)))
		return false;
	is_witness = arena__alloc(&scratch, home.flow->node_count, sizeof(bool));
	if (!find_slot(&home, is_witness) || !always_passes(&scratch, &home, probe, is_witness) ||
	    (!is_lost && !is_current(&home, probe, piece->location.expr)))
		return false;
	*piece = (struct piece){ { LOCATION_MEMORY,
				   expr__address(frame->pool, EXPR_CFA, home.offset) },
				 bits.start,
				 home.size * 8 };
	if (home.offset >= FROM_STACK_POINTER)
		piece->location.expr = expr__add(
			frame->pool, expr__register(frame->pool, frame->arch->stack_pointer),
			home.offset - FROM_STACK_POINTER);
	return true;
}
