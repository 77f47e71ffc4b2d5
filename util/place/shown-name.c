// SPDX-License-Identifier: GPL-2.0
#include "util/place/shown-name.h"

#include "util/base/string.h"
#include "util/dwarf/search.h"
#include "util/lang/demangle.h"
#include "util/lang/die-name.h"
#include "util/lang/source-name.h"
#include "util/syntax/function-name.h"

bool demangles(const struct target *target)
{
	return target->kind == TARGET_PROGRAM ? !target->owner->keep_mangled :
						target->owner->demangle_kernel;
}

static void drop_parameters(struct strbuf *name)
{
	struct source_name parsed;

	if (source_name__parse(strbuf__str(name), false, &parsed))
		strbuf__truncate(name, source_name__length_without_parameters(&parsed));
}

static const char *typable(struct arena *arena, const char *name)
{
	STRBUF(text);

	if (is_identifier(name))
		return arena__strdup(arena, name);
	function_name__format(name, &text);
	return arena__strdup(arena, strbuf__str(&text));
}

/* Only a name that leads back to the function will do, which those of closures do not. */
static bool name_from_dwarf(struct target *target, const char *symbol_name, struct strbuf *name)
{
	const struct symbol *symbol =
		is_beyond_demangler(symbol_name) && !starts_with(symbol_name, "_ZZ") ?
			symbols__named(target->symbols, symbol_name) :
			NULL;
	struct debuginfo *debuginfo;
	struct source_name parsed;
	Dwarf_Die function;

	if (!symbol || error__ignore(target__debuginfo(target, &debuginfo)) || !debuginfo ||
	    !debuginfo__subprogram_at(debuginfo, site__address(symbol->site), &function) ||
	    !dwarf_diename(&function))
		return false;
	die__format_function_name(&function, name);
	/* A linker may have folded several functions into this one. */
	return source_name__parse(strbuf__str(name), false, &parsed) &&
	       symbol_name__matches(symbol_name,
				    literal_name(die__linkage_name(&function) ?: symbol_name));
}

const char *shown_symbol_name(struct target *target, const char *symbol, bool with_parameters)
{
	STRBUF(name);

	if (!demangles(target) ||
	    !(demangle(symbol, &name) || name_from_dwarf(target, symbol, &name)))
		return is_identifier(symbol) ? symbol : typable(target->context->arena, symbol);
	if (!with_parameters)
		drop_parameters(&name);
	return typable(target->context->arena, name.text);
}

const char *shown_die_name(struct target *target, Dwarf_Die *function)
{
	const char *symbol = die__linkage_name(function);
	STRBUF(name);

	if (symbol && is_mangled(symbol) && !(demangles(target) && is_beyond_demangler(symbol)))
		return shown_symbol_name(target, symbol, false);
	if (!dwarf_diename(function) || !demangles(target) || die__is_go(function))
		return dwarf_diename(function);
	die__format_function_name(function, &name);
	drop_parameters(&name);
	return typable(target->context->arena, strbuf__str(&name));
}

void list_functions(struct target *target, bool with_parameters, struct strings *names)
{
	bool has_changed = false;

	target__function_names(target, names);
	vec_for_each(name, names) {
		const char *shown = shown_symbol_name(target, *name, with_parameters);

		has_changed |= shown != *name;
		*name = shown;
	}
	if (has_changed)
		strings__sort_unique(names);
}
