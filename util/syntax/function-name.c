// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/function-name.h"

#include "util/syntax/word.h"

#define NAME_ENDS WHITE_SPACE ";:+@%="
#define MAX_BRACKET_DEPTH 256

/* Longer signs come before those that they start with. */
static const struct {
	const char *sign;
	const char *word;
} operators[] = {
	{ "<=>", "compare" },
	{ "->*", "arrow_star" },
	{ "<<=", "shl_assign" },
	{ ">>=", "shr_assign" },
	{ "()", "call" },
	{ "[]", "index" },
	{ "->", "arrow" },
	{ "++", "increment" },
	{ "--", "decrement" },
	{ "<<", "shl" },
	{ ">>", "shr" },
	{ "<=", "le" },
	{ ">=", "ge" },
	{ "==", "eq" },
	{ "!=", "ne" },
	{ "&&", "and" },
	{ "||", "or" },
	{ "+=", "plus_assign" },
	{ "-=", "minus_assign" },
	{ "*=", "star_assign" },
	{ "/=", "div_assign" },
	{ "%=", "mod_assign" },
	{ "&=", "and_assign" },
	{ "|=", "or_assign" },
	{ "^=", "xor_assign" },
	{ "+", "plus" },
	{ "-", "minus" },
	{ "*", "star" },
	{ "/", "div" },
	{ "%", "mod" },
	{ "&", "bitand" },
	{ "|", "bitor" },
	{ "^", "xor" },
	{ "~", "compl" },
	{ "!", "not" },
	{ "=", "assign" },
	{ "<", "lt" },
	{ ">", "gt" },
	{ ",", "comma" },
};

/* In "operator%return" and "operator+4" the sign belongs to the probe syntax. */
const char *operator_word(const char *text, size_t *length)
{
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++) {
		const char *rest = skip_prefix(text, operators[i].sign);

		if (rest && !is_identifier_char(*rest)) {
			*length = rest - text;
			return operators[i].word;
		}
	}
	return NULL;
}

/* What follows the first of @words that @text starts with, whole; or NULL. */
static const char *skip_word(const char *text, const char *const *words)
{
	for (; *words; words++) {
		const char *rest = skip_prefix(text, *words);

		if (rest && !is_identifier_char(*rest))
			return rest;
	}
	return NULL;
}

/* The type of a conversion operator. Probe arguments may follow it after a space. */
static const char *skip_type(const char *text)
{
	static const char *const more[] = { " const", " volatile", " char",   " short", " int",
					    " long",  " __int128", " double", NULL };

	for (const char *next = text;; text = next) {
		if (is_identifier_char(*text) || *text == '*' || *text == '&')
			next = text + 1;
		else if (starts_with(text, "::"))
			next = text + 2;
		else if (*text == '<')
			next = text + bracket_length(text);
		else
			next = skip_word(text, more) ?: text;
		if (next == text)
			return text;
	}
}

/* The end of "operator" and its sign at @at, or NULL. */
static const char *skip_operator_sign(const char *text, const char *at)
{
	const char *rest = *at == 'o' ? skip_prefix(at, "operator") : NULL;
	size_t length;

	if (!rest || (at > text && is_identifier_char(at[-1])) || !operator_word(rest, &length))
		return NULL;
	return rest + length;
}

size_t operator_length(const char *text, const char *at)
{
	static const char *const words[] = { " new[]",	" new",	     " delete[]",
					     " delete", " co_await", NULL };
	const char *rest = *at == 'o' ? skip_prefix(at, "operator") : NULL, *end;

	if (!rest || (at > text && is_identifier_char(at[-1])))
		return 0;
	end = skip_operator_sign(text, at);
	/* A space keeps template arguments off the sign: "operator< <int>". */
	if (end)
		return end + starts_with(end, " <") - at;
	end = skip_word(rest, words);
	if (!end && starts_with(rest, "\"\"")) {
		end = rest + 2 + (rest[2] == ' ');
		end += word_length(end);
	}
	if (!end && *rest == ' ' && at > text && at[-1] == ':' && is_identifier_char(rest[1]))
		end = skip_type(rest + 1);
	return end ? end - at : 0;
}

static char closing_bracket(char c)
{
	static const char pairs[] = "()<>[]{}";
	const char *found = c ? strchr(pairs, c) : NULL;

	return found && (found - pairs) % 2 == 0 ? found[1] : '\0';
}

size_t bracket_length(const char *text)
{
	char expected[MAX_BRACKET_DEPTH];
	size_t depth = 0;

	if (!closing_bracket(*text))
		return 0;
	for (const char *c = text; *c && depth < MAX_BRACKET_DEPTH; c++) {
		bool in_angles = !depth || expected[depth - 1] == '>';
		const char *sign_end = in_angles ? skip_operator_sign(text, c) : NULL;

		if (sign_end)
			c = sign_end - 1;
		else if ((*c == '\\' && c[1]) || starts_with(c, "->") ||
			 (*c == '<' && c > text && c[-1] == ')' && c[1] == '('))
			c += *c != '<';
		else if (closing_bracket(*c) && (*c != '<' || in_angles))
			expected[depth++] = closing_bracket(*c);
		else if (depth && *c == expected[depth - 1] && !--depth)
			return c + 1 - text;
	}
	return 0;
}

size_t qualifiers_length(const char *text)
{
	static const char *const words[] = { "const", "volatile", "&&", "&", NULL };
	const char *end = text, *next;

	while ((next = skip_word(end + (*end == ' '), words)))
		end = next;
	return end - text;
}

/* "[a-z]" is a set of characters, unlike C++'s "[abi:cxx11]" and Go's "main.Max[int]". */
static bool is_character_set(const char *text, const char *at)
{
	if (*at != '[' || starts_with(at, "[abi:"))
		return false;
	if (at == text || !memchr(text, '.', at - text) || !is_identifier_char(at[-1]))
		return true;
	return at[1] == '!' || (at[1] >= '0' && at[1] <= '9') || (at[1] && at[2] == '-');
}

/* How many bytes at @at stand for themselves, whatever they would mean elsewhere. */
static size_t protected_length(const char *text, const char *at)
{
	size_t length = operator_length(text, at);

	if (length || is_identifier_char(*at))
		return length;
	if (starts_with(at, "::") || starts_with(at, "@@"))
		return 2;
	/* Go writes a dot in the last word of an import path like this. */
	if (starts_with(at, "%2e"))
		return 3;
	length = is_character_set(text, at) ? 0 : bracket_length(at);
	return length && *at == '(' ? length + qualifiers_length(at + length) : length;
}

size_t function_name_length(const char *text)
{
	const char *at = text;

	while (*at) {
		size_t length = *at == '\\' && at[1] ? 2 : protected_length(text, at);

		if (!length && strchr(NAME_ENDS, *at))
			break;
		at += length ?: 1;
	}
	return at - text;
}

struct name_pattern function_name__pattern(struct arena *arena, const char *text, size_t length)
{
	const char *name = arena__strndup(arena, text, length), *protected_end = name;
	STRBUF(plain);
	STRBUF(glob);

	for (const char *at = name; *at; at++) {
		bool is_escaped = *at == '\\' && at[1];

		if (at >= protected_end)
			protected_end = at + protected_length(name, at);
		at += is_escaped;
		if ((is_escaped || at < protected_end) && strchr("*?[\\", *at))
			strbuf__add_char(&glob, '\\');
		strbuf__add_char(&glob, *at);
		strbuf__add_char(&plain, *at);
	}
	if (is_glob(strbuf__str(&glob)))
		return (struct name_pattern){ arena__strdup(arena, glob.text), true };
	return literal_name(arena__strdup(arena, strbuf__str(&plain)));
}

void function_name__format(const char *name, struct strbuf *text)
{
	bool has_backslash = strchr(name, '\\');

	for (const char *at = name; *at;) {
		size_t length = protected_length(name, at);

		/* Brackets do not protect a backslash. A name with one is escaped throughout. */
		if (has_backslash)
			length = 0;
		/* A version after one '@' is read as a file, and told from one later. */
		if (!length && *at != '@' &&
		    strchr(has_backslash ? NAME_ENDS "*?[\\\"'(<{" : NAME_ENDS "*?[\\\"'", *at))
			strbuf__add_char(text, '\\');
		strbuf__add_bytes(text, at, length ?: 1);
		at += length ?: 1;
	}
}
