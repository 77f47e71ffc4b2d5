// SPDX-License-Identifier: GPL-2.0
/* Where gcc splits a function, it may mark the part's first lines in the head too. */
#include "util/place/line/part-start.h"

#include "util/code/instruction.h"

#define MAX_RUN 128 /* bytes */

/* The first instruction from @start on that is at least of @kind. */
static bool find_first(struct target *target, struct site start, enum instruction_kind kind,
		       struct instruction *found)
{
	struct instructions code = {};
	ARENA(scratch);

	error__ignore(decode_instructions(&scratch, target, start, MAX_RUN, &code));
	vec_for_each(instruction, &code) {
		*found = *instruction;
		if (found->kind >= kind)
			return true;
	}
	return false;
}

static bool starts_part(const struct probe_place *place)
{
	struct instruction branch;

	return place->symbol && symbol_name__piece(place->symbol->name) == PIECE_PART &&
	       place->pc.value - site__address(place->symbol->site).value < MAX_RUN &&
	       (!find_first(place->target, place->symbol->site, INSTRUCTION_JUMP, &branch) ||
		site__compare(place->site, branch.site) <= 0);
}

static bool goes_on_to(const struct probe_place *place, const struct symbol *part)
{
	struct instruction branch;
	const struct symbol *callee;

	if (place->symbol == part ||
	    !find_first(place->target, place->site, INSTRUCTION_CALL, &branch) ||
	    branch.is_conditional)
		return false;
	callee = destination_symbol(place->target, &branch);
	return callee && site__equal(callee->site, part->site);
}

void drop_places_before_parts(struct probe_places *places)
{
	struct symbol_list parts = {};
	ARENA(scratch);

	vec_for_each(place, places) {
		if (starts_part(place))
			vec__push(&scratch, &parts, place->symbol);
	}
	vec_for_each(part, &parts) {
		size_t kept = 0;

		vec_for_each(place, places) {
			if (!goes_on_to(place, *part))
				places->items[kept++] = *place;
		}
		places->count = kept;
	}
}
