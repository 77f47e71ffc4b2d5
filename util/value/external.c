// SPDX-License-Identifier: GPL-2.0
#include "util/value/external.h"

#include "util/base/string.h"
#include "util/dwarf/elsewhere.h"

/* "ns::x" is _ZN2ns1xE. */
static const char *symbol_name_of(struct arena *arena, const char *name)
{
	struct strings parts = {};
	STRBUF(symbol);

	strings__split(arena, arena__strdup(arena, name), ":", &parts);
	if (parts.count == 1)
		return parts.items[0];
	vec_for_each(part, &parts)
		strbuf__addf(&symbol, "%zu%s", strlen(*part), *part);
	return arena__printf(arena, "_ZN%sE", strbuf__str(&symbol));
}

/* Another file's static is never meant. The symbol spares a misspelt name the search. */
bool find_external(struct reader *reader, const char *name, struct variable *variable)
{
	const char *symbol_name = symbol_name_of(reader->arena, name);
	struct target *target = reader->place.target;
	struct symbol_list symbols = {};
	const struct symbol *best = NULL;

	symbols__find(target->symbols, literal_name(symbol_name), &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->kind == SYMBOL_DATA && (!best || (*symbol)->is_global))
			best = *symbol;
	}
	*variable = (struct variable){ .name = name, .is_global = true };
	if (!best || !target->debuginfo ||
	    !find_external_variable(target->debuginfo, symbol_name, best->size, &variable->die))
		return false;
	/* The user may mean a local of that name, which the compiler has dropped without trace. */
	context__warn(target->context,
		      "Nothing called '%s' is described at %s, so another file's global is read.",
		      name, reader->place.function);
	return true;
}
