// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scope.h"

#include "util/dwarf/die.h"

static bool descend(struct arena *arena, Dwarf_Die *parent, struct image_addr pc, int depth,
		    struct dies *scopes)
{
	if (depth >= MAX_DIE_DEPTH)
		return false;
	die_for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if (tag != DW_TAG_lexical_block && tag != DW_TAG_inlined_subroutine)
			continue;
		if (dwarf_haspc(&child, pc.value) > 0) {
			vec__push(arena, scopes, child);
			descend(arena, &child, pc, depth + 1, scopes);
			return true;
		}
		/* A block may have no addresses of its own and still hold scopes that do. */
		if (tag == DW_TAG_lexical_block && !die__has_code(&child) &&
		    descend(arena, &child, pc, depth + 1, scopes))
			return true;
	}
	return false;
}

void scopes_at(struct arena *arena, Dwarf_Die *outer, struct image_addr pc, struct dies *scopes)
{
	vec__push(arena, scopes, *outer);
	descend(arena, outer, pc, 0, scopes);
}

void scopes_around(struct arena *arena, Dwarf_Die *die, struct dies *scopes)
{
	Dwarf_Die scope;

	if (!dwarf_diecu(die, &scope, NULL, NULL))
		return;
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
}
