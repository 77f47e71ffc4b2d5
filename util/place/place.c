// SPDX-License-Identifier: GPL-2.0
#include "util/place/place.h"

#include "util/base/string.h"
#include "util/dwarf/search.h"
#include "util/lang/demangle.h"
#include "util/place/go.h"
#include "util/place/shown-name.h"

/* The most that -fpatchable-function-entry puts between a symbol and its DWARF in practice. */
#define MAX_PATCH_AREA 32

static void find_scope(struct debuginfo *debuginfo, struct probe_place *place)
{
	const struct symbol *symbol = place->symbol;
	u64 offset = symbol ? place->site.offset - symbol->site.offset : 0;
	struct site site = place->site;
	Dwarf_Die subprogram;

	while (!debuginfo__subprogram_at(debuginfo, site__address(site), &subprogram)) {
		offset += place->target->arch->instruction_alignment;
		if (!symbol || offset > MAX_PATCH_AREA || offset >= symbol->size ||
		    !site__advance(symbol->site, offset, &site))
			return;
	}
	place->scope = subprogram;
	place->pc = site__address(site);
}

struct error *function_entry(struct target *target, const struct symbol *function,
			     struct site *entry)
{
	if (is_go_code(target, function->site))
		return find_go_entry(target, function, entry);
	*entry = symbols__entry(target->symbols, function);
	return NULL;
}

struct error *probe_place__in_symbol(struct target *target, const struct symbol *symbol,
				     struct site site, struct probe_place *place)
{
	const struct symbol *holder = symbols__at(target->symbols, site);
	struct debuginfo *debuginfo;

	/* Of several aliases, keep the one that the user named. */
	if (symbol && (!holder || (symbol->size && site__equal(symbol->site, holder->site))))
		holder = symbol;
	*place = (struct probe_place){
		.target = target, .site = site, .kind = PLACE_INSIDE, .symbol = holder
	};
	symbol = symbol ?: holder;
	if (symbol)
		place->function = arena__strndup(target->context->arena, symbol->name,
						 symbol_name__base_length(symbol->name));
	if (holder &&
	    (symbol_name__piece(holder->name) <= PIECE_PART || is_go_code(target, site))) {
		struct site entry;

		TRY(function_entry(target, holder, &entry));
		if (site__equal(site, holder->site) || site__equal(site, entry)) {
			place->site = entry;
			place->kind = PLACE_ENTRY;
		}
	}
	place->pc = site__address(place->site);
	TRY(target__debuginfo(target, &debuginfo));
	if (debuginfo)
		find_scope(debuginfo, place);
	return NULL;
}

struct error *probe_place__at(struct target *target, struct site site, struct probe_place *place)
{
	return probe_place__in_symbol(target, NULL, site, place);
}

const char *probe_place__describe(const struct probe_place *place)
{
	struct arena *arena = place->target->context->arena;
	const char *shown, *suffix = "";

	if (place->tracepoint)
		return place->function;
	if (!place->symbol)
		return arena__printf(arena, "%s+%llu", place->site.section->name,
				     place->site.offset);
	shown = place->symbol->name;
	if (is_mangled(shown))
		shown = shown_symbol_name(place->target, shown, false);
	if (!streq(shown, place->symbol->name))
		suffix = place->symbol->name + symbol_name__base_length(place->symbol->name);
	return arena__printf(arena, "%s%s+%llu", shown, suffix,
			     site__address(place->site).value -
				     site__address(place->symbol->site).value);
}
