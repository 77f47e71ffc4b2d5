// SPDX-License-Identifier: GPL-2.0
#include "util/follow/shared-tail.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"

bool is_entered_sideways(struct followed_function *function, const struct cause *cause, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct code_body *body = function->body;
	struct image_addr entry;

	/* clang leaves shared code without a line. */
	if (!innermost(own)->is_inlined || !is_from_gcc(&own->subprogram) ||
	    !die__entry(&own->place.scope, &entry))
		return false;
	return code_body__reaches(body, body->entry, cause->line,
				  code_body__line_at(body, entry.value));
}

static bool is_call_or_fork(const struct body_line *line)
{
	return line->role == LINE_CALL || body_line__forks(line);
}

int line_of_other_call(struct followed_function *function, const struct cause *cause, u32 shown)
{
	u32 made = cause->callee ? cause->callee->called_at : cause->unseen_call;
	const struct located_line *own = locate_line(function, shown);
	const struct code_body *body = function->body;
	int number = innermost(own)->line;

	if (made == NO_LINE || !number || is_at_line(locate_line(function, made), own, number))
		return 0;
	for (u32 i = 0; i < body->lines.count; i++) {
		if (body->lines.items[i].role == LINE_CALL &&
		    code_body__run_to(body, body->lines.items[i].next, is_call_or_fork) ==
			    cause->line &&
		    is_at_line(locate_line(function, i), own, number))
			return innermost(locate_line(function, made))->line;
	}
	return 0;
}

static bool has_test(struct followed_function *function, const struct located_line *own, int number)
{
	for (u32 i = 0; i < function->body->lines.count; i++) {
		if (function->body->lines.items[i].operation.test &&
		    is_at_line(locate_line(function, i), own, number))
			return true;
	}
	return false;
}

static bool is_same_token(const struct token *a, const struct token *b)
{
	return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

/* Both are the first of their lines. */
static bool is_same_line(const struct token *a, const struct token *b, const struct token *last)
{
	for (; a < last && b < last && is_same_token(a, b); a++, b++) {
		if (a[1].line != a->line || b[1].line != b->line)
			return a[1].line != a->line && b[1].line != b->line;
	}
	return false;
}

int line_of_lost_twin(struct followed_function *function, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct tokens *tokens;
	const struct token *first = NULL;

	if (!innermost(own)->text || !is_optimized(&own->subprogram))
		return 0;
	tokens = &located_line__parse(own, function->image)->tokens;
	vec_for_each(token, tokens) {
		if (!first && token->line == innermost(own)->line)
			first = token;
	}
	for (size_t i = 1; first && i < tokens->count; i++) {
		const struct token *token = &tokens->items[i];

		if (token != first && token[-1].line != token->line &&
		    is_same_line(first, token, &tokens->items[tokens->count - 1]) &&
		    !has_test(function, own, token->line))
			return token->line;
	}
	return 0;
}
