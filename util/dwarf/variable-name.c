// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/variable-name.h"

#include <stdio.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/type.h"

/* Later ones get no name, which keeps the search short in a damaged file. */
#define MAX_PARAMETERS 256

/* gcc nests the members of a C++ parameter pack, and may leave out their name. */
static const char *name_in_gnu_pack(struct arena *arena, Dwarf_Die *pack, Dwarf_Die *parameter)
{
	const char *name = dwarf_diename(parameter) ?: dwarf_diename(pack) ?: "args";
	int index = 0;

	die_for_each_child(child, pack) {
		if (die__equal(&child, parameter))
			return arena__printf(arena, "%.*s_%d", (int)strcspn(name, "#"), name,
					     index);
		if (++index == MAX_PARAMETERS)
			break;
	}
	return NULL;
}

/* clang gives all members of a pack the same name. */
static const char *parameter_name(struct arena *arena, Dwarf_Die function, Dwarf_Die parameter)
{
	const char *name = dwarf_diename(&parameter), *in_pack;
	int seen = 0, namesakes = 0, index = 0;

	die_for_each_child(child, &function) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_GNU_formal_parameter_pack) {
			in_pack = name_in_gnu_pack(arena, &child, &parameter);
			if (in_pack)
				return in_pack;
		} else if (tag == DW_TAG_formal_parameter && name && die__has_name(&child, name)) {
			index = die__equal(&child, &parameter) ? namesakes : index;
			namesakes++;
		}
		if (++seen == MAX_PARAMETERS)
			break;
	}
	return namesakes > 1 ? arena__printf(arena, "%s_%d", name, index) : name;
}

/* In a symbol, a package's last dots and all unusual bytes are written as in "conf%2ev2". */
static const char *skip_go_package(const char *name, const char *package)
{
	for (; name && *package; package++) {
		char escape[sizeof("%ff")];

		snprintf(escape, sizeof(escape), "%%%02x", (u8)*package);
		name = skip_prefix(name, escape) ?: *name == *package ? name + 1 : NULL;
	}
	return name;
}

/* "&name" marks a variable on the heap. A global starts with its package, which names the unit. */
static const char *go_name(Dwarf_Die *variable)
{
	const char *name = dwarf_diename(variable), *rest = NULL;
	Dwarf_Die unit;

	if (!name)
		return NULL;
	if (dwarf_diecu(variable, &unit, NULL, NULL) && dwarf_diename(&unit))
		rest = skip_go_package(name, dwarf_diename(&unit));
	return rest && *rest == '.' ? rest + 1 : skip_prefix(name, "&") ?: name;
}

const char *variable_name(struct arena *arena, Dwarf_Die *function, Dwarf_Die *variable)
{
	const char *name = dwarf_diename(variable);

	if (language_of(variable) == DW_LANG_Go)
		name = go_name(variable);
	else if (dwarf_tag(variable) == DW_TAG_formal_parameter && !is_written_in_c(variable) &&
		 is_written_in_c_or_cxx(variable))
		name = parameter_name(arena, die__origin(function), die__origin(variable));
	return name ?: "";
}
