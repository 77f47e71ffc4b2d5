// SPDX-License-Identifier: GPL-2.0
#include "util/lower/call-entry.h"

#include "util/code/region.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/place/safety/harm.h"
#include "util/place/safety/kprobe-ban.h"

static bool find_start(const struct probe_place *place, struct site *start)
{
	struct debuginfo *debuginfo = place->target->debuginfo;
	struct image_addr entry;
	Dwarf_Die function;

	if (place->kind == PLACE_ENTRY) {
		*start = place->site;
		return true;
	}
	if (debuginfo && debuginfo__subprogram_at(debuginfo, place->pc, &function) &&
	    die__entry(&function, &entry))
		return layout__code_at(&place->target->layout, entry, start);
	if (place->symbol)
		*start = place->symbol->site;
	return place->symbol;
}

/* A loop that starts there would pass for a new call, with the arguments of its next turn. */
static bool jumps_to(const struct probe_place *entry, const struct symbol *symbol)
{
	struct instructions code = {};
	ARENA(scratch);

	if (!symbol || !entry->target->file ||
	    !may_jump_to(entry->target, symbol->site, symbol->size, entry->site))
		return false;
	if (error__ignore(decode_instructions(&scratch, entry->target, symbol->site, symbol->size,
					      &code)))
		return true;
	vec_for_each(instruction, &code) {
		if (instruction->kind == INSTRUCTION_JUMP && instruction->has_destination &&
		    instruction->destination.value == site__address(entry->site).value)
			return true;
	}
	return false;
}

static bool is_safe(struct probe_place *entry)
{
	struct context *context = entry->target->context;
	size_t notes = context->notes.count;
	struct obstacle harm = avoid_harm(entry, &(struct probe_point){});

	context__forget_notes(context, notes);
	return !harm.kind && (entry->target->kind == TARGET_PROGRAM || !ban_in_tables(entry).kind);
}

bool find_call_entry(const struct probe_place *place, struct probe_place *entry)
{
	struct site start;

	return find_start(place, &start) &&
	       !error__ignore(probe_place__at(place->target, start, entry)) &&
	       entry->kind == PLACE_ENTRY &&
	       (!entry->symbol || symbol_name__piece(entry->symbol->name) <= PIECE_PART) &&
	       is_safe(entry) && !jumps_to(entry, entry->symbol) &&
	       (place->symbol == entry->symbol || !jumps_to(entry, place->symbol));
}

const struct expr *entry_stack_pointer(const struct probe_place *place, struct expr_pool *pool)
{
	struct entry_stack stack = { pool->arch->stack_pointer };
	bool is_untouched = place->kind == PLACE_ENTRY && !place->overwritten;

	if (!is_untouched &&
	    !(place->target->file && find_entry_stack(place->target, place->site, &stack) &&
	      arch__register_name(pool->arch, stack.base)))
		return NULL;
	return expr__add(pool, expr__register(pool, stack.base), stack.offset);
}
