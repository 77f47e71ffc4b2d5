// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/elsewhere.h"

#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/dwarf/type.h"

#define MAX_NAMESPACE_DEPTH 32

static const char *symbol_of(Dwarf_Die *die)
{
	return die__text(die, DW_AT_linkage_name) ?: dwarf_diename(die) ?: "";
}

static bool is_unit_of_imports(Dwarf_Die *unit)
{
	if (die__has_code(unit) || !dwarf_diename(unit) || !is_written_in_c_or_cxx(unit) ||
	    is_from_gcc(unit))
		return false;
	die_for_each_child(child, unit) {
		if (dwarf_tag(&child) == DW_TAG_variable)
			return false;
	}
	return true;
}

bool find_home_unit(struct debuginfo *debuginfo, Dwarf_Die *imported, Dwarf_Die *home)
{
	struct dies units = {};
	Dwarf_Die own, *found = NULL;

	if (!dwarf_diecu(imported, &own, NULL, NULL) || !is_unit_of_imports(&own) ||
	    error__ignore(debuginfo__find_units_with_file(
		    debuginfo, path_basename(dwarf_diename(&own)), &units)))
		return false;
	vec_for_each(unit, &units) {
		if (!die__has_name(unit, dwarf_diename(&own)) || is_unit_of_imports(unit) ||
		    !streq_or_null(die__text(unit, DW_AT_comp_dir),
				   die__text(&own, DW_AT_comp_dir)))
			continue;
		/* A file that was compiled twice has two sets of statics. */
		if (found)
			return false;
		found = unit;
	}
	if (found)
		*home = *found;
	return found;
}

static bool find_function_in(Dwarf_Die *scope, const char *symbol, int depth, Dwarf_Die *function)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_namespace && depth < MAX_NAMESPACE_DEPTH &&
		    find_function_in(&child, symbol, depth + 1, function))
			return true;
		if (tag == DW_TAG_subprogram && !dwarf_hasattr(&child, DW_AT_declaration) &&
		    streq(symbol_of(&child), symbol)) {
			*function = die__origin(&child);
			return true;
		}
	}
	return false;
}

bool find_home_function(Dwarf_Die *home, Dwarf_Die *imported, Dwarf_Die *function)
{
	return *symbol_of(imported) && find_function_in(home, symbol_of(imported), 0, function);
}

/*
 * Looks on past a declaration of another size, such as "extern int table[]", but keeps the first
 * one in case there is no better.
 */
static bool find_external_in(Dwarf_Die *scope, const char *name, u64 size, int depth,
			     Dwarf_Die *variable)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);
		struct type type;
		bool is_whole;

		if (tag == DW_TAG_namespace && depth < MAX_NAMESPACE_DEPTH &&
		    find_external_in(&child, name, size, depth + 1, variable))
			return true;
		if (tag != DW_TAG_variable || !streq(symbol_of(&child), name) ||
		    !dwarf_hasattr_integrate(&child, DW_AT_external) || !type__of(&child, &type))
			continue;
		/* A type that is larger than the symbol would take in its neighbours. */
		if (size && type__size(&type) > size)
			continue;
		is_whole = type__size(&type) && (!size || type__size(&type) == size);
		if (is_whole || !variable->addr)
			*variable = child;
		if (is_whole)
			return true;
	}
	return false;
}

bool find_external_variable(struct debuginfo *debuginfo, const char *name, u64 size,
			    Dwarf_Die *variable)
{
	Dwarf_Die *known = strmap__get(&debuginfo->externals, name);
	struct arena *arena = debuginfo->arena;
	struct dies units = {};

	if (!known) {
		known = arena__new(arena, Dwarf_Die);
		strmap__set(arena, &debuginfo->externals, arena__strdup(arena, name), known);
		error__ignore(debuginfo__all_units(debuginfo, &units));
	}
	vec_for_each(unit, &units) {
		if (find_external_in(unit, name, size, 0, known))
			break;
	}
	*variable = *known;
	return known->addr;
}
