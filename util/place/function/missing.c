// SPDX-License-Identifier: GPL-2.0
#include "util/place/function/missing.h"

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/search.h"
#include "util/elf/version.h"
#include "util/place/function/lookup.h"
#include "util/place/go.h"
#include "util/place/libraries.h"
#include "util/place/shown-name.h"
#include "util/target/locate.h"

/* A hint is worth opening more libraries than MAX_LIBRARIES, since it ends the command. */
#define MAX_NEEDED 256

/* The function exists, but not with these types. */
static bool explain_types(struct error *error, struct target *target, const char *typed)
{
	struct arena *arena = target->context->arena;
	bool is_go = strchr(typed, '.') && is_go_program(target);
	struct function_matches matches = {};
	struct strings names = {};
	struct source_name name;
	STRBUF(path);

	if (!strpbrk(typed, "(<[") || !source_name__parse(typed, is_go, &name))
		return false;
	source_name__format_path(&name, &path);
	if (error__ignore(lookup_functions(target, literal_name(strbuf__str(&path)), &matches)))
		return false;
	vec_for_each(match, &matches)
		vec__push(arena, &names, match->full_name ?: match->path);
	strings__sort_unique(&names);
	if (names.count)
		error__hint(error, "Did you mean %s?", list_names(arena, &names, "or"))->suggests =
			true;
	return names.count;
}

/* The function exists, but not in this version. */
static bool explain_version(struct error *error, struct target *target, const char *typed)
{
	struct arena *arena = target->context->arena;
	const char *name = arena__strndup(arena, typed, strcspn(typed, "@"));
	struct strings versions = {};

	elf_file__symbol_versions(target->file, arena, name, 0, &versions);
	if (versions.count)
		error__hint(error, "%s has the version%s %s.", name, versions.count > 1 ? "s" : "",
			    list_names(arena, &versions, "and"));
	return versions.count;
}

static bool has_dynamic_symbol(const struct elf_file *file, const char *name, bool is_defined)
{
	struct elf_symtab symtab;
	GElf_Sym symbol;
	size_t section;

	if (!elf_symtab__open(&symtab, file, SHT_DYNSYM))
		return false;
	for (size_t i = 1; i < symtab.count; i++) {
		if (elf_symtab__get(&symtab, i, &symbol, &section) &&
		    (symbol.st_shndx != SHN_UNDEF) == is_defined &&
		    (!is_defined || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT) &&
		    streq(symtab.names + symbol.st_name, name))
			return true;
	}
	return false;
}

/* The first library that @target asks the loader for and that has @function; or NULL. */
static const char *find_needed_library(struct target *target, const char *function)
{
	int pid = target->owner->pid ?: target->owner->namespace_pid;
	struct strings needed = {};

	read_dynamic_names(target->context->arena, target->file, DT_NEEDED, &needed);
	for (size_t i = 0; i < needed.count && i < MAX_NEEDED; i++) {
		const char *name = needed.items[i];
		struct program_path found;
		struct elf_file *library;

		if (!strchr(name, '/') &&
		    !error__ignore(locate_program(target->context, pid, name, &found)) &&
		    !error__ignore(elf_file__open(target->context->arena, found.path, &library)) &&
		    library->arch == target->arch && has_dynamic_symbol(library, function, true))
			return name;
	}
	return NULL;
}

/* A PLT stub sees only this file's direct calls, so it cannot stand in for the function. */
static bool explain_other_library(struct error *error, struct target *target, const char *typed)
{
	const char *name = arena__strndup(target->context->arena, typed, strcspn(typed, "@"));
	bool is_imported = has_dynamic_symbol(target->file, name, false);
	const char *library = NULL;

	if (!symbols__named(target->symbols, name) || is_imported)
		library = find_needed_library(target, name);
	if (is_imported)
		error__hint(error, "%s only calls %s.", path_basename(target->name), name);
	if (library)
		error__hint(error, "%s is in %s. Probe the library, with -x %s.", name, library,
			    library);
	else if (is_imported)
		error__append(error, " Probe the library that has it, with -x LIBRARY or -p PID.");
	return library || is_imported;
}

/* A name is compared by as many parts as the user gave. */
static void consider_tails(struct suggestions *suggestions, const char *name)
{
	for (const char *tail = name; *tail; tail++) {
		if (tail == name || tail[-1] == '/' || (tail[-1] == ':' && *tail != ':'))
			suggestions__consider(suggestions, tail);
		if (*tail == '<' || *tail == '(')
			break;
	}
}

struct error *explain_missing_function(struct error *error, struct target *target,
				       const struct probe_point *point)
{
	const char *typed = point->function.text;
	struct function_matches namesakes = {};
	struct suggestions suggestions;
	struct debuginfo *debuginfo;
	struct strings names = {};

	if (!typed || point->function.is_glob)
		return error;
	if (target->kind == TARGET_PROGRAM &&
	    (((point->file || strchr(typed, '@')) && explain_version(error, target, typed)) ||
	     explain_other_library(error, target, typed) || explain_types(error, target, typed)))
		return error;
	if (error__ignore(lookup_functions(target, point->function, &namesakes)) || namesakes.count)
		return error;
	suggestions = suggestions_for(typed);
	list_functions(target, false, &names);
	if (!error__ignore(target__debuginfo(target, &debuginfo)) && debuginfo)
		error__ignore(debuginfo__function_names(
			debuginfo, (struct name_pattern){ "*", true }, &names));
	vec_for_each(name, &names) {
		if (is_identifier(*name) || strchr(*name, ':') || is_go_program(target))
			consider_tails(&suggestions, *name);
		else
			suggestions__consider_n(&suggestions, *name,
						symbol_name__base_length(*name));
	}
	return error__suggest(error, &suggestions);
}
