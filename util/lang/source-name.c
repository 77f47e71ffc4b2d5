// SPDX-License-Identifier: GPL-2.0
#include "util/lang/source-name.h"

#include "util/base/glob.h"
#include "util/base/string.h"
#include "util/syntax/function-name.h"

#define ANONYMOUS "(anonymous namespace)"
#define MAX_IMPL_DEPTH 8

static bool parse_path(struct source_name *name, struct span text, int depth);

static struct name_part *add_part(struct source_name *name, const char *word, const char *end)
{
	if (name->count == MAX_NAME_PARTS)
		return NULL;
	name->parts[name->count] = (struct name_part){ .word = { word, end - word } };
	return &name->parts[name->count++];
}

static const char *find_outside_brackets(struct span text, const char *needle)
{
	for (size_t i = 0; i < text.length; i += bracket_length(text.text + i) ?: 1) {
		if (starts_with(text.text + i, needle))
			return text.text + i;
	}
	return NULL;
}

/* What Rust puts between angle brackets: "Type", "Type as Trait" or "impl Trait for Type". */
static bool parse_impl(struct source_name *name, struct span text, int depth)
{
	const char *start = skip_prefix(text.text, "impl ") ?: text.text;
	const char *end = text.text + text.length;
	const char *as = find_outside_brackets(text, " as "),
		   *for_type = start > text.text ? find_outside_brackets(text, " for ") : NULL;
	struct span trait = {};

	if (as) {
		trait = (struct span){ as + strlen(" as "), end - as - strlen(" as ") };
		end = as;
	} else if (for_type) {
		trait = (struct span){ start, for_type - start };
		start = for_type + strlen(" for ");
	}
	/* The module that holds the impl block is no part of the method's path. */
	name->count = 0;
	if (start > end || (trait.length && trait.length > text.length) ||
	    !parse_path(name, (struct span){ start, end - start }, depth + 1))
		return false;
	name->trait = trait;
	name->type_parts = name->count;
	return true;
}

static const char *skip_word(const char *text, const char *at, const char *end)
{
	size_t length = operator_length(text, at);

	if (length)
		return at + length - (at[length - 1] == ' ');
	/* "(anonymous namespace)", "{lambda(int)#1}" and Rust's "[T]" are words too. */
	at += bracket_length(at);
	while (at < end && !strchr("<([", *at) && !starts_with(at, "::"))
		at++;
	return at;
}

static const char *parse_brackets(struct name_part *part, const char *at, const char *end)
{
	while (at < end && (!starts_with(at, "::") ||
			    (starts_with(at, "::<") && !starts_with(at, "::<impl ")))) {
		struct span group;

		at += starts_with(at, "::") ? 2 : 0;
		group = (struct span){ at, bracket_length(at) };
		if (group.length && *at == '(') {
			group.length += qualifiers_length(at + group.length);
			part->parameters = group;
		} else if (group.length && *at == '<') {
			part->arguments = group;
		}
		at += group.length ?: 1;
	}
	return at;
}

static bool parse_path(struct source_name *name, struct span text, int depth)
{
	const char *at = text.text, *end = at + text.length;

	while (at < end && depth < MAX_IMPL_DEPTH) {
		size_t impl_length = *at == '<' ? bracket_length(at) : 0;
		struct name_part *part;

		if (impl_length) {
			if (!parse_impl(name, (struct span){ at + 1, impl_length - 2 }, depth))
				return false;
			at += impl_length;
		} else {
			part = add_part(name, at, skip_word(text.text, at, end));
			if (!part)
				return false;
			at = parse_brackets(part, at + part->word.length, end);
		}
		at += starts_with(at, "::") ? 2 : 0;
	}
	return name->count && depth < MAX_IMPL_DEPTH;
}

static size_t go_separator_length(const char *at)
{
	return starts_with(at, "%2e") ? 3 : *at == '.' || *at == '/';
}

static bool parse_go_path(struct source_name *name, const char *at)
{
	while (*at) {
		bool is_pointer = starts_with(at, "(*");
		const char *word = at + (is_pointer ? 2 : *at == '(');
		struct name_part *part;

		for (at = word;
		     *at && !go_separator_length(at) && *at != ')' && !(*at == '[' && at > word);)
			at++;
		part = add_part(name, word, at);
		if (!part)
			return false;
		part->is_pointer = is_pointer;
		if (*at == '[')
			part->arguments = (struct span){ at, bracket_length(at) ?: 1 };
		at += part->arguments.length;
		at += *at == ')';
		at += go_separator_length(at);
	}
	/* This marks the calling convention of an assembly function. */
	name->count -= name->count > 1 && span__is(source_name__last(name)->word, "abi0");
	return name->count;
}

bool source_name__parse(const char *text, bool is_go, struct source_name *name)
{
	name->text = text;
	name->is_go = is_go;
	name->is_absolute = !is_go && starts_with(text, "::");
	name->count = name->type_parts = 0;
	name->trait = (struct span){};
	return is_go ? parse_go_path(name, text) :
		       parse_path(name, span_of(text + (name->is_absolute ? 2 : 0)), 0);
}

/* Scopes that the source does not name: inline namespaces, and a Go module's major version. */
static bool is_unspoken(const struct source_name *name, struct span word)
{
	if (name->is_go)
		return word.length == 2 && word.text[0] == 'v' && strchr("123456789", word.text[1]);
	return span__is(word, ANONYMOUS) || span__is(word, "__cxx11") || span__is(word, "__1") ||
	       span__is(word, "_V2");
}

void source_name__format_path(const struct source_name *name, struct strbuf *text)
{
	for (size_t i = 0; i < name->count; i++) {
		struct span word = name->parts[i].word;

		if (i && name->is_go)
			strbuf__add_char(text, word.text[-1] == '/' ? '/' : '.');
		else if (i)
			strbuf__add(text, "::");
		strbuf__add_bytes(text, word.text, word.length);
	}
}

size_t source_name__length_without_parameters(const struct source_name *name)
{
	struct span parameters = source_name__last(name)->parameters;

	return parameters.length ? (size_t)(parameters.text - name->text) : strlen(name->text);
}

/* Go compiles a generic function once for all types of a "shape", so "[int]" selects no code. */
static enum match arguments_match(bool is_go, struct span typed, struct span actual)
{
	if (!typed.length)
		return actual.length ? MATCH_LOOSE : MATCH_EXACT;
	if (is_go)
		return span__equal(typed, actual) ? MATCH_EXACT : MATCH_NONE;
	return types_match(typed, actual);
}

static enum match details_match(bool is_go, const struct name_part *typed,
				const struct name_part *actual)
{
	enum match match = arguments_match(is_go, typed->arguments, actual->arguments);

	if (typed->is_pointer && !actual->is_pointer)
		return MATCH_NONE;
	if (typed->parameters.length)
		return worse_match(match, types_match(typed->parameters, actual->parameters));
	return match;
}

/* The demangler itself writes "std::ostream" for "std::basic_ostream<char>". */
static bool words_match(const struct name_part *typed, const struct name_part *actual)
{
	return span__equal(typed->word, actual->word) ||
	       is_standard_alias(typed->word, actual->word, actual->arguments.text ?: "") ||
	       (!typed->arguments.length && is_standard_alias(actual->word, typed->word, "<char>"));
}

static bool tails_match(const struct source_name *typed, const struct source_name *actual,
			struct name_match *match)
{
	size_t left = actual->count;

	match->types = MATCH_EXACT;
	for (size_t i = typed->count; i-- > 0; left--) {
		const struct name_part *part = &typed->parts[i];

		while (left && !words_match(part, &actual->parts[left - 1])) {
			if (left == actual->count ||
			    !is_unspoken(actual, actual->parts[left - 1].word))
				return false;
			left--;
		}
		if (!left)
			return false;
		match->types = worse_match(
			match->types, details_match(typed->is_go, part, &actual->parts[left - 1]));
	}
	while (left && is_unspoken(actual, actual->parts[left - 1].word))
		left--;
	match->path = left ? MATCH_LOOSE : MATCH_EXACT;
	return match->types && !(left && typed->is_absolute);
}

static bool parse_trait(const struct source_name *name, struct source_name *trait)
{
	*trait = (struct source_name){ .text = name->text };
	return name->trait.length && parse_path(trait, name->trait, 0);
}

static bool traits_match(const struct source_name *typed, const struct source_name *actual,
			 struct name_match *match)
{
	struct source_name typed_trait, actual_trait;
	struct name_match trait_match;

	if (!parse_trait(typed, &typed_trait) || !parse_trait(actual, &actual_trait) ||
	    !tails_match(&typed_trait, &actual_trait, &trait_match))
		return false;
	match->types = worse_match(match->types, worse_match(trait_match.path, trait_match.types));
	return true;
}

/* "Trait::method" */
static bool matches_by_trait(const struct source_name *typed, const struct source_name *actual,
			     struct name_match *match)
{
	struct source_name method;

	if (!parse_trait(actual, &method))
		return false;
	for (size_t i = actual->type_parts; i < actual->count && method.count < MAX_NAME_PARTS; i++)
		method.parts[method.count++] = actual->parts[i];
	match->is_by_trait = true;
	return tails_match(typed, &method, match);
}

bool source_name__matches(const struct source_name *typed, const struct source_name *actual,
			  struct name_match *match)
{
	match->is_by_trait = false;
	if (!span__equal(source_name__last(typed)->word, source_name__last(actual)->word))
		return false;
	if (typed->trait.length)
		return tails_match(typed, actual, match) && traits_match(typed, actual, match);
	return tails_match(typed, actual, match) || matches_by_trait(typed, actual, match);
}

bool source_name__matches_glob(const struct source_name *name, const char *glob)
{
	const char *separator = name->is_go ? "/" : "::";
	STRBUF(path);

	if (glob_matches_n(glob, name->text, source_name__length_without_parameters(name)))
		return true;
	source_name__format_path(name, &path);
	for (const char *tail = strbuf__str(&path); !glob_matches(glob, tail);
	     tail += strlen(separator)) {
		tail = strstr(tail, separator);
		if (!tail)
			return false;
	}
	return true;
}
