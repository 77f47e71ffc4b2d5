// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scope.h"

#include "util/dwarf/die.h"
#include "util/dwarf/search.h"

/* Code that the linker dropped keeps its DWARF, at address 0, where it may overlap live code. */
static bool is_live(struct debuginfo *debuginfo, Dwarf_Die *subprogram)
{
	struct image_addr entry;
	struct site site;

	return die__entry(subprogram, &entry) && layout__code_at(debuginfo->layout, entry, &site);
}

static bool find_subprogram(struct debuginfo *debuginfo, Dwarf_Die *parent, struct image_addr pc,
			    bool search_nested, int depth, Dwarf_Die *subprogram)
{
	die_for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_subprogram && dwarf_haspc(&child, pc.value) > 0 &&
		    is_live(debuginfo, &child)) {
			*subprogram = child;
			return true;
		}
		if ((search_nested || tag == DW_TAG_namespace) && depth < MAX_DIE_DEPTH &&
		    find_subprogram(debuginfo, &child, pc, search_nested, depth + 1, subprogram))
			return true;
	}
	return false;
}

bool debuginfo__subprogram_at(struct debuginfo *debuginfo, struct image_addr pc,
			      Dwarf_Die *subprogram)
{
	Dwarf_Die unit;

	/* Only nested functions and lambdas need the second, slow search. */
	return debuginfo__unit_at(debuginfo, pc, &unit) &&
	       (find_subprogram(debuginfo, &unit, pc, false, 0, subprogram) ||
		find_subprogram(debuginfo, &unit, pc, true, 0, subprogram));
}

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
