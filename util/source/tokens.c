// SPDX-License-Identifier: GPL-2.0
#include "util/source/tokens.h"

#include "util/base/string.h"

bool token__is(const struct token *token, const char *text)
{
	return *token->text == *text && !strncmp(token->text, text, token->length) &&
	       !text[token->length];
}

bool token__equal(const struct token *a, const struct token *b)
{
	return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

bool token__matches(const struct token *token, const char *const *globs)
{
	for (; *globs; globs++) {
		if (glob_matches_n(*globs, token->text, token->length))
			return true;
	}
	return false;
}

bool token__is_member(const struct token *word)
{
	return token__is(word - 1, ".") || starts_with(word[-2].text, "->");
}

bool token__may_be_callee(const struct token *token)
{
	static const char *const keywords[] = { "if", "for", "while", "switch", "return", NULL };

	return token->length && is_identifier_char(*token->text) &&
	       !token__matches(token, keywords);
}

bool tokens__contain(const struct tokens *tokens, const struct token *wanted)
{
	vec_for_each(token, tokens) {
		if (token__equal(token, wanted))
			return true;
	}
	return false;
}

/* The closing quote of the literal that opens at @quote, or @quote itself if there is none. */
static const char *literal_end(const char *quote)
{
	for (const char *c = quote + 1; *c; c += *c == '\\' && c[1] ? 2 : 1) {
		if (*c == *quote)
			return c;
		/* Rust's lifetimes and C++'s digit separators are no literals. */
		if (*quote == '\'' && quote[1] != '\\' && c > quote + 1)
			break;
	}
	return quote;
}

static unsigned int token_length(const char *text)
{
	unsigned int length = 0;

	if (*text == '"' || *text == '\'')
		return literal_end(text) + 1 - text;
	if (strchr(":&|", *text) && text[1] == *text)
		return 2;
	while (is_identifier_char(text[length]))
		length++;
	return length ?: 1;
}

/* Moves @token on to the next of its line. At first it has the line's text and no length. */
static bool next_token(struct token *token, bool *in_comment)
{
	for (const char *c = token->text + token->length; *c; c++) {
		if (c[0] == (*in_comment ? '*' : '/') && c[1] == (*in_comment ? '/' : '*')) {
			*in_comment = !*in_comment;
			c++;
		} else if (*in_comment || strchr(BLANKS, *c)) {
			continue;
		} else if (c[0] == '/' && c[1] == '/') {
			break;
		} else {
			token->column += c - token->text;
			token->text = c;
			token->length = token_length(c);
			return true;
		}
	}
	return false;
}

static struct token line_start(const struct source *source, int number)
{
	return (struct token){ source->lines.items[number - 1], 0, number, 1 };
}

/* DWARF does not say where a function ends, and its closing brace often has no code. */
int source__function_end(const struct source *source, int first, int last_code)
{
	int count = (int)source->lines.count, depth = 0;
	bool in_comment = false;

	for (int number = first; number > 0 && number <= count; number++) {
		const char *line = source->lines.items[number - 1];
		const char *next = number < count ? source->lines.items[number] : "";

		for (struct token token = line_start(source, number);
		     next_token(&token, &in_comment);)
			depth += token__is(&token, "{") - token__is(&token, "}");
		/*
		 * Braces in both arms of an #if upset the count, so a '}' in column 1 ends it too.
		 */
		if (number >= last_code &&
		    (*line == '}' || (depth <= 0 && next[strspn(next, BLANKS)] != '{')))
			return number;
	}
	return last_code;
}

/* What follows the '#' of a directive; NULL for any other line. */
static const char *directive_at(const struct source *source, int number)
{
	const char *text = source->lines.items[number - 1];

	text += strspn(text, BLANKS);
	return *text == '#' ? text + 1 + strspn(text + 1, BLANKS) : NULL;
}

/* The line of the #elif, #else or #endif that ends the arm which opens at line @number. */
static int end_of_arm(const struct source *source, int number)
{
	int depth = 0;

	while ((size_t)++number < source->lines.count) {
		const char *directive = directive_at(source, number) ?: "";

		depth += starts_with(directive, "if") - starts_with(directive, "endif");
		if (depth < 0 || (!depth && starts_with(directive, "el")))
			break;
	}
	return number;
}

/* The last line to skip: that of the directive at @number, or of its arm if it was not compiled. */
static int skip_directive(const struct source *source, int number,
			  const struct line_numbers *compiled)
{
	const char *directive = directive_at(source, number);

	if (compiled && (starts_with(directive, "if") || starts_with(directive, "el"))) {
		int end = end_of_arm(source, number);
		bool is_compiled = false;

		vec_for_each(line, compiled)
			is_compiled |= number < *line && *line < end;
		if (!is_compiled)
			return end - 1;
	}
	while ((size_t)number < source->lines.count &&
	       ends_with(source->lines.items[number - 1], "\\"))
		number++;
	return number;
}

bool read_next_macro(struct arena *arena, const struct source *source, int *number,
		     struct tokens *tokens)
{
	bool in_comment = false;

	do {
		if ((size_t)++ * number > source->lines.count)
			return false;
	} while (!starts_with(directive_at(source, *number) ?: "", "define"));
	tokens->count = 0;
	for (int line = *number, last = skip_directive(source, line, NULL); line <= last; line++) {
		for (struct token token = line_start(source, line);
		     next_token(&token, &in_comment);)
			vec__push(arena, tokens, token);
	}
	return true;
}

struct lexer lexer__open(const struct source *source, int first,
			 const struct line_numbers *compiled)
{
	return (struct lexer){ source, compiled, { "", .line = first - 1 } };
}

bool lexer__next(struct lexer *lexer)
{
	const struct source *source = lexer->source;
	struct token *token = &lexer->token;

	while (!next_token(token, &lexer->in_comment)) {
		int number = token->line + 1, nesting;
		const char *directive;

		if (number < 1 || (size_t)number > source->lines.count)
			return false;
		*token = line_start(source, number);
		directive = lexer->in_comment ? NULL : directive_at(source, number);
		if (!directive)
			continue;
		nesting = starts_with(directive, "if") - starts_with(directive, "endif");
		lexer->open_conditions += nesting;
		lexer->later_arms += lexer->later_arms ? nesting : starts_with(directive, "el");
		*token = (struct token){ "",
					 .line = skip_directive(source, number, lexer->compiled) };
	}
	return true;
}

bool read_function_tokens(struct arena *arena, const struct source *source, int first,
			  const struct line_numbers *compiled, struct tokens *tokens)
{
	struct lexer lexer = lexer__open(source, first, compiled);
	int depth = 0;

	while (lexer__next(&lexer)) {
		char first_char = *vec__push(arena, tokens, lexer.token)->text;

		depth += (bool)strchr("{(", first_char) - (bool)strchr("})", first_char);
		if (depth < 0 || (!depth && strchr(";}", first_char)))
			return !depth && first_char == '}';
	}
	return false;
}
