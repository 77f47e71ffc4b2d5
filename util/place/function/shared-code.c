// SPDX-License-Identifier: GPL-2.0
/*
 * Identical functions may become one, with a symbol for each. In C that looks like an alias which
 * the source has asked for, but such an alias has no definition in the debug info.
 */
#include "util/place/function/shared-code.h"

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/lang/demangle.h"
#include "util/place/function/lookup.h"

/* C++ and Rust have no aliases of their own. */
static void add_mangled_names(struct arena *arena, const struct symbol_list *aliases,
			      struct strings *names)
{
	vec_for_each(alias, aliases) {
		const char *path = path_of_symbol(arena, (*alias)->name);

		if (is_mangled((*alias)->name) && !is_mangled(path))
			vec__push(arena, names, path);
	}
}

static void add_defined_names(struct arena *arena, const struct symbol_list *aliases,
			      Dwarf_Die function, struct strings *names)
{
	Dwarf_Die origin = die__origin(&function), unit;

	if (!dwarf_diecu(&origin, &unit, NULL, NULL))
		return;
	die_for_each_child(child, &unit) {
		const char *name = dwarf_tag(&child) == DW_TAG_subprogram &&
						   !dwarf_hasattr(&child, DW_AT_declaration) ?
					   dwarf_diename(&child) :
					   NULL;

		vec_for_each(alias, aliases) {
			if (name && symbol_name__matches((*alias)->name, literal_name(name)))
				vec__push(arena, names, name);
		}
	}
}

const char *list_sharers(const struct probe_place *place)
{
	struct target *target = place->target;
	struct arena *arena = target->context->arena;
	struct strings names = {}, others = {};
	struct symbol_list aliases = {};

	if (!place->symbol || is_thunk_symbol(place->symbol->name) ||
	    strstr(place->function, "{unnamed type}"))
		return NULL;
	symbols__aliases(target->symbols, place->symbol, &aliases);
	if (is_mangled(place->symbol->name))
		add_mangled_names(arena, &aliases, &names);
	else if (aliases.count > 1 && place->scope.addr)
		add_defined_names(arena, &aliases, place->scope, &names);
	strings__sort_unique(&names);
	vec_for_each(name, &names) {
		if (!streq(*name, place->function))
			vec__push(arena, &others, *name);
	}
	return names.count > 1 ? list_names(arena, &others, "and") : NULL;
}

void warn_of_shared_code(const struct probe_place *place)
{
	const char *others = place->kind == PLACE_ENTRY ? list_sharers(place) : NULL;

	if (others)
		context__qualify(place->target->context, place->function,
				 "%s shares code with %s, whose calls hit too.", place->function,
				 others);
}
