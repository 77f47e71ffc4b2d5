// SPDX-License-Identifier: GPL-2.0
/*
 * Finds functions by their names in C++, Rust and Go. To demangle all of a large program would take
 * seconds. So one word of the name is the "needle", and only symbols that contain it are demangled
 * and compared:
 *
 *	Box::area(int)  ->  "area"  ->  _ZN6shapes3Box4areaEi  ->  shapes::Box::area(int)
 */
#include "util/place/function/match.h"

#include "util/base/idmap.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/lang/demangle.h"
#include "util/lang/die-name.h"
#include "util/place/go.h"

/* The symbols of a target that are in those languages. They are collected once. */
struct source_symbols {
	struct symbol_list mangled;
	struct symbol_list go;
};

struct symbol_search {
	struct target *target;
	struct arena *arena;
	struct name_pattern pattern;
	bool is_go;
	struct source_name typed; /* not for a glob */
	const char *needle;	  /* every symbol that matches holds this */
	struct function_matches *matches;
};

static const struct source_symbols *source_symbols_of(struct target *target)
{
	struct source_symbols *known = target->source_symbols;

	if (known)
		return known;
	known = target->source_symbols = arena__new(target->context->arena, struct source_symbols);
	symbols__find(target->symbols, (struct name_pattern){ "_Z*", true }, &known->mangled);
	symbols__find(target->symbols, (struct name_pattern){ "_R*", true }, &known->mangled);
	if (is_go_program(target))
		symbols__find(target->symbols, (struct name_pattern){ "*.*", true }, &known->go);
	return known;
}

bool needs_source_names(struct target *target, struct name_pattern pattern)
{
	const struct source_symbols *symbols = source_symbols_of(target);

	return symbols->mangled.count || symbols->go.count || strpbrk(pattern.text, ":(<");
}

/* Words that a mangled name may hold in some other form. */
static bool is_abbreviated(struct span word)
{
	static const char all[] = "operator std allocator basic_string basic_istream basic_ostream "
				  "basic_iostream anonymous namespace lambda closure unnamed";

	return memmem(all, sizeof(all), word.text, word.length);
}

/* The longest run of plain letters in @text, up to the first bracket or operator. */
static const char *longest_word(struct arena *arena, struct span text)
{
	struct span best = { "" };

	for (size_t i = 0, length; i < text.length && !strchr("<([{", text.text[i]);
	     i += length ?: 1) {
		struct span word = { text.text + i };

		while (i + word.length < text.length && is_identifier_char(word.text[word.length]))
			word.length++;
		length = word.length;
		if (span__is(word, "operator") || (u8)word.text[length] >= 0x80)
			break;
		if (length > best.length && !is_abbreviated(word))
			best = word;
	}
	return arena__strndup(arena, best.text, best.length);
}

static const char *choose_needle(const struct symbol_search *search)
{
	const char *needle = "";

	if (search->pattern.is_glob)
		return longest_word(search->arena, span_of(search->pattern.text));
	for (size_t i = search->typed.count; i-- > 0 && !*needle;)
		needle = longest_word(search->arena, search->typed.parts[i].word);
	return needle;
}

static void consider(struct symbol_search *search, const char *full_name,
		     struct function_match match)
{
	struct source_name name;
	STRBUF(path);

	match.quality = (struct name_match){ MATCH_EXACT, MATCH_EXACT };
	if (!source_name__parse(full_name, search->is_go, &name) ||
	    !(search->pattern.is_glob ?
		      source_name__matches_glob(&name, search->pattern.text) :
		      source_name__matches(&search->typed, &name, &match.quality)))
		return;
	source_name__format_path(&name, &path);
	match.path = arena__strdup(search->arena, strbuf__str(&path));
	match.full_name = arena__strdup(search->arena, full_name);
	match.is_go = search->is_go;
	vec__push(search->arena, search->matches, match);
}

static void search_symbols(struct symbol_search *search, const struct symbol_list *symbols)
{
	STRBUF(name);

	vec_for_each(item, symbols) {
		const struct symbol *symbol = *item;
		struct function_match match = { symbol };

		if (symbol->kind > SYMBOL_IFUNC || !strstr(symbol->name, search->needle))
			continue;
		strbuf__truncate(&name, 0);
		if (search->is_go)
			consider(search, symbol->name, match);
		else if (symbol_name__piece(symbol->name) <= PIECE_PART &&
			 demangle(symbol->name, &name))
			consider(search, name.text, match);
	}
}

static const char *escape_glob(struct arena *arena, struct span text)
{
	STRBUF(escaped);

	for (size_t i = 0; i < text.length; i++) {
		if (strchr("*?[\\", text.text[i]))
			strbuf__add_char(&escaped, '\\');
		strbuf__add_char(&escaped, text.text[i]);
	}
	return arena__strdup(arena, strbuf__str(&escaped));
}

/* DW_AT_name is the whole name in Go. Elsewhere it is the last part, with template arguments. */
static size_t own_name_patterns(const struct symbol_search *search, struct name_pattern patterns[2])
{
	struct arena *arena = search->arena;
	struct span word;

	patterns[0] = (struct name_pattern){ "*", true };
	if (search->is_go)
		patterns[0].text = arena__printf(arena, "*%s*", search->needle);
	if (search->is_go || search->pattern.is_glob)
		return 1;
	word = source_name__last(&search->typed)->word;
	/* Compilers disagree with the demangler on how to spell closures and conversions. */
	if (span__starts_with(word, "{") || span__starts_with(word, "operator ")) {
		patterns[0].text = *word.text == '{' ? "{*" : "operator *";
		return 1;
	}
	patterns[0] = literal_name(arena__strndup(arena, word.text, word.length));
	patterns[1] = (struct name_pattern){
		arena__printf(arena, span__starts_with(word, "operator") ? "%s[ <]*" : "%s<*",
			      escape_glob(arena, word)),
		true
	};
	return 2;
}

/* Naming a function without a symbol takes a walk through its unit, and copies are many. */
static const char *name_once(struct arena *arena, struct idmap *names, Dwarf_Die *function)
{
	uintptr_t key = (uintptr_t)die__origin(function).addr;
	const char *known = idmap__get(names, key);
	STRBUF(name);

	if (known && dwarf_tag(function) == DW_TAG_inlined_subroutine)
		return known;
	die__format_function_name(function, &name);
	known = arena__strdup(arena, strbuf__str(&name));
	if (dwarf_tag(function) == DW_TAG_inlined_subroutine)
		idmap__set(names, key, (void *)known);
	return known;
}

static struct error *search_dwarf(struct symbol_search *search)
{
	struct name_pattern patterns[2];
	size_t count = own_name_patterns(search, patterns);
	bool has_go = is_go_program(search->target);
	struct debuginfo *debuginfo;
	struct dies functions = {};
	struct idmap names = {};
	ARENA(scratch);

	TRY(target__debuginfo(search->target, &debuginfo));
	for (size_t i = 0; debuginfo && i < count; i++)
		TRY(debuginfo__find_functions(debuginfo, patterns[i], &functions));
	vec_for_each(function, &functions) {
		const char *symbol = die__linkage_name(function);

		if ((symbol && is_mangled(symbol) && !strstr(symbol, search->needle)) ||
		    (has_go && die__is_go(function) != search->is_go))
			continue;
		consider(search, name_once(&scratch, &names, function),
			 (struct function_match){ .die = *function });
	}
	idmap__release(&names, NULL);
	return NULL;
}

static struct error *search_language(struct symbol_search *search,
				     const struct symbol_list *symbols)
{
	if (!search->pattern.is_glob &&
	    !source_name__parse(search->pattern.text, search->is_go, &search->typed))
		return NULL;
	search->needle = choose_needle(search);
	search_symbols(search, symbols);
	return search_dwarf(search);
}

struct error *find_source_names(struct target *target, struct name_pattern pattern,
				struct function_matches *matches)
{
	const struct source_symbols *symbols = source_symbols_of(target);
	struct symbol_search search = { target, target->context->arena, pattern,
					.matches = matches };
	bool is_go_name = pattern.is_glob || strchr(pattern.text, '.');

	TRY(search_language(&search, &symbols->mangled));
	search.is_go = true;
	if (symbols->go.count && (is_go_name || !matches->count))
		TRY(search_language(&search, &symbols->go));
	return choose_source_names(target, pattern, matches);
}
