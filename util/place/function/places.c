// SPDX-License-Identifier: GPL-2.0
/*
 * One source function can be many pieces of code. Symbols and DWARF each know some of them:
 *
 *   piece                       FUNC                  FUNC%return
 *   body, or a whole clone      yes                   yes
 *   inlined copy                yes                   no, with a warning
 *   .part                       see split.c           only if it is all there is
 *   .cold, padding              no                    no
 *
 * A piece that is named in full is probed as asked.
 */
#include "util/place/function/places.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/search.h"
#include "util/lang/demangle.h"
#include "util/place/function/ifunc.h"
#include "util/place/function/lookup.h"
#include "util/place/function/shared-code.h"
#include "util/place/function/split.h"
#include "util/place/function/thunks.h"
#include "util/place/function/twins.h"

struct function_search {
	struct target *target;
	struct arena *arena;
	const struct probe_point *point;
	bool no_inlines;
	struct probe_places found;
};

static bool is_in_file(struct probe_place *place, const char *file)
{
	const char *declared = place->scope.addr ? line_of_definition(&place->scope).file : NULL;
	Dwarf_Die unit;

	if (!declared)
		return place->symbol && place->symbol->source_file &&
		       streq(path_basename(place->symbol->source_file), path_basename(file));
	if (path_tail_matches(declared, file))
		return true;
	/* The copies of a header's static function differ only by the file that includes it. */
	return place->kind != PLACE_INLINED && dwarf_diecu(&place->scope, &unit, NULL, NULL) &&
	       path_tail_matches(dwarf_diename(&unit) ?: "", file);
}

static void add_place(struct function_search *search, struct probe_place *place)
{
	if (!search->point->file || is_in_file(place, search->point->file))
		vec__push(search->arena, &search->found, *place);
}

static struct error *add_ifunc(struct function_search *search, const struct function_match *match)
{
	const struct probe_point *point = search->point;
	struct probe_places choices = {};
	struct error *error;

	if (point->offset)
		return error__new(
			EINVAL,
			"%s is an IFUNC, which stands for several functions. An offset needs the name of one.",
			match->path);
	error = find_implementations(search->target, match->symbol, &choices);
	if (error && point->function.is_glob) {
		context__warn(search->target->context, "%-s", error__text(error));
		error__free(error);
		return NULL;
	}
	TRY(error);
	if (!point->function.is_glob)
		warn_of_shared_implementations(match->symbol, &choices);
	vec_for_each(place, &choices) {
		place->function = match->path;
		add_place(search, place);
	}
	return NULL;
}

static struct error *add_symbol(struct function_search *search, const struct function_match *match)
{
	const struct symbol *symbol = match->symbol;
	struct probe_place place;

	if (symbol->kind == SYMBOL_IFUNC)
		return add_ifunc(search, match);
	TRY(probe_place__in_symbol(search->target, symbol, symbol->site, &place));
	place.function = match->path;
	/* A label has no size, so the place names the function at its address instead. */
	if (symbol->kind == SYMBOL_LABEL && search->point->offset)
		place.symbol = symbol;
	add_place(search, &place);
	return NULL;
}

/* A function with cold blocks has several ranges, in any order, and may have no entry address. */
static bool find_body(struct target *target, Dwarf_Die *subprogram, struct site *start)
{
	Dwarf_Addr base, low, high;
	struct image_addr entry;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(subprogram, next, &base, &low, &high)) > 0;) {
		const struct symbol *symbol;
		struct site site;

		if (!layout__code_at(&target->layout, (struct image_addr){ low }, &site))
			continue;
		symbol = symbols__at(target->symbols, site);
		if (symbol && symbol->size && symbol_name__piece(symbol->name) <= PIECE_PART) {
			*start = symbol->site;
			return true;
		}
	}
	return die__entry(subprogram, &entry) && layout__code_at(&target->layout, entry, start);
}

/* DWARF may give a function's name to its thunks, its resolver and the rest of a coroutine. */
static bool is_helper(struct target *target, const struct symbol *symbol)
{
	STRBUF(name);

	if (symbol_name__piece(symbol->name) > PIECE_PART || is_resolver(target, symbol))
		return true;
	return is_thunk_symbol(symbol->name) ||
	       (is_mangled(symbol->name) && strchr(symbol->name, '.') &&
		!demangle(symbol->name, &name) && !is_beyond_demangler(symbol->name));
}

static struct error *add_subprogram(struct function_search *search, struct function_match *match)
{
	Dwarf_Die *subprogram = &match->die;
	struct probe_place place;
	struct site start;

	if (!find_body(search->target, subprogram, &start))
		return NULL;
	TRY(probe_place__at(search->target, start, &place));
	if (place.symbol && is_helper(search->target, place.symbol))
		return NULL;
	place.kind = PLACE_ENTRY;
	place.function = match->path;
	place.scope = *subprogram;
	add_place(search, &place);
	return NULL;
}

/* Warns if that cannot be told. */
static bool is_tail(const struct probe_place *place, Dwarf_Die *copy)
{
	struct target *target = place->target;
	enum inlined_call kind;
	Dwarf_Die subprogram;

	if (!may_be_inlined_tail(copy))
		return false;
	kind = classify_inlined_call(
		copy, debuginfo__subprogram_at(target->debuginfo, place->pc, &subprogram) ?
			      &subprogram :
			      NULL);
	if (kind == INLINED_CALL_OR_TAIL)
		context__qualify(
			target->context, place->function,
			"The hits of %s may differ from its calls: another function may share its later part.",
			place->function);
	return kind == INLINED_TAIL;
}

/* gcc names the rest of a coroutine like its start, and may inline it there. */
static bool resumes_coroutine(Dwarf_Die *copy)
{
	Dwarf_Die function = die__origin(copy), first;

	return dwarf_hasattr(&function, DW_AT_artificial) && die__first_child(&function, &first) &&
	       die__has_name(&first, "frame_ptr");
}

static struct error *add_inlined(struct function_search *search, struct function_match *match)
{
	Dwarf_Die *copy = &match->die;
	struct probe_place place = { .target = search->target,
				     .kind = PLACE_INLINED,
				     .function = match->path,
				     .scope = *copy };

	if (!die__entry(copy, &place.pc) ||
	    !layout__code_at(&search->target->layout, place.pc, &place.site) ||
	    is_tail(&place, copy) || resumes_coroutine(copy))
		return NULL;
	place.symbol = symbols__at(search->target->symbols, place.site);
	/*
	 * On ppc64le, a copy at its caller's start may lie before the entry that local calls use.
	 */
	if (place.symbol) {
		struct site entry;

		TRY(function_entry(search->target, place.symbol, &entry));
		if (site__compare(place.site, entry) < 0) {
			place.site = entry;
			place.pc = site__address(entry);
		}
	}
	add_place(search, &place);
	return NULL;
}

static struct error *add_matches(struct function_search *search)
{
	struct function_matches matches = {};

	TRY(lookup_functions_in(search->target, search->point->function, search->point->file,
				&matches));
	vec_for_each(match, &matches) {
		if (match->symbol)
			TRY(add_symbol(search, match));
		else if (dwarf_tag(&match->die) == DW_TAG_subprogram)
			TRY(add_subprogram(search, match));
		else if (!search->no_inlines)
			TRY(add_inlined(search, match));
	}
	return NULL;
}

/* A mangled name asks for one variant, whatever that goes on to call. */
static void drop_twins(struct function_search *search)
{
	const struct probe_point *point = search->point;
	bool bodies_only = search->no_inlines || point->is_return || point->offset;
	size_t kept = 0;

	if (is_mangled(point->function.text) || search->found.count < 2)
		return;
	vec_for_each(place, &search->found) {
		if (!hands_over_to_twin(place, bodies_only))
			search->found.items[kept++] = *place;
	}
	search->found.count = kept ?: search->found.count;
}

static bool has_own_symbol(const struct probe_place *place)
{
	return place->symbol &&
	       symbol_name__matches(place->symbol->name, literal_name(place->function));
}

static int compare_places(const void *a, const void *b)
{
	const struct probe_place *left = a, *right = b;

	return strcmp(left->function, right->function)			    ?:
		       site__compare(left->site, right->site)		    ?:
		       COMPARE(left->kind, right->kind)			    ?:
		       COMPARE(has_own_symbol(right), has_own_symbol(left)) ?:
		       COMPARE(left->scope.addr, right->scope.addr)	    ?:
		       COMPARE(left->symbol, right->symbol);
}

/* Symbols and DWARF find the same bodies. Copies that share an instruction cannot be told apart. */
static void drop_repeats(struct function_search *search)
{
	struct probe_places *found = &search->found;
	size_t kept = 0;

	vec__sort(found, compare_places);
	vec_for_each(place, found) {
		const struct probe_place *last = kept ? &found->items[kept - 1] : NULL;

		if (!last || !site__equal(last->site, place->site) ||
		    !streq(last->function, place->function))
			found->items[kept++] = *place;
		else if (last->kind == PLACE_INLINED && !search->point->is_return)
			context__qualify(
				search->target->context, place->function,
				"Some inlined copies of %s start at the same instruction, and give one hit between them.",
				place->function);
	}
	found->count = kept;
}

static struct error *apply_offset(const struct probe_point *point, struct probe_place *place)
{
	const struct symbol *symbol = place->symbol;
	struct target *target = place->target;
	struct site start = symbol ? symbol->site : place->site, site;
	struct image_addr address = { site__address(start).value + point->offset };
	bool is_label = symbol && symbol->kind == SYMBOL_LABEL;
	const char *function = place->function;

	if (symbol && symbol->size && point->offset >= symbol->size)
		return error__new(ERANGE, "Offset %llu is bigger than the size of %s",
				  point->offset, function);
	/* Offsets from _text run across the sections of vmlinux. */
	if (!(is_label && target->kind == TARGET_KERNEL ?
		      layout__code_at(&target->layout, address, &site) :
		      site__advance(start, point->offset, &site)) ||
	    (symbol && !symbols__at(target->symbols, site)))
		return error__new(ERANGE, "%s+%llu lies in no symbol of %s.", function,
				  point->offset, target->name);
	TRY(probe_place__in_symbol(target, symbol, site, place));
	place->function = function;
	return NULL;
}

static bool is_unnamed_part(const struct function_search *search, const struct probe_place *place)
{
	return place->kind == PLACE_ENTRY && place->symbol &&
	       symbol_name__piece(place->symbol->name) == PIECE_PART &&
	       !is_named_in_full(place->symbol, search->point->function);
}

static bool has_any_body(const struct function_search *search)
{
	vec_for_each(place, &search->found) {
		if (place->kind != PLACE_INLINED)
			return true;
	}
	return false;
}

static struct error *explain_inlined(struct function_search *search, const char *function,
				     size_t copies)
{
	const struct probe_point *point = search->point;
	const char *lack = point->is_return ? "return point" : "symbol to count an offset from";

	if (search->target->context->caveats)
		search->target->context->caveats->inlined_copies += copies;
	if (point->function.is_glob || has_any_body(search))
		context__qualify(search->target->context, function,
				 "%zu inlined %s of %s %s left out: an inlined call has no %s.",
				 copies, copies == 1 ? "copy" : "copies", function,
				 copies == 1 ? "is" : "are", lack);
	else if (point->is_return)
		return error__hint(
			error__add_line(
				error__new(ENOENT, "Failed to find \"%s%%return\",", function),
				" because %s is an inlined function and has no return point.",
				function),
			"Probe its last line, or the return of a caller.");
	else
		return error__new(ENOENT, "%s is an inlined function and has no %s.", function,
				  lack);
	return NULL;
}

/* Chooses among the pieces that share one name. */
static struct error *select_pieces(struct function_search *search, struct probe_place *pieces,
				   size_t count, struct probe_places *places)
{
	bool needs_body = search->point->is_return || search->point->offset;
	size_t copies = 0;

	for (size_t i = 0; i < count; i++) {
		struct probe_place place = pieces[i];

		if (place.kind == PLACE_INLINED && needs_body) {
			copies++;
			continue;
		}
		if (is_unnamed_part(search, &place) &&
		    !should_probe_part(&pieces[i], pieces, count, needs_body || search->no_inlines))
			continue;
		if (search->point->offset)
			TRY(apply_offset(search->point, &place));
		if (!search->point->function.is_glob)
			warn_of_shared_code(&place);
		vec__push(search->arena, places, place);
	}
	return copies ? explain_inlined(search, pieces->function, copies) : NULL;
}

struct error *find_function_places(struct target *target, const struct probe_point *point,
				   bool no_inlines, struct probe_places *places)
{
	struct probe_point versioned = *point;
	struct function_search search = { target, target->context->arena, &versioned, no_inlines };

	take_symbol_version(target, &versioned);
	TRY(add_matches(&search));
	if (!point->offset && !is_mangled(point->function.text))
		TRY(add_copies_in_thunks(target, &search.found));
	drop_twins(&search);
	drop_repeats(&search);
	for (size_t first = 0, end = 0; first < search.found.count; first = end) {
		struct probe_place *pieces = &search.found.items[first];

		while (end < search.found.count &&
		       streq(search.found.items[end].function, pieces->function))
			end++;
		TRY(select_pieces(&search, pieces, drop_chained_versions(pieces, end - first),
				  places));
	}
	return NULL;
}

void warn_of_namesakes(const struct probe_point *point, const struct probe_places *places)
{
	struct strings functions = {};
	struct context *context;

	if (point->function.is_glob || !places->count ||
	    places->items->target->kind != TARGET_PROGRAM)
		return;
	context = places->items->target->context;
	vec_for_each(place, places)
		vec__push(context->arena, &functions, place->function);
	strings__sort_unique(&functions);
	if (functions.count > 1)
		context__warn(context, "'%s' matches %zu functions: %s.", point->function.text,
			      functions.count, list_names(context->arena, &functions, "and"));
}
