// SPDX-License-Identifier: GPL-2.0
#include "util/place/function/lookup.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/elf/version.h"
#include "util/lang/demangle.h"
#include "util/lang/die-name.h"
#include "util/place/go.h"
#include "util/place/shown-name.h"

struct lookup {
	struct target *target;
	struct arena *arena;
	struct debuginfo *debuginfo; /* NULL if there is none */
	struct name_pattern pattern;
	struct function_matches *matches;
	const char *file;
	const struct unit_choice *units; /* those about @file */
};

bool is_named_in_full(const struct symbol *symbol, struct name_pattern pattern)
{
	if (pattern.is_glob && !strchr(pattern.text, '.'))
		return false;
	return name_pattern__matches(pattern, symbol->name);
}

const char *path_of_symbol(struct arena *arena, const char *symbol)
{
	struct source_name name;
	STRBUF(full_name);
	STRBUF(path);

	if (!demangle(symbol, &full_name) || !source_name__parse(full_name.text, false, &name))
		return arena__strndup(arena, symbol, symbol_name__base_length(symbol));
	source_name__format_path(&name, &path);
	return arena__strdup(arena, strbuf__str(&path));
}

static bool has_source_names(const struct lookup *lookup)
{
	return !is_mangled(lookup->pattern.text) &&
	       !ends_with(lookup->pattern.text, GO_ASSEMBLY_SUFFIX) &&
	       (lookup->target->kind == TARGET_PROGRAM || demangles(lookup->target) ||
		strstr(lookup->pattern.text, "::"));
}

/* Whether @symbol is left to find_source_names(). Here, a glob would match its mangled types. */
static bool has_source_name(const struct lookup *lookup, const struct symbol *symbol, bool has_go)
{
	if (!has_source_names(lookup))
		return false;
	if (is_mangled(symbol->name))
		return lookup->pattern.is_glob;
	return has_go && symbol->kind == SYMBOL_FUNCTION &&
	       (memchr(symbol->name, '.', symbol_name__base_length(symbol->name)) ||
		symbol_name__piece(symbol->name) == PIECE_COLD);
}

static bool is_of_other_file(const struct lookup *lookup, const struct symbol *symbol)
{
	return lookup->units && symbol->kind == SYMBOL_FUNCTION && symbol->size &&
	       !streq(path_basename(symbol->source_file ?: ""), path_basename(lookup->file)) &&
	       unit_choice__leaves_out(lookup->units, site__address(symbol->site));
}

static void add_symbols(struct lookup *lookup)
{
	bool has_go = is_go_program(lookup->target);
	struct name_pattern pattern = lookup->pattern;
	struct symbol_list symbols = {};

	symbols__find(lookup->target->symbols, pattern, &symbols);
	vec_for_each(item, &symbols) {
		const struct symbol *symbol = *item;

		if (symbol->kind == SYMBOL_DATA ||
		    (symbol->kind == SYMBOL_LABEL && pattern.is_glob) ||
		    has_source_name(lookup, symbol, has_go) || is_of_other_file(lookup, symbol))
			continue;
		if (symbol_name__piece(symbol->name) > PIECE_PART &&
		    !is_named_in_full(symbol, pattern))
			continue;
		vec__push(lookup->arena, lookup->matches,
			  (struct function_match){
				  symbol, .path = path_of_symbol(lookup->arena, symbol->name),
				  .quality = { MATCH_EXACT, MATCH_EXACT } });
	}
}

/* The subprograms and inlined copies that a symbol of this name would hold. */
static void add_mangled_dies(struct lookup *lookup)
{
	const char *symbol = lookup->pattern.text, *path = path_of_symbol(lookup->arena, symbol);
	struct function_matches namesakes = {};

	if (lookup->pattern.is_glob || is_mangled(path))
		return;
	error__ignore(find_source_names(lookup->target,
					literal_name(arena__printf(lookup->arena, "::%s", path)),
					&namesakes));
	vec_for_each(match, &namesakes) {
		if (!match->symbol && streq_or_null(die__linkage_name(&match->die), symbol))
			vec__push(lookup->arena, lookup->matches, *match);
	}
}

static struct error *add_c_dies(struct lookup *lookup)
{
	struct dies functions = {};

	if (lookup->debuginfo)
		TRY(debuginfo__find_functions_in(lookup->debuginfo, lookup->units, lookup->pattern,
						 &functions));
	vec_for_each(function, &functions)
		vec__push(lookup->arena, lookup->matches,
			  (struct function_match){ .die = *function,
						   .path = dwarf_diename(function) });
	return NULL;
}

/* #[no_mangle] and extern "C" leave a function in its scope, and give its symbol the bare name. */
static void join_unmangled(struct lookup *lookup)
{
	struct strmap paths = {};

	vec_for_each(match, lookup->matches) {
		const char *name = match->symbol ? match->symbol->name : dwarf_diename(&match->die);

		if (match->symbol)
			strmap__set(lookup->arena, &paths, name, (void *)match->path);
		else if (name && !die__linkage_name(&match->die) &&
			 dwarf_hasattr_integrate(&match->die, DW_AT_external))
			match->path = strmap__get(&paths, name) ?: match->path;
	}
}

static struct error *add_dies_and_source_names(struct lookup *lookup)
{
	if (is_mangled(lookup->pattern.text))
		add_mangled_dies(lookup);
	if (has_source_names(lookup) && needs_source_names(lookup->target, lookup->pattern)) {
		TRY(find_source_names(lookup->target, lookup->pattern, lookup->matches));
		join_unmangled(lookup);
		return NULL;
	}
	TRY(add_c_dies(lookup));
	/* Templates that are inlined everywhere leave no symbol to tell the language by. */
	if (has_source_names(lookup) && !lookup->matches->count && !lookup->pattern.is_glob)
		return find_source_names(lookup->target, lookup->pattern, lookup->matches);
	return NULL;
}

static bool subprogram_of(const struct lookup *lookup, const struct symbol *symbol,
			  Dwarf_Die *subprogram)
{
	return lookup->debuginfo && symbol->kind == SYMBOL_FUNCTION &&
	       debuginfo__subprogram_at(lookup->debuginfo, site__address(symbol->site), subprogram);
}

static bool has_die_of(const struct function_matches *matches, Dwarf_Die *origin)
{
	vec_for_each(match, matches) {
		Dwarf_Die other = match->symbol ? (Dwarf_Die){} : die__origin(&match->die);

		if (die__equal(&other, origin))
			return true;
	}
	return false;
}

/*
 * Adds the DIEs that describe a symbol's function under another name. DWARF knows malloc(), with
 * its inlined copies and its parts, only as __libc_malloc(). The same is needed for a lambda, whose
 * number gcc puts only in the symbol, and for a symbol that cannot be demangled.
 */
static struct error *add_dies_of_alias(struct lookup *lookup, struct function_match alias)
{
	struct dies namesakes = {};
	Dwarf_Die subprogram, origin;
	bool needs_symbol = (alias.path && strstr(alias.path, "{lambda")) ||
			    (alias.symbol && is_beyond_demangler(alias.symbol->name));

	if (!alias.symbol || (!alias.symbol->is_global && !needs_symbol) ||
	    !subprogram_of(lookup, alias.symbol, &subprogram) || !dwarf_diename(&subprogram))
		return NULL;
	origin = die__origin(&subprogram);
	if (die__equal(&origin, &subprogram) || has_die_of(lookup->matches, &origin) ||
	    (is_mangled(alias.symbol->name) && !needs_symbol))
		return NULL;
	TRY(debuginfo__find_functions(lookup->debuginfo, literal_name(dwarf_diename(&subprogram)),
				      &namesakes));
	vec_for_each(function, &namesakes) {
		Dwarf_Die other = die__origin(function);

		if (die__equal(&other, &origin))
			vec__push(lookup->arena, lookup->matches,
				  (struct function_match){ .die = *function, .path = alias.path });
	}
	return NULL;
}

static bool has_version(const struct lookup *lookup, const struct symbol *symbol,
			const char *version)
{
	const char *own = strrchr(symbol->name, '@');
	struct strings versions = {};

	if (own)
		return streq(own + 1, version);
	elf_file__symbol_versions(lookup->target->file, lookup->arena, symbol->name,
				  site__address(symbol->site).value + symbol->is_thumb, &versions);
	return strings__contains(&versions, version);
}

static void keep_version(struct lookup *lookup, const char *version)
{
	struct function_matches *matches = lookup->matches;
	size_t kept = 0;

	vec_for_each(match, matches) {
		if (match->symbol && has_version(lookup, match->symbol, version))
			matches->items[kept++] = *match;
	}
	matches->count = kept;
}

void take_symbol_version(struct target *target, struct probe_point *point)
{
	if (target->kind != TARGET_PROGRAM || !point->file || !point->function.text)
		return;
	/* In "f@plt", "plt" is no version, but nor is it a source file. */
	if (!elf_file__defines_version(target->file, point->file) && !streq(point->file, "plt") &&
	    !symbols__named(target->symbols, arena__printf(target->context->arena, "%s@%s",
							   point->function.text, point->file)))
		return;
	point->function.text =
		arena__printf(target->context->arena, "%s@%s", point->function.text, point->file);
	point->file = NULL;
}

struct error *lookup_functions_in(struct target *target, struct name_pattern pattern,
				  const char *file, struct function_matches *matches)
{
	struct lookup lookup = { target, target->context->arena, NULL, pattern, matches, file };
	const char *version = target->kind == TARGET_PROGRAM ? strrchr(pattern.text, '@') : NULL;

	/* A linker's stub has the version of its target in its own name. */
	if (version && symbol_name__piece(pattern.text) == PIECE_PADDING)
		version = NULL;
	if (version)
		lookup.pattern.text =
			arena__strndup(lookup.arena, pattern.text, strcspn(pattern.text, "@"));
	TRY(target__debuginfo(target, &lookup.debuginfo));
	if (lookup.debuginfo && target->kind != TARGET_PROGRAM)
		debuginfo__expect_functions(lookup.debuginfo, lookup.pattern);
	if (lookup.debuginfo && file && pattern.is_glob)
		lookup.units = debuginfo__units_about(lookup.debuginfo, file);
	add_symbols(&lookup);
	TRY(add_dies_and_source_names(&lookup));
	if (version)
		keep_version(&lookup, version + 1);
	if (target->kind != TARGET_PROGRAM || pattern.is_glob)
		return NULL;
	for (size_t i = 0, count = matches->count; i < count; i++)
		TRY(add_dies_of_alias(&lookup, matches->items[i]));
	return NULL;
}

struct error *lookup_functions(struct target *target, struct name_pattern pattern,
			       struct function_matches *matches)
{
	return lookup_functions_in(target, pattern, NULL, matches);
}

struct error *lookup_function_dies(struct target *target, struct name_pattern pattern,
				   struct dies *found)
{
	struct lookup lookup = { target, target->context->arena };
	struct function_matches matches = {};
	struct strmap seen = {};

	TRY(target__debuginfo(target, &lookup.debuginfo));
	TRY(lookup_functions(target, pattern, &matches));
	vec_for_each(match, &matches) {
		const char *key;

		if (match->symbol && !subprogram_of(&lookup, match->symbol, &match->die))
			continue;
		key = arena__printf(lookup.arena, "%p", match->die.addr);
		if (!strmap__get(&seen, key))
			vec__push(lookup.arena, found, match->die);
		strmap__set(lookup.arena, &seen, key, key);
	}
	return NULL;
}
