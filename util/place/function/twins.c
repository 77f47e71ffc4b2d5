// SPDX-License-Identifier: GPL-2.0
/*
 * "Twins" are functions that the compiler makes from one in the source, and that call each other.
 * To probe them all would count one call several times.
 *
 *	delete p  ->  deleting destructor (D0)  ->  complete (D1)  ->  base (D2)  ->  with -Os, D4
 *
 * Go likewise has a wrapper for each function that calls assembly code or is called by it. Any twin
 * can be called directly, and any can have the next one inlined. So a twin is left out only if its
 * code is seen to go on to another.
 */
#include "util/place/function/twins.h"

#include "util/base/string.h"
#include "util/code/reference.h"
#include "util/dwarf/die.h"
#include "util/lang/demangle.h"
#include "util/lang/die-name.h"
#include "util/place/function/lookup.h"
#include "util/place/go.h"

#define MAX_VERSIONS 8

static bool is_lower_variant(const char *inner, const char *outer)
{
	STRBUF(inner_name);
	STRBUF(outer_name);

	return inner && variant_rank(inner) && variant_rank(inner) < variant_rank(outer) &&
	       demangle(inner, &inner_name) && demangle(outer, &outer_name) &&
	       streq(inner_name.text, outer_name.text);
}

static bool has_twin_inlined(Dwarf_Die *scope, const char *name, int depth)
{
	die_for_each_child(child, scope) {
		if (dwarf_tag(&child) == DW_TAG_inlined_subroutine &&
		    is_lower_variant(die__linkage_name(&child), name))
			return true;
		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH &&
		    has_twin_inlined(&child, name, depth + 1))
			return true;
	}
	return false;
}

/* A call may name any alias, and where two variants are one function, they are aliases. */
static const char *lowest_alias(struct target *target, const struct symbol *symbol)
{
	struct symbol_list aliases = {};
	const char *lowest = symbol->name;

	symbols__aliases(target->symbols, symbol, &aliases);
	vec_for_each(alias, &aliases) {
		if (is_lower_variant((*alias)->name, lowest))
			lowest = (*alias)->name;
	}
	return lowest;
}

static bool calls_twin(const struct probe_place *place, const char *name)
{
	const struct symbol *holder = place->symbol;
	struct instructions code = {};
	Dwarf_Die scope = place->scope;
	ARENA(scratch);

	error__ignore(
		decode_instructions(&scratch, place->target, holder->site, holder->size, &code));
	vec_for_each(call, &code) {
		const char *callee = callee_name(place->target, call);
		const struct symbol *symbol =
			callee ? symbols__named(place->target->symbols, callee) : NULL;

		if (is_lower_variant(symbol ? lowest_alias(place->target, symbol) : callee, name) &&
		    (place->kind != PLACE_INLINED ||
		     dwarf_haspc(&scope, site__address(call->site).value) > 0))
			return true;
	}
	return false;
}

static size_t go_name_length(const char *name)
{
	return strlen(name) -
	       (ends_with(name, GO_ASSEMBLY_SUFFIX) ? strlen(GO_ASSEMBLY_SUFFIX) : 0);
}

/*
 * Goes by the calls, since a stripped program gives both twins the same name. Generic functions are
 * left out: all their instances have one name there too.
 */
static bool calls_go_twin(const struct probe_place *place)
{
	const struct symbol *own = place->symbol;
	size_t length = go_name_length(own->name);
	struct target *target = place->target;
	struct instructions code = {};
	ARENA(scratch);

	if (place->kind != PLACE_ENTRY || strchr(own->name, '['))
		return false;
	error__ignore(decode_instructions(&scratch, target, own->site, own->size, &code));
	vec_for_each(call, &code) {
		const struct symbol *callee = destination_symbol(target, call);

		if (callee && !site__equal(callee->site, own->site) &&
		    go_name_length(callee->name) == length &&
		    !strncmp(callee->name, own->name, length))
			return true;
	}
	return false;
}

bool hands_over_to_twin(const struct probe_place *place, bool bodies_only)
{
	Dwarf_Die scope = place->scope;
	const char *name;

	if (!place->symbol || place->target->kind != TARGET_PROGRAM)
		return false;
	if (is_go_code(place->target, place->site))
		return calls_go_twin(place);
	name = place->kind == PLACE_INLINED ? die__linkage_name(&scope) :
					      lowest_alias(place->target, place->symbol);
	if (!name || variant_rank(name) < 2)
		return false;
	return (scope.addr && !bodies_only && has_twin_inlined(&scope, name, 0)) ||
	       calls_twin(place, name);
}

static bool is_version(const struct probe_place *place)
{
	struct symbol_list aliases = {};

	if (place->kind == PLACE_ENTRY && place->symbol)
		symbols__aliases(place->target->symbols, place->symbol, &aliases);
	vec_for_each(alias, &aliases) {
		if ((*alias)->is_global &&
		    symbol_name__matches((*alias)->name, literal_name(place->function)))
			return true;
	}
	return false;
}

static bool calls_version(const struct probe_place *version, const struct probe_place *other)
{
	const struct symbol *own = version->symbol;
	struct instructions code = {};
	ARENA(scratch);

	error__ignore(decode_instructions(&scratch, version->target, own->site, own->size, &code));
	vec_for_each(call, &code) {
		if (call->has_destination &&
		    call->destination.value >= site__address(other->symbol->site).value &&
		    call->destination.value <= site__address(other->site).value)
			return true;
	}
	return false;
}

/* Whether a call that passes @piece also passes another of the @versions. */
static bool repeats_a_version(const struct probe_place *piece, const struct probe_places *versions)
{
	if (!piece->symbol)
		return false;
	vec_for_each(version, versions) {
		bool is_inside = site__equal(piece->symbol->site, version->symbol->site);

		if (piece->kind == PLACE_INLINED && is_inside)
			return true;
		if (is_inside || !is_version(piece) || !calls_version(piece, version) ||
		    calls_version(version, piece))
			continue;
		context__qualify(
			piece->target->context, piece->function,
			"One version of %s calls another, and its calls hit only if they get that far. %s@VERSION picks one.",
			piece->function, piece->function);
		return true;
	}
	return false;
}

size_t drop_chained_versions(struct probe_place *pieces, size_t count)
{
	struct probe_places versions = {};
	size_t kept = 0;
	ARENA(scratch);

	for (size_t i = 0; count > 1 && pieces->target->kind == TARGET_PROGRAM && i < count; i++) {
		if (is_version(&pieces[i]) && !is_mangled(pieces[i].symbol->name))
			vec__push(&scratch, &versions, pieces[i]);
	}
	if (versions.count < 2 || versions.count > MAX_VERSIONS)
		return count;
	for (size_t i = 0; i < count; i++) {
		if (!repeats_a_version(&pieces[i], &versions))
			pieces[kept++] = pieces[i];
	}
	return kept ?: count;
}
