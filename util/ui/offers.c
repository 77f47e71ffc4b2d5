// SPDX-License-Identifier: GPL-2.0
#include "util/ui/offers.h"

#include "util/base/string.h"
#include "util/dwarf/search.h"
#include "util/kernel/kernel.h"
#include "util/place/shown-name.h"
#include "util/syntax/function-name.h"

static bool is_clone(const char *symbol)
{
	return symbol[symbol_name__base_length(symbol)] == '.';
}

/* From kallsyms: the DWARF of every module would take too long. */
static void list_module_functions(struct targets *targets, const char *prefix,
				  struct strings *names)
{
	struct arena *arena = targets->context->arena;
	const struct kallsyms *kallsyms;
	struct strings modules = {};
	struct strmap loaded = {};

	kernel__list_modules(targets->context, &modules);
	if (!modules.count || error__ignore(targets__kallsyms(targets, &kallsyms)))
		return;
	vec_for_each(module, &modules)
		strmap__set(arena, &loaded, *module, *module);
	vec_for_each(kallsym, kallsyms) {
		const char *name = kallsym->name;

		if (kallsym->module && kallsym__is_code(kallsym) && starts_with(name, prefix) &&
		    is_identifier_char(*name) && symbol_name__piece(name) != PIECE_PADDING &&
		    strmap__get(&loaded, kallsym->module))
			vec__push(arena, names,
				  arena__strndup(arena, name, symbol_name__base_length(name)));
	}
}

void list_offered_functions(struct target *target, const char *prefix, struct strings *names)
{
	struct arena *arena = target->context->arena;
	struct name_pattern pattern = {
		arena__printf(arena, "%.*s*", (int)strcspn(prefix, "*?[\\"), prefix), true
	};
	struct debuginfo *debuginfo = NULL;
	struct strings symbols = {};
	bool has_sources;

	if (!error__ignore(target__debuginfo(target, &debuginfo)) && debuginfo)
		error__ignore(debuginfo__function_names(debuginfo, pattern, names));
	has_sources = names->count;
	/* Where names are shown as they are, the index finds a prefix without sorting them all. */
	if (is_identifier(prefix) && !demangles(target))
		target__functions_matching(target, pattern, &symbols);
	else
		list_functions(target, false, &symbols);
	vec_for_each(name, &symbols) {
		if (starts_with(*name, prefix) && !ends_with(*name, "@plt") &&
		    symbol_name__piece(*name) != PIECE_COLD && !(has_sources && is_clone(*name)))
			vec__push(arena, names, *name);
	}
	if (target->kind == TARGET_KERNEL && target->is_running)
		list_module_functions(target->owner, prefix, names);
	strings__sort_unique(names);
}

const char *name_in_spec(struct arena *arena, const char *name)
{
	STRBUF(text);

	function_name__format(name, &text);
	return arena__strdup(arena, strbuf__str(&text));
}

static struct error *list_at(const struct probe_place *place, bool at_return, const char *parent,
			     struct listed_variables *variables)
{
	if (parent)
		return list_members(place, parent, variables);
	return list_variables(place, &(struct list_options){ .at_return = at_return }, variables);
}

static const struct listed_variable *find_readable(const struct listed_variables *variables,
						   const char *expression)
{
	vec_for_each(variable, variables) {
		if (!variable->reason && streq(variable->expression, expression))
			return variable;
	}
	return NULL;
}

struct error *list_at_all_places(const struct probe_places *places, bool at_return,
				 const char *parent, struct listed_variables *variables)
{
	if (!places->count)
		return NULL;
	TRY(list_at(&places->items[0], at_return, parent, variables));
	for (size_t i = 1; i < places->count; i++) {
		const struct probe_place *place = &places->items[i];
		struct listed_variables here = {};

		error__ignore(list_at(place, at_return, parent, &here));
		vec_for_each(variable, variables) {
			if (variable->reason || find_readable(&here, variable->expression))
				continue;
			variable->absence = ABSENT_AT_ANOTHER_PLACE;
			variable->reason = arena__printf(place->target->context->arena,
							 "it cannot be read at %s",
							 probe_place__describe(place));
		}
	}
	return NULL;
}
