// SPDX-License-Identifier: GPL-2.0
#include "util/source/written-calls.h"

#include "util/base/string.h"
#include "util/lang/span.h"

/* Leaves out comments, literals and directives. */
struct lexer {
	const struct strings *lines;
	size_t lines_read;
	const char *at;
	bool in_comment;
	int open_conditions; /* of #if */
};

static bool next_line(struct lexer *lexer)
{
	if (lexer->lines_read >= lexer->lines->count)
		return false;
	lexer->at = lexer->lines->items[lexer->lines_read++];
	lexer->at += strspn(lexer->at, " \t");
	if (*lexer->at != '#' || lexer->in_comment)
		return true;
	lexer->at += strspn(lexer->at, "# \t");
	lexer->open_conditions += starts_with(lexer->at, "if") - starts_with(lexer->at, "endif");
	lexer->at = "";
	return true;
}

static const char *skip_literal(const char *quote)
{
	const char *c = quote + 1;

	while (*c && *c != *quote)
		c += *c == '\\' && c[1] ? 2 : 1;
	return *c ? c + 1 : c;
}

/* A word or one other character. It is empty at the end of the file. */
static struct span next_token(struct lexer *lexer)
{
	while (*lexer->at || next_line(lexer)) {
		struct span token = { lexer->at };

		if (starts_with(lexer->at, lexer->in_comment ? "*/" : "/*")) {
			lexer->in_comment = !lexer->in_comment;
			lexer->at += 2;
		} else if (!*lexer->at || (!lexer->in_comment && starts_with(lexer->at, "//"))) {
			lexer->at = "";
		} else if (lexer->in_comment || *lexer->at == ' ' || *lexer->at == '\t') {
			lexer->at++;
		} else if (*lexer->at == '"' || *lexer->at == '\'') {
			lexer->at = skip_literal(lexer->at);
		} else {
			while (is_identifier_char(token.text[token.length]))
				token.length++;
			token.length = token.length ?: 1;
			lexer->at += token.length;
			return token;
		}
	}
	return (struct span){};
}

size_t count_written_calls(const struct strings *lines, int line, const char *name)
{
	struct lexer lexer = { lines, line - 1, "" };
	struct span token, last = span_of(" ");
	bool follows_name = false, is_qualified = false;
	size_t count = 0;
	int depth = 0;

	while ((token = next_token(&lexer)).length) {
		depth += span__is(token, "{") - span__is(token, "}");
		if (depth <= 0 && (span__is(token, "}") || span__is(token, ";")))
			break;
		count += follows_name && span__is(token, "(");
		follows_name =
			depth && !is_qualified && !lexer.open_conditions && span__is(token, name);
		is_qualified = span__is(token, ".") ||
			       (span__is(last, "-") && span__is(token, ">")) ||
			       (span__is(last, ":") && span__is(token, ":"));
		last = token;
	}
	return count;
}
