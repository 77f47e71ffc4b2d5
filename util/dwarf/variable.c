// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/variable.h"

#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"

/* A definition wins over a declaration. */
static bool find_among_children(Dwarf_Die *scope, const char *name, Dwarf_Die *variable)
{
	bool found = false;

	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) ||
		    !die__has_name(&child, name))
			continue;
		*variable = child;
		found = true;
		if (!dwarf_hasattr(&child, DW_AT_declaration))
			break;
	}
	return found;
}

/* Statics, and locals that were optimized out, may be in the abstract origin alone. */
static bool find_in_scope(Dwarf_Die *scope, const char *name, Dwarf_Die *variable)
{
	Dwarf_Die origin = die__origin(scope);

	return find_among_children(scope, name, variable) ||
	       (!die__equal(&origin, scope) && find_among_children(&origin, name, variable));
}

bool find_variable(struct arena *arena, Dwarf_Die *function, struct image_addr pc, const char *name,
		   Dwarf_Die *variable)
{
	struct dies scopes = {};
	size_t own = 1;
	Dwarf_Die unit;

	scopes_at(arena, function, pc, &scopes);
	while (own < scopes.count && !die__is_function(&scopes.items[own]))
		own++;
	while (own--) {
		if (find_in_scope(&scopes.items[own], name, variable))
			return true;
	}
	return dwarf_diecu(function, &unit, NULL, NULL) &&
	       find_among_children(&unit, name, variable);
}
