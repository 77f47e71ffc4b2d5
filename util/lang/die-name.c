// SPDX-License-Identifier: GPL-2.0
/* gcc gives no linkage name to a static C++ function, so its name is made from its scopes. */
#include "util/lang/die-name.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/lang/demangle.h"

#define MAX_SUFFIXES 32

const char *die__linkage_name(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(
		dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute) ?:
			dwarf_attr_integrate(function, DW_AT_MIPS_linkage_name, &attribute));
}

static int declared_language(Dwarf_Die *die)
{
	Dwarf_Die declaration = die__declaration(die);

	return language_of(&declaration);
}

bool die__is_go(Dwarf_Die *function)
{
	return declared_language(function) == DW_LANG_Go;
}

static void add_qualified_name(Dwarf_Die *die, struct strbuf *name)
{
	Dwarf_Die declaration = die__declaration(die);
	struct dies scopes = {};
	ARENA(scratch);

	scopes_around(&scratch, &declaration, &scopes);
	for (size_t i = 1; i < scopes.count; i++) {
		int tag = dwarf_tag(&scopes.items[i]);

		if (tag != DW_TAG_lexical_block)
			strbuf__addf(name, "%s::",
				     dwarf_diename(&scopes.items[i]) ?:
					     (tag == DW_TAG_namespace ? "(anonymous namespace)" :
									"{unnamed type}"));
	}
	strbuf__add(name, dwarf_diename(die) ?: "?");
}

static const char *type_suffix(int tag)
{
	switch (tag) {
	case DW_TAG_pointer_type:
		return "*";
	case DW_TAG_reference_type:
		return "&";
	case DW_TAG_rvalue_reference_type:
		return "&&";
	case DW_TAG_const_type:
		return " const";
	case DW_TAG_volatile_type:
		return " volatile";
	case DW_TAG_typedef:
	case DW_TAG_restrict_type:
		return "";
	default:
		return NULL;
	}
}

/* A signature has no typedefs, and does not say whether a parameter itself is const. */
static void add_type_of(Dwarf_Die *die, bool is_outermost, int depth, struct strbuf *name)
{
	const char *suffix;
	Dwarf_Die type;

	if (depth > MAX_SUFFIXES || !die__reference(die, DW_AT_type, &type)) {
		strbuf__add(name, "void");
		return;
	}
	suffix = type_suffix(dwarf_tag(&type));
	if (!suffix) {
		add_qualified_name(&type, name);
		return;
	}
	is_outermost &= !*suffix || *suffix == ' ';
	add_type_of(&type, is_outermost, depth + 1, name);
	strbuf__add(name, is_outermost ? "" : suffix);
}

static void add_parameters(Dwarf_Die *function, struct strbuf *name)
{
	Dwarf_Die declaration = die__declaration(function), pointer, object;
	const char *separator = "", *qualifier = "";

	strbuf__add_char(name, '(');
	die_for_each_child(child, &declaration) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		if (!dwarf_hasattr(&child, DW_AT_artificial)) {
			strbuf__add(name, separator);
			add_type_of(&child, true, 0, name);
			separator = ", ";
		} else if (die__reference(&child, DW_AT_type, &pointer) &&
			   !dwarf_peel_type(&pointer, &pointer) &&
			   die__reference(&pointer, DW_AT_type, &object) &&
			   dwarf_tag(&object) == DW_TAG_const_type) {
			qualifier = " const";
		}
	}
	strbuf__addf(name, ")%s", qualifier);
}

void die__format_function_name(Dwarf_Die *function, struct strbuf *name)
{
	const char *linkage_name = die__linkage_name(function),
		   *own = dwarf_diename(function) ?: "";
	int language = declared_language(function);

	if (linkage_name && demangle(linkage_name, name)) {
		/* Rust's older symbols have no generic arguments. */
		if (language == DW_LANG_Rust && !ends_with(strbuf__str(name), ">"))
			strbuf__add(name, strchr(own, '<') ?: "");
	} else if (language_is_cxx(language)) {
		add_qualified_name(function, name);
		add_parameters(function, name);
	} else if (language == DW_LANG_Rust) {
		add_qualified_name(function, name);
	} else {
		strbuf__add(name, own);
	}
}
