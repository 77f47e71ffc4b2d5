// SPDX-License-Identifier: GPL-2.0
#include "util/value/routine/usage.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/member.h"
#include "util/place/line/body.h"
#include "util/source/trust.h"
#include "util/value/routine/macros.h"

/* A sign of several characters is several tokens. */
static bool spells(const struct token *token, const char *sign)
{
	return starts_with(token->text, sign);
}

/* Whether @token is a type or ends a value, rather than being an operator or a keyword. */
static bool is_operand(const struct token *token)
{
	return is_identifier_char(*token->text) && !token__is(token, "else") &&
	       !token__is(token, "return") && !token__is(token, "do");
}

static bool is_step(const struct token *token)
{
	return spells(token, "++") || spells(token, "--");
}

static bool is_assigning(const struct token *token)
{
	const char *sign = token->text;

	if (spells(token, "<<=") || spells(token, ">>="))
		return true;
	sign += strchr("+-*/%&|^", *sign) != NULL;
	return is_step(token) || (*sign == '=' && sign[1] != '=');
}

/* What follows the members and the indexes that start at @token. */
static const struct token *skip_parts(const struct token *token, const struct token *last)
{
	for (int depth = 0; token < last; token++) {
		if (!depth && !strchr(".[", *token->text) && !token__is(token - 1, "."))
			break;
		depth += token__is(token, "[") - token__is(token, "]");
	}
	return token;
}

static bool is_other_member(struct type *record, const struct token *name, struct bit_range bits)
{
	struct members members = {};
	ARENA(scratch);

	if (type__class(record) != TYPE_RECORD ||
	    error__ignore(type__members(&scratch, record, &members)))
		return false;
	vec_for_each(member, &members) {
		u64 start = member->offset * 8 + member->bit_offset;
		struct type type;

		if (token__is(name, member->name) && type__of(&member->die, &type))
			return start - bits.start >= bits.size &&
			       bits.start - start >= (member->bit_size ?: type__size(&type) * 8);
	}
	return false;
}

/* Gives the file that they are in, or NULL. */
static const struct source *read_tokens(struct arena *arena, struct frame *frame,
					Dwarf_Die *function, struct tokens *tokens)
{
	struct source_line declared = declared_line(frame->target, function);
	const struct source *source;

	if (!declared.file)
		return NULL;
	source = sources__get_own(target__sources(frame->target), declared.file, function);
	if (!read_function_tokens(arena, source, declared.number, NULL, tokens) ||
	    (die__equal(function, &frame->scope) &&
	     tokens->items[tokens->count - 1].line < frame->line))
		return NULL;
	return source;
}

bool read_usage(struct arena *arena, struct frame *frame, Dwarf_Die *variable,
		struct bit_range bits, struct usage *usage)
{
	const char *name = dwarf_diename(variable);
	struct tokens tokens = {}, macros = {};
	const struct source *source = read_tokens(arena, frame, &frame->scope, &tokens);
	const struct token *last;
	struct type type;
	bool is_const;

	if (!source || !name || !type__of(variable, &type))
		return false;
	is_const = type__has_qualifier(&type, DW_TAG_const_type);
	if (!is_const)
		find_macros_naming(arena, source, name, &macros);
	last = &tokens.items[tokens.count - 1];
	for (const struct token *word = tokens.items + 2; word < last; word++) {
		const struct token *rest = skip_parts(word + 1, last), *taker;

		if (tokens__contain(&macros, word))
			vec__push(arena, &usage->assignments, word->line);
		if (!token__is(word, name) || token__is_member(word) || spells(rest, "->") ||
		    (token__is(word + 1, "[") && type__class(&type) == TYPE_POINTER))
			continue;
		usage->is_address_taken |= token__is(word - 1, "&") && !is_operand(word - 2);
		if (token__is(word + 1, ".") && is_other_member(&type, word + 2, bits))
			continue;
		taker = is_const ? NULL : assigning_taker(&frame->scope, &tokens, word - 1, rest);
		if (taker ||
		    (!is_operand(word - 1) && (!token__is(word - 1, "*") || is_step(rest)) &&
		     (is_assigning(rest) || is_step(word - 2))))
			vec__push(arena, &usage->assignments, (taker ?: word)->line);
	}
	return true;
}

bool usage__assigns_between(const struct usage *usage, int first, int last)
{
	vec_for_each(line, &usage->assignments) {
		if (first <= *line && *line <= last)
			return true;
	}
	return false;
}

/* What follows @word in @expression, or NULL if it is not there. */
static const char *find_word(const char *expression, const struct token *word)
{
	for (const char *at = expression; (at = memmem(at, strlen(at), word->text, word->length));
	     at++) {
		if (is_identifier_char(*at) && (at == expression || !is_identifier_char(at[-1])) &&
		    !is_identifier_char(at[word->length]))
			return at + word->length;
	}
	return NULL;
}

/* The token before the path that @word is in, and before any "*" or "(" that opens that. */
static const struct token *before_path(const struct token *word, const struct token *first)
{
	while (word > first + 4 && token__is_member(word))
		word -= token__is(word - 1, ".") ? 2 : 3;
	while (word > first + 2 && strchr("*(", *word[-1].text) && !is_operand(word - 2))
		word--;
	return word - 1;
}

/* Whether @word, or an address in what it leads to, is an argument of a call. */
static bool is_handed_over(const struct token *word)
{
	bool is_address = token__is(word - 1, "&");

	return strchr("(,", *word[-1 - is_address].text) &&
	       (is_address || strchr(",)", *word[1].text));
}

/* A pointer that merely leads to the memory, as p does in "p->n", is not a part of it. */
static bool names_memory(struct frame *frame, const struct token *word, const char *rest)
{
	return token__is_member(word) || *rest == '.' || !strpbrk(frame->asked, ".>") ||
	       (token__is(word - 1, "*") && !is_operand(word - 2)) ||
	       (*rest != '-' && language_is_cxx(language_of(&frame->scope)));
}

bool read_memory_usage(struct arena *arena, struct frame *frame, Dwarf_Die *function,
		       struct memory_usage *usage)
{
	const struct token *word, *last;
	struct tokens tokens = {};

	if (!frame->asked || !is_written_in_c_or_cxx(function) ||
	    !read_tokens(arena, frame, function, &tokens))
		return false;
	last = &tokens.items[tokens.count - 1];
	for (word = tokens.items + 2; word < last && !token__is(word - 1, "{"); word++)
		continue;
	for (; word < last; word++) {
		const char *rest = find_word(frame->asked, word);
		const struct token *before, *after;

		if (rest && is_handed_over(word))
			vec__push(arena, &usage->handovers, word->line);
		if (!rest || !names_memory(frame, word, rest))
			continue;
		before = before_path(word, tokens.items);
		after = skip_parts(word + 1, last);
		while (!*rest && !token__is_member(word) && spells(after, "->") && after + 3 < last)
			after = skip_parts(after + 3, last);
		if (assigning_taker(function, &tokens, before, after))
			vec__push(arena, &usage->handovers, word->line);
		while (token__is(after, ")") && after < last)
			after++;
		if (is_assigning(after) || is_step(before - 1))
			vec__push(arena, &usage->assignments, word->line);
		else if (token__is(before, "&") && !is_operand(before - 1) &&
			 !token__is(before - 1, "&"))
			vec__push(arena, &usage->handovers, word->line);
	}
	return true;
}
