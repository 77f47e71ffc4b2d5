// SPDX-License-Identifier: GPL-2.0
#include "util/source/written-calls.h"

#include "util/base/string.h"
#include "util/source/tokens.h"

struct call_reader {
	const char *name;
	struct token before[3]; /* the nearest first */
	int parentheses;
	int outer_call; /* the parentheses that were open at its start; 0 if there is none */
	struct calling_statement statement;
};

static bool follows_name(const struct call_reader *reader)
{
	const struct token *before = reader->before;

	return token__is(&before[0], reader->name) && !token__is(&before[1], ".") &&
	       !token__is(&before[1], "::") &&
	       !(token__is(&before[1], ">") && token__is(&before[2], "-"));
}

static void read_token(struct call_reader *reader, const struct token *token, bool counts)
{
	struct calling_statement *statement = &reader->statement;

	statement->first = statement->first ?: token->line;
	statement->last = token->line;
	if (token__is(token, "(")) {
		reader->parentheses++;
		if (counts && follows_name(reader)) {
			statement->calls++;
			statement->is_argument |= reader->outer_call;
		} else if (!reader->outer_call && token__may_be_callee(reader->before)) {
			reader->outer_call = reader->parentheses;
		}
	} else if (token__is(token, ")") && reader->parentheses-- == reader->outer_call) {
		reader->outer_call = 0;
	}
	reader->before[2] = reader->before[1];
	reader->before[1] = reader->before[0];
	reader->before[0] = *token;
}

struct calling_statements find_written_calls(struct arena *arena, const struct strings *lines,
					     int line, const char *name)
{
	struct call_reader reader = { name, { { "" }, { "" }, { "" } } };
	struct source source = { .lines = *lines };
	struct lexer lexer = lexer__open(&source, line, NULL);
	struct calling_statements found = {};
	int depth = 0;

	while (lexer__next(&lexer)) {
		int nesting = token__is(&lexer.token, "{") - token__is(&lexer.token, "}");

		/* Each arm of an #if may open the same block. */
		if (lexer.later_arms)
			continue;
		read_token(&reader, &lexer.token, depth && lexer.open_conditions <= 0);
		if (!nesting && !token__is(&lexer.token, ";"))
			continue;
		if (reader.statement.calls)
			vec__push(arena, &found, reader.statement);
		reader.statement = (struct calling_statement){};
		depth += nesting;
		if (depth <= 0)
			break;
	}
	return found;
}

size_t count_written_calls(const struct strings *lines, int line, const char *name)
{
	ARENA(scratch);
	struct calling_statements found = find_written_calls(&scratch, lines, line, name);
	size_t count = 0;

	vec_for_each(statement, &found)
		count += statement->calls;
	return count;
}
