// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/bare.h"

#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/search.h"
#include "util/lang/demangle.h"
#include "util/lang/source-name.h"
#include "util/place/function/lookup.h"

bool may_have_bare_functions(Dwarf_Die *unit)
{
	return !is_from_gcc(unit) && unit_compiler(unit) != COMPILER_GO;
}

static bool is_bare(struct target *target, Dwarf_Die *unit, const struct symbol *symbol)
{
	struct image_addr start = site__address(symbol->site);
	Dwarf_Die subprogram;

	return symbol->kind != SYMBOL_DATA && symbol->size && dwarf_haspc(unit, start.value) > 0 &&
	       !debuginfo__subprogram_at(target->debuginfo, start, &subprogram);
}

static bool is_cold_part_of(const struct symbol *part, const struct symbol *whole)
{
	const char *suffix = skip_prefix(part->name, whole->name);

	return suffix && streq(suffix, ".cold");
}

static struct code_range range_of(const struct symbol *symbol)
{
	u64 start = site__address(symbol->site).value;

	return (struct code_range){ start, start + symbol->size };
}

bool bare_function__find(struct bare_function *function, struct arena *arena, struct target *target,
			 Dwarf_Die *unit, u64 address)
{
	const struct symbol *whole, *cold = NULL;
	struct symbol_list pieces = {};
	Dwarf_Die subprogram;
	struct site site;

	if (debuginfo__subprogram_at(target->debuginfo, (struct image_addr){ address },
				     &subprogram) ||
	    !layout__code_at(&target->layout, (struct image_addr){ address }, &site))
		return false;
	whole = symbols__at(target->symbols, site);
	if (!whole || !is_bare(target, unit, whole))
		return false;
	symbols__find(target->symbols,
		      literal_name(arena__strndup(arena, whole->name,
						  symbol_name__base_length(whole->name))),
		      &pieces);
	vec_for_each(piece, &pieces) {
		if (is_cold_part_of(whole, *piece) && is_bare(target, unit, *piece)) {
			cold = whole;
			whole = *piece;
		} else if (is_cold_part_of(*piece, whole) && is_bare(target, unit, *piece)) {
			cold = *piece;
		}
	}
	*function = (struct bare_function){ *unit, range_of(whole).start };
	if (cold && range_of(cold).end <= function->entry)
		vec__push(arena, &function->ranges, range_of(cold));
	vec__push(arena, &function->ranges, range_of(whole));
	if (cold && range_of(cold).start >= range_of(whole).end)
		vec__push(arena, &function->ranges, range_of(cold));
	return true;
}

const char *bare_function_name(struct arena *arena, const struct symbol *symbol)
{
	struct source_name name;
	struct span word;
	STRBUF(text);

	if (!demangle(symbol->name, &text) || !source_name__parse(strbuf__str(&text), false, &name))
		return arena__strndup(arena, symbol->name, symbol_name__base_length(symbol->name));
	word = source_name__last(&name)->word;
	return arena__strndup(arena, word.text, word.length);
}

bool is_bare_function(struct target *target, struct name_pattern name)
{
	struct function_matches matches = {};
	Dwarf_Die unit;

	error__ignore(lookup_functions(target, name, &matches));
	vec_for_each(match, &matches) {
		if (match->symbol &&
		    debuginfo__unit_at(target->debuginfo, site__address(match->symbol->site),
				       &unit) &&
		    may_have_bare_functions(&unit) && is_bare(target, &unit, match->symbol))
			return true;
	}
	return false;
}
