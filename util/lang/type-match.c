// SPDX-License-Identifier: GPL-2.0
/* Users, the demangler and each compiler's DWARF all spell one type differently. */
#include "util/lang/type-match.h"

#include "util/base/string.h"
#include "util/base/vec.h"

DEFINE_VEC(type_tokens, struct span);

/* Words that may stand on either side of a type's name. They are moved behind it, in this order. */
static const char *const movable_words[] = { "int", "unsigned", "signed", "const", "volatile" };

enum {
	WORD_INT = 1 << 0,
	WORD_UNSIGNED = 1 << 1,
	WORD_SIGNED = 1 << 2,
};

#define MAX_TEMPLATE_DEPTH 64

static struct span next_token(struct span *rest)
{
	struct span token;

	while (rest->length && *rest->text == ' ')
		*rest = (struct span){ rest->text + 1, rest->length - 1 };
	token = (struct span){ rest->text, 0 };
	while (token.length < rest->length && is_identifier_char(token.text[token.length]))
		token.length++;
	if (!token.length && rest->length)
		token.length = span__starts_with(*rest, "::") ? 2 : 1;
	if (token.length)
		*rest = (struct span){ rest->text + token.length, rest->length - token.length };
	return token;
}

static unsigned int movable_bit(struct span token)
{
	for (size_t i = 0; i < ARRAY_SIZE(movable_words); i++) {
		if (span__is(token, movable_words[i]))
			return 1U << i;
	}
	return 0;
}

static bool ends_in(const struct type_tokens *tokens, const char *word)
{
	return tokens->count && span__is(tokens->items[tokens->count - 1], word);
}

static void add_moved_words(struct arena *arena, struct type_tokens *tokens, unsigned int *words)
{
	if ((*words & WORD_UNSIGNED) || ends_in(tokens, "long") || ends_in(tokens, "short"))
		*words &= ~WORD_INT;
	for (size_t i = 0; i < ARRAY_SIZE(movable_words); i++) {
		if (*words & (1U << i))
			vec__push(arena, tokens, span_of(movable_words[i]));
	}
	*words = 0;
}

static void split_types(struct arena *arena, struct span text, struct type_tokens *tokens)
{
	unsigned int moved[MAX_TEMPLATE_DEPTH] = {};
	struct span token;
	size_t depth = 0;

	while ((token = next_token(&text)).length) {
		moved[depth] |= movable_bit(token);
		if (movable_bit(token) || span__is(token, "struct") || span__is(token, "class"))
			continue;
		if (strchr("*&,()[]>", *token.text))
			add_moved_words(arena, tokens, &moved[depth]);
		if (*token.text == ')' && ends_in(tokens, "void") && tokens->count == 2)
			tokens->count--;
		vec__push(arena, tokens, token);
		depth += *token.text == '<' && depth + 1 < MAX_TEMPLATE_DEPTH;
		depth -= *token.text == '>' && depth;
	}
	add_moved_words(arena, tokens, &moved[depth]);
}

/* The index after the '>' that closes the template arguments which @index lies in. */
static size_t leave_arguments(const struct type_tokens *tokens, size_t index)
{
	for (size_t depth = 1; depth && index < tokens->count; index++)
		depth += span__is(tokens->items[index], "<") - span__is(tokens->items[index], ">");
	return index;
}

bool is_standard_alias(struct span alias, struct span word, const char *arguments)
{
	const size_t prefix = strlen("basic_");

	return span__starts_with(word, "basic_") &&
	       span__equal(alias, (struct span){ word.text + prefix, word.length - prefix }) &&
	       (starts_with(arguments, "<char,") || starts_with(arguments, "<char>"));
}

static bool token_matches(struct span typed, struct span actual)
{
	return span__equal(typed, actual) ||
	       is_standard_alias(typed, actual, actual.text + actual.length);
}

/* The index after what the user may have left out at @index, before @wanted; 0 if nothing. */
static size_t skip_omitted(const struct type_tokens *actual, size_t index, struct span wanted)
{
	struct span token = actual->items[index];

	if (index + 1 < actual->count && span__is(actual->items[index + 1], "::"))
		return index + 2;
	if (span__is(token, "<"))
		return leave_arguments(actual, index + 1);
	/* Template arguments that have defaults. */
	if (span__is(token, ",") && span__is(wanted, ">"))
		return leave_arguments(actual, index) - 1 > index ?
			       leave_arguments(actual, index) - 1 :
			       0;
	return 0;
}

enum match types_match(struct span typed, struct span actual)
{
	struct type_tokens wanted = {}, found = {};
	enum match match = MATCH_EXACT;
	size_t next = 0;
	ARENA(scratch);

	if (span__equal(typed, actual))
		return MATCH_EXACT;
	split_types(&scratch, typed, &wanted);
	split_types(&scratch, actual, &found);
	vec_for_each(token, &wanted) {
		while (next < found.count && !token_matches(*token, found.items[next])) {
			next = skip_omitted(&found, next, *token) ?: found.count;
			match = MATCH_LOOSE;
		}
		if (next++ >= found.count)
			return MATCH_NONE;
	}
	return next == found.count ? match : MATCH_LOOSE;
}
