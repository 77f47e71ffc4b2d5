// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/compiler.h"

#include "util/base/string.h"
#include "util/dwarf/view.h"

/* As "GNU C17 12.2.0 -g -O2", or "". */
static const char *unit_producer(Dwarf_Die *die_in_unit)
{
	Dwarf_Die unit;

	if (!dwarf_diecu(die_in_unit, &unit, NULL, NULL))
		return "";
	return die__text(&unit, DW_AT_producer) ?: "";
}

enum compiler unit_compiler(Dwarf_Die *die_in_unit)
{
	const char *producer = unit_producer(die_in_unit);

	if (starts_with(producer, "GNU "))
		return COMPILER_GCC;
	if (starts_with(producer, "Go "))
		return COMPILER_GO;
	return strstr(producer, "clang") ? COMPILER_CLANG : COMPILER_UNKNOWN;
}

bool is_from_gcc(Dwarf_Die *die_in_unit)
{
	return unit_compiler(die_in_unit) == COMPILER_GCC;
}

unsigned long gcc_release(Dwarf_Die *die_in_unit)
{
	const char *version = is_from_gcc(die_in_unit) ?
				      strchr(unit_producer(die_in_unit) + strlen("GNU "), ' ') :
				      NULL;

	return version ? strtoul(version, NULL, 10) : 0;
}

unsigned long rustc_release(Dwarf_Die *die_in_unit)
{
	const char *version = strstr(unit_producer(die_in_unit), "rustc version 1.");

	return version ? strtoul(version + strlen("rustc version 1."), NULL, 10) : 0;
}

bool unit_has_option(Dwarf_Die *die_in_unit, const char *option)
{
	return strstr(unit_producer(die_in_unit), option);
}

/* Even unoptimized code may have a list, but only for a record that is passed by address. */
static bool moves_into_register(Dwarf_Die *variable)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute list;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &list) || !is_location_list(&list))
		return false;
	while ((next = dwarf_getlocations(&list, next, &base, &start, &end, &ops, &count)) > 0) {
		for (size_t i = 0; i < count; i++) {
			if (ops[i].atom >= DW_OP_reg0 && ops[i].atom <= DW_OP_reg31)
				return true;
		}
	}
	return false;
}

static bool tracks_registers(Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		if (moves_into_register(&child) ||
		    (depth < MAX_DIE_DEPTH && tracks_registers(&child, depth + 1)))
			return true;
	}
	return false;
}

/* gcc records its options, of which the last -O counts. clang marks optimized functions. */
bool is_optimized(Dwarf_Die *subprogram)
{
	const char *options = unit_producer(subprogram), *level = "0";

	if (!is_from_gcc(subprogram) && (dwarf_hasattr(subprogram, DW_AT_call_all_calls) ||
					 dwarf_hasattr(subprogram, DW_AT_GNU_all_call_sites)))
		return true;
	while ((options = strstr(options, " -O")))
		level = options += strlen(" -O");
	return *level != '0' || tracks_registers(subprogram, 0);
}
