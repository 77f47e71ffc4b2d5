// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scope.h"

#include "util/dwarf/die.h"
#include "util/dwarf/units.h"

/* The first children of a scope. A C++ unit has thousands, and many names are sought among them. */
DEFINE_VEC(known_children, Dwarf_Off);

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

static struct known_children *known_children_of(struct units *units, const Dwarf_Die *scope)
{
	struct known_children *known = idmap__get(&units->children, (uintptr_t)scope->addr);

	if (!known) {
		known = arena__new(units->debuginfo->arena, struct known_children);
		idmap__set(&units->children, (uintptr_t)scope->addr, known);
	}
	return known;
}

/* DIEs lie in prefix order, so the last child that starts at or before @die holds it. */
static Dwarf_Die child_holding(Dwarf_Die *scope, Dwarf_Die *die)
{
	u32 number;
	struct units *units = units__holding(scope, &number);
	struct known_children *known = units ? known_children_of(units, scope) : NULL;
	struct die_children children = die__children(scope);
	size_t low = 0, high = known ? known->count : 0;
	Dwarf_Die holder = {};

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (known->items[middle] <= dwarf_dieoffset(die))
			low = middle;
		else
			high = middle;
	}
	if (low)
		die_children__resume(&children, known->items[low]);
	for (; !children.status && children.child.addr <= die->addr;
	     die_children__advance(&children)) {
		holder = children.child;
		if (known && low++ == known->count)
			vec__push(units->debuginfo->arena, known, dwarf_dieoffset(&holder));
	}
	return holder;
}

bool scopes_between(struct arena *arena, Dwarf_Die *outer, Dwarf_Die *die, struct dies *scopes)
{
	Dwarf_Die scope = *outer;

	for (int depth = 0; depth < MAX_DIE_DEPTH && scope.addr && !die__equal(&scope, die);
	     depth++) {
		vec__push(arena, scopes, scope);
		scope = child_holding(&scope, die);
	}
	return scope.addr && die__equal(&scope, die);
}

void scopes_around(struct arena *arena, Dwarf_Die *die, struct dies *scopes)
{
	Dwarf_Die unit;

	if (dwarf_diecu(die, &unit, NULL, NULL))
		scopes_between(arena, &unit, die, scopes);
}
