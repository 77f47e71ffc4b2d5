// SPDX-License-Identifier: GPL-2.0
#include "util/code/function-flow.h"

#include <stdio.h>

#include "util/dwarf/die.h"

/* An inline function of the kernel may have copies in thousands, each of which is needed once. */
#define MAX_KEPT_INSTRUCTIONS 16384

void die_code_ranges(struct arena *arena, struct target *target, Dwarf_Die *die,
		     struct code_ranges *ranges)
{
	Dwarf_Addr base, start, end;
	struct site site;
	size_t kept = 0;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		if (start <= end &&
		    layout__code_at(&target->layout, (struct image_addr){ start }, &site))
			vec__push(arena, ranges, (struct code_range){ start, end });
	}
	code_ranges__sort(ranges);
	vec_for_each(range, ranges) {
		struct code_range *last = kept ? &ranges->items[kept - 1] : NULL;

		if (!last || range->start > last->end)
			ranges->items[kept++] = *range;
		else if (range->end > last->end)
			last->end = range->end;
	}
	ranges->count = kept;
}

static bool calls_noreturn(Dwarf_Die *site, Dwarf_Addr *after)
{
	Dwarf_Die callee;

	return call_site__callee(site, &callee) &&
	       (dwarf_hasattr_integrate(&callee, DW_AT_noreturn) ||
		die__has_name(&callee, "__stack_chk_fail")) &&
	       call_site__return_address(site, after);
}

static void find_declared_dead_ends(struct arena *arena, Dwarf_Die *scope, int depth,
				    struct dead_ends *dead_ends)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);
		Dwarf_Addr after;

		if (calls_noreturn(&child, &after))
			vec__push(arena, dead_ends, after);
		else if (depth < MAX_DIE_DEPTH &&
			 (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine))
			find_declared_dead_ends(arena, &child, depth + 1, dead_ends);
	}
}

struct error *flow__of_function(struct flow *flow, struct arena *arena, struct target *target,
				Dwarf_Die subprogram, const struct code_ranges *ranges, u64 entry)
{
	bool is_kept = target->instructions_in_flows < MAX_KEPT_INSTRUCTIONS;
	struct dead_ends declared = {};
	struct error *error;
	struct flow *kept;
	char key[48];

	snprintf(key, sizeof(key), "%p %llx", subprogram.addr, entry);
	kept = strmap__get(&target->flows, key);
	if (kept) {
		*flow = *kept;
		return NULL;
	}
	arena = is_kept ? target->context->arena : arena;
	if (subprogram.addr)
		find_declared_dead_ends(arena, &subprogram, 0, &declared);
	error = flow__build(flow, arena, target, ranges, entry, &declared);
	target->instructions_in_flows += is_kept ? flow->code.count : 0;
	if (error || !is_kept)
		return error;
	kept = arena__new(arena, struct flow);
	*kept = *flow;
	strmap__set(arena, &target->flows, arena__strdup(arena, key), kept);
	return NULL;
}
