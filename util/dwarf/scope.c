// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scope.h"

#include "util/dwarf/die.h"

/* The depth of the innermost scope that holds @pc, or 0. It gives up at MAX_DIE_DEPTH. */
static int descend(struct arena *arena, Dwarf_Die *parent, struct image_addr pc, int depth,
		   struct dies *scopes)
{
	if (depth >= MAX_DIE_DEPTH)
		return depth;
	die_for_each_child(child, parent) {
		int tag = dwarf_tag(&child), reached = 0;

		if (tag != DW_TAG_lexical_block && tag != DW_TAG_inlined_subroutine)
			continue;
		if (dwarf_haspc(&child, pc.value) > 0) {
			vec__push(arena, scopes, child);
			return descend(arena, &child, pc, depth + 1, scopes) ?: depth + 1;
		}
		/* A block may have no addresses of its own and still hold scopes that do. */
		if (tag == DW_TAG_lexical_block && !die__has_code(&child))
			reached = descend(arena, &child, pc, depth + 1, scopes);
		if (reached)
			return reached;
	}
	return 0;
}

void scopes_at(struct arena *arena, Dwarf_Die *outer, struct image_addr pc, struct dies *scopes)
{
	vec__push(arena, scopes, *outer);
	descend(arena, outer, pc, 0, scopes);
}

bool scopes_are_too_deep(Dwarf_Die *outer, struct image_addr pc)
{
	struct dies scopes = {};
	ARENA(scratch);

	return descend(&scratch, outer, pc, 0, &scopes) >= MAX_DIE_DEPTH;
}

bool scopes_between(struct arena *arena, Dwarf_Die *outer, Dwarf_Die *die, struct dies *scopes)
{
	Dwarf_Die scope = *outer;

	/* DIEs lie in prefix order, so the last child that starts at or before @die holds it. */
	for (int depth = 0; depth < MAX_DIE_DEPTH && scope.addr && !die__equal(&scope, die);
	     depth++) {
		Dwarf_Die holder = {};

		vec__push(arena, scopes, scope);
		die_for_each_child(child, &scope) {
			if (child.addr > die->addr)
				break;
			holder = child;
		}
		scope = holder;
	}
	return scope.addr && die__equal(&scope, die);
}

void scopes_around(struct arena *arena, Dwarf_Die *die, struct dies *scopes)
{
	Dwarf_Die unit;

	if (dwarf_diecu(die, &unit, NULL, NULL))
		scopes_between(arena, &unit, die, scopes);
}
