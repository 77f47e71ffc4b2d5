// SPDX-License-Identifier: GPL-2.0
#include "util/source/written-calls.h"

#include "util/source/tokens.h"

size_t count_written_calls(const struct strings *lines, int line, const char *name)
{
	struct source source = { .lines = *lines };
	struct lexer lexer = lexer__open(&source, line, NULL);
	const struct token *token = &lexer.token;
	bool follows_name = false, is_qualified = false, follows_minus = false;
	size_t count = 0;
	int depth = 0;

	while (lexer__next(&lexer)) {
		depth += token__is(token, "{") - token__is(token, "}");
		if (depth <= 0 && (token__is(token, "}") || token__is(token, ";")))
			break;
		count += follows_name && token__is(token, "(");
		follows_name =
			depth && !is_qualified && !lexer.open_conditions && token__is(token, name);
		is_qualified = token__is(token, ".") || token__is(token, "::") ||
			       (follows_minus && token__is(token, ">"));
		follows_minus = token__is(token, "-");
	}
	return count;
}
