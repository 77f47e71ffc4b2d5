// SPDX-License-Identifier: GPL-2.0
/*
 * Compilers do not follow a variable into a copy of another width, or a member out of its struct:
 *
 *	movsbl %r14b,%ebp   n is in %r14
 *	mov    %rax,%r14    from here on it has no location
 *	mov    %ebp,%edi    <- the probe
 *
 * An assignment ends a location too, and then the copy has an earlier value. So the location must
 * end as its place is reused, or by gcc's views with no statement. And the code must still need the
 * copy, for no other variable.
 */
#include "util/value/recover/live-copy.h"

#include <sys/param.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/type.h"
#include "util/value/recover/holder.h"

#define MAX_SEARCHED 4096 /* instructions */

struct copy_search {
	struct frame *frame;
	Dwarf_Die *variable;
	struct bit_range bits;
	struct routine *routine;
	u32 probe;

	bool *is_passed;       /* between the last location and the probe */
	struct portion wanted; /* no bytes until a location is found */
};

/* What the debug info says that those bits are, if they are in a holder. */
static bool find_portion(struct routine *routine, struct frame *frame, u32 node,
			 const struct piece *piece, u64 size, struct portion *portion)
{
	struct spot spot = spot_of_piece(frame, piece);
	u64 skipped = spot.kind == SPOT_SLOT ? 0 : piece->offset + piece->shift;
	const struct expr *expr = piece->location.expr;
	int holder = spot__holder(spot, routine);
	struct contents contents;

	if (holder == NO_HOLDER || (piece->offset | piece->shift | size) % 8 ||
	    (piece->location.kind == LOCATION_VALUE && expr->kind != EXPR_REGISTER &&
	     (expr->kind != EXPR_BITS || expr->width < piece->offset + size ||
	      expr->operands[0]->kind != EXPR_REGISTER)))
		return false;
	routine__contents(routine, node, &contents);
	*portion = routine__portion(routine, contents.of[holder]);
	if (skipped + size > portion->count * 8ULL)
		return false;
	portion->first += skipped / 8;
	portion->count = size / 8;
	return true;
}

/* @node is the last on its path that has the variable, in @piece. */
static bool note_last_location(struct copy_search *search, u32 node, struct frame *there,
			       const struct piece *piece)
{
	struct routine *routine = search->routine;
	struct spot spot = spot_of_piece(there, piece);
	struct portion found;
	bool is_overwritten;

	if (!find_portion(routine, there, node, piece, search->bits.size, &found) ||
	    (search->wanted.count &&
	     (!content__equal(found.of, search->wanted.of) || found.first != search->wanted.first)))
		return false;
	search->wanted = found;
	is_overwritten = spot__is_written(spot, routine, node);
	/* Without views, an assignment shows only as an end that has no other cause. */
	if (!dwarf_hasattr(search->variable, DW_AT_GNU_locviews))
		return is_overwritten;
	/* gcc may name a slot up to the very store that fills it. */
	return !is_overwritten || spot.kind != SPOT_SLOT;
}

static bool is_lost(enum absence reason)
{
	return reason == ABSENT_NOT_HERE || reason == ABSENT_OPTIMIZED_OUT;
}

/* A location that is false, or that no check can confirm, is no place to start from. */
static enum absence locate_checked(const struct copy_search *search, struct frame *there, u32 node,
				   struct piece *piece)
{
	there->schedule = NULL;
	there->line = MAX(routine__lines(search->routine, &there->scope)[node], 1);
	/* What may have been named too early is due once an earlier line makes its call. */
	there->takes_unchecked = routine__is_call(search->routine, node) &&
				 there->line < search->frame->line &&
				 !is_from_gcc(&there->subprogram);
	return locate_piece(there, search->variable, search->bits, piece) ?:
		       search->frame->aids->check_piece(there, search->variable, search->bits,
							piece);
}

/* gcc's views tell that a location has outlived the instruction before @node. */
static bool is_ended_by_statement(const struct copy_search *search, u32 node)
{
	struct frame there =
		frame_before(search->frame, flow__address(&search->routine->flow, node));
	struct spot last = spot_in(there, search->variable, search->bits);

	there.view = 0;
	return !spot__equal(last, spot_in(there, search->variable, search->bits));
}

/* False unless all paths to the probe leave the variable with one value. */
static bool find_last_value(struct arena *arena, struct copy_search *search)
{
	const struct flow *flow = &search->routine->flow;
	struct flow_indexes pending = {};

	vec__push(arena, &pending, search->probe);
	for (size_t i = 0; i < pending.count; i++) {
		const struct flow_indexes *previous = &flow->nodes[pending.items[i]].predecessors;

		if (i == MAX_SEARCHED || pending.items[i] == flow->entry || !previous->count ||
		    is_ended_by_statement(search, pending.items[i]))
			return false;
		vec_for_each(node, previous) {
			struct frame there;
			struct piece piece;
			enum absence reason;

			if (search->is_passed[*node])
				continue;
			search->is_passed[*node] = true;
			there = frame_before(search->frame, flow__address(flow, *node));
			reason = locate_checked(search, &there, *node, &piece);
			if (is_lost(reason))
				vec__push(arena, &pending, *node);
			else if (reason || !note_last_location(search, *node, &there, &piece))
				return false;
		}
	}
	/* A loop may have made another value under the same name. */
	return search->wanted.count && (search->wanted.of.origin == ORIGIN_ENTRY ||
					!search->is_passed[search->wanted.of.node]);
}

/*
 * A struct that is taken apart may get its first location only behind the prologue. That counts if
 * the code has copied the member's own bytes of an argument there.
 */
static bool find_first_value(struct copy_search *search)
{
	const struct flow *flow = &search->routine->flow;
	struct type type;

	if (!type__of(search->variable, &type) || type__class(&type) != TYPE_RECORD)
		return false;
	for (u32 node = search->probe + 1;
	     node < flow->code.count && flow->code.items[node - 1].kind < INSTRUCTION_CALL;
	     node++) {
		struct frame there = frame_before(search->frame, flow__address(flow, node));
		struct piece piece;
		enum absence reason = locate_piece(&there, search->variable, search->bits, &piece);

		if (!is_lost(reason))
			return !reason &&
			       find_portion(search->routine, &there, node, &piece,
					    search->bits.size, &search->wanted) &&
			       search->wanted.of.origin == ORIGIN_ENTRY &&
			       argument_number(there.arch, search->wanted.of.holder) &&
			       spot__holder(spot_of_piece(&there, &piece), search->routine) !=
				       search->wanted.of.holder &&
			       search->wanted.first == search->bits.start / 8 % 8;
	}
	return false;
}

bool locate_copy(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		 struct piece *piece)
{
	struct copy_search search = { frame, variable, bits };
	struct contents here;
	ARENA(scratch);

	if (!piece->is_tracked || bits.size > 64 || !is_written_in_c_or_cxx(&frame->scope))
		return false;
	search.routine = frame__whole_routine(frame, &search.probe);
	if (!search.routine)
		return false;
	search.is_passed = arena__alloc(&scratch, search.routine->flow.node_count, sizeof(bool));
	if (!(frame->at_entry ? find_first_value(&search) : find_last_value(&scratch, &search)))
		return false;
	routine__contents(search.routine, search.probe, &here);
	if (is_anothers(frame, variable, search.routine, &here, search.wanted.of))
		return false;
	for (int holder = 0; holder < routine__holder_count(search.routine); holder++) {
		struct portion held = routine__portion(search.routine, here.of[holder]);
		unsigned int skipped = search.wanted.first - held.first;
		struct location location;

		if (!portion__covers(held, search.wanted) ||
		    !routine__reads(search.routine, search.probe, holder) ||
		    !locate_holder(frame, search.routine, holder, skipped + search.wanted.count,
				   &location))
			continue;
		*piece = (struct piece){ location, skipped * 8ULL, skipped * 8ULL + bits.size,
					 .is_tracked = true, .is_inferred = !frame->at_entry };
		return true;
	}
	return false;
}
