// SPDX-License-Identifier: GPL-2.0
#include "util/plan/explain.h"

#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/scope.h"
#include "util/syntax/facts.h"

/* The functions that hold the site, outermost first. */
static void find_functions(struct arena *arena, const struct probe_place *place,
			   struct dies *functions)
{
	Dwarf_Die scope = place->scope;
	struct dies scopes = {};

	if (dwarf_tag(&scope) != DW_TAG_subprogram)
		scopes_around(arena, &scope, &scopes);
	/* An entry is that of the function named, even where it starts with the code of another. */
	if (place->kind == PLACE_INSIDE)
		scopes_at(arena, &scope, place->pc, &scopes);
	else
		vec__push(arena, &scopes, scope);
	vec_for_each(die, &scopes) {
		if (dwarf_tag(die) == DW_TAG_subprogram)
			functions->count = 0;
		if (die__is_function(die))
			vec__push(arena, functions, *die);
	}
}

static bool reads_variables(const struct probe *probe)
{
	vec_for_each(argument, &probe->definition.arguments) {
		if (argument->facts && argument->facts->type_name)
			return true;
	}
	return false;
}

static void find_frames(struct arena *arena, const struct probe_place *place,
			struct explained_site *site)
{
	bool starts_at_scope = reads_variables(site->probe);
	Dwarf_Die scope = place->scope;
	struct source_line line = {};
	struct dies functions = {};
	ARENA(scratch);

	if (scope.addr)
		find_functions(&scratch, place, &functions);
	if (!functions.count) {
		vec__push(arena, &site->frames,
			  (struct explained_frame){ place->symbol ? place->symbol->name : "?" });
		return;
	}
	if (place->kind == PLACE_INSIDE)
		line_at(&scope, place->pc, &line);
	else
		line = line_of_definition(&scope);
	while (functions.count--) {
		Dwarf_Die *function = &functions.items[functions.count];

		/* Skip functions inlined here: they may have other variables of these names. */
		if (site->frames.count || !starts_at_scope || die__equal(function, &scope))
			vec__push(arena, &site->frames,
				  (struct explained_frame){ dwarf_diename(function) ?: "?",
							    line.file, line.number });
		line = line_of_call(function);
	}
}

void probe_plan__explain(const struct probe_plan *plan, struct arena *arena,
			 struct explanation *explanation)
{
	probe_plan__targets(plan, arena, &explanation->targets);
	vec_for_each(probe, &plan->probes) {
		const struct probe_place *place = &probe->place;
		struct explained_site site = { probe, .has_address = place->target->has_addresses };

		if (place->tracepoint) {
			site.has_address = false;
			vec__push(arena, &explanation->sites, site);
			continue;
		}
		site.address = place->target->layout.is_relocatable ?
				       place->site.offset :
				       site__address(place->site).value;
		find_frames(arena, place, &site);
		vec__push(arena, &explanation->sites, site);
	}
}
