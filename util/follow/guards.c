// SPDX-License-Identifier: GPL-2.0
#include "util/follow/guards.h"

#include "util/base/string.h"

struct guard {
	const struct token *start, *body, *end;
};

/* The token behind the first @closing that is outside the brackets from @token on. */
static const struct token *skip_past(const struct token *token, const struct token *end,
				     const char *closing)
{
	for (int depth = 0; token < end; token++) {
		depth += token__is(token, "(") || token__is(token, "{");
		depth -= token__is(token, ")") || token__is(token, "}");
		if (depth < 0 || (!depth && token__is(token, closing)))
			return token + 1;
	}
	return end;
}

static struct guard read_guard(const struct token *start, const struct token *end)
{
	const struct token *body = skip_past(start, end, ")");

	return (struct guard){
		start, body, skip_past(body, end, body < end && token__is(body, "{") ? "}" : ";")
	};
}

static bool have_one_body(const struct guard *a, const struct guard *b)
{
	if (a->end - a->body != b->end - b->body)
		return false;
	for (ptrdiff_t i = 0; i < a->end - a->body; i++) {
		if (!token__equal(a->body + i, b->body + i))
			return false;
	}
	return true;
}

static void add_row_from(struct arena *arena, const struct token *token, const struct token *end,
			 struct line_numbers *lines)
{
	struct guard first = read_guard(token, end);

	while (token < end && token__is(token, "if")) {
		struct guard guard = read_guard(token, end);

		if (!have_one_body(&first, &guard))
			break;
		for (int line = guard.start->line; line <= guard.body[-1].line; line++)
			vec__push(arena, lines, line);
		token = guard.end + (guard.end < end && token__is(guard.end, "else"));
	}
}

struct line_numbers find_like_guards(struct arena *arena, const struct tokens *tokens, int number)
{
	struct line_numbers lines = {};

	vec_for_each(token, tokens) {
		if (token->line > number || !token__is(token, "if"))
			continue;
		add_row_from(arena, token, tokens->items + tokens->count, &lines);
		vec_for_each(line, &lines) {
			if (*line == number)
				return lines;
		}
		lines.count = 0;
	}
	return lines;
}

/* The last token is a brace, so a name has one behind it. */
static bool is_call(const struct token *token, const char *callee)
{
	static const char *const keywords[] = { "if", "return", "sizeof", "while", NULL };

	return is_identifier_char(*token->text) && token__is(token + 1, "(") &&
	       (callee ? token__is(token, callee) : !token__matches(token, keywords));
}

/* It is assigned or, with its address taken, passed in a statement that has a call. */
static bool is_set_from_call(const struct tokens *tokens, const struct token *name,
			     const char *callee)
{
	bool is_set = false, has_call = false;

	for (size_t i = 2; i + 2 < tokens->count && !(is_set && has_call); i++) {
		const struct token *token = &tokens->items[i];

		if (token__is(token, ";") || token__is(token, "{"))
			is_set = has_call = false;
		has_call |= is_call(token, callee);
		is_set |= token__equal(token, name) &&
			  ((token__is(token + 1, "=") && !token__is(token + 2, "=")) ||
			   (strchr("|&+", *token[1].text) && token__is(token + 2, "=")) ||
			   (token__is(token - 1, "&") && strchr("(,", *token[-2].text)));
	}
	return is_set && has_call;
}

bool may_name_a_result(const struct tokens *tokens, int first, int last, const char *callee)
{
	vec_for_each(token, tokens) {
		if (first <= token->line && token->line <= last &&
		    is_identifier_char(*token->text) &&
		    (is_call(token, callee) || is_set_from_call(tokens, token, callee)))
			return true;
	}
	return false;
}

bool only_tests_for_failure(const struct tokens *tokens, int number)
{
	static const char *const others[] = { "[>&|]", "&&", "||", "switch", NULL };
	static const char *const zeros[] = { "=", "0", "NULL", "nullptr", NULL };

	vec_for_each(token, tokens) {
		if (token->line == number &&
		    (token__matches(token, others) ||
		     (strchr("<=", *token->text) && !token__matches(token + 1, zeros))))
			return false;
	}
	return true;
}
