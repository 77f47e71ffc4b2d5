// SPDX-License-Identifier: GPL-2.0
#include "util/follow/shared-tail.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/symbol/name.h"

bool is_entered_sideways(struct followed_function *function, u32 line, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct code_body *body = function->body;
	struct image_addr entry;

	/* clang leaves shared code without a line. */
	if (!innermost(own)->is_inlined || !is_from_gcc(&own->subprogram) ||
	    !die__entry(&own->place.scope, &entry))
		return false;
	return code_body__reaches(body, body->entry, line, code_body__line_at(body, entry.value));
}

static bool is_call_or_fork(const struct body_line *line)
{
	return body_line__calls(line) || body_line__forks(line);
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

/* From these tokens on. */
static bool is_same_line(const struct token *a, const struct token *b, const struct token *last)
{
	for (; a < last && b < last && token__equal(a, b); a++, b++) {
		if (a[1].line != a->line || b[1].line != b->line)
			return a[1].line != a->line && b[1].line != b->line;
	}
	return false;
}

/* Whether it is the first of its line, but for the labels of a switch. */
static bool opens_line(const struct token *token)
{
	if (token__is(token, "case") || token__is(token, "default"))
		return false;
	return token[-1].line != token->line ||
	       (token__is(token - 1, ":") && token__is(token, "if"));
}

int line_of_lost_twin(struct followed_function *function, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct tokens *tokens;
	const struct token *first = NULL;

	if (!innermost(own)->text || !is_optimized(&own->subprogram))
		return 0;
	tokens = &located_line__parse(own, function->image)->tokens;
	for (size_t i = 1; i < tokens->count && !first; i++) {
		if (tokens->items[i].line == innermost(own)->line && opens_line(&tokens->items[i]))
			first = &tokens->items[i];
	}
	for (size_t i = 1; first && i < tokens->count; i++) {
		const struct token *token = &tokens->items[i];

		if (token != first && opens_line(token) &&
		    is_same_line(first, token, &tokens->items[tokens->count - 1]) &&
		    !has_test(function, own, token->line))
			return token->line;
	}
	return 0;
}

/* The line that starts the statement of @instruction, in the copy of @own; else 0. */
static int statement_of(struct followed_function *function, const struct located_line *own,
			const struct statements *statements, u32 instruction)
{
	return statements__start_of(statements,
				    line_in_copy(locate_line(function, instruction), own));
}

int line_of_foreign_way_in(struct followed_function *function, u32 line, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct function_text *text = located_line__parse(own, function->image);
	const struct statements *statements = &text->statements;
	int start = statements__start_of(statements, innermost(own)->line);
	const struct code_body *body = function->body;
	struct flow_indexes parts = {}; /* the tests of its statement that lead to it */
	ARENA(scratch);
	bool *is_part = arena__alloc(&scratch, body->lines.count, sizeof(*is_part));

	if (!text->tokens.count || !start || !is_optimized(&own->subprogram))
		return 0;
	is_part[*vec__push(&scratch, &parts, line)] = true;
	for (size_t part = 0; part < parts.count; part++) {
		for (u32 i = 0; i < body->lines.count; i++) {
			const struct body_line *jump = &body->lines.items[i];
			int before;

			if (is_part[i] || jump->role != LINE_JUMP || !jump->operation.test ||
			    (code_body__run_to(body, jump->next, body_line__forks) !=
				     parts.items[part] &&
			     code_body__run_to(body, jump->destination, body_line__forks) !=
				     parts.items[part]))
				continue;
			before = statement_of(function, own, statements, i);
			if (before == start)
				is_part[*vec__push(&scratch, &parts, i)] = true;
			else if (before && !statements__reaches(statements, before, start, 0))
				return before;
		}
	}
	return 0;
}

/* Whether the statement at line @start has a call of @callee in the code. */
static bool has_call(struct followed_function *function, const struct located_line *own,
		     const struct statements *statements, int start, const char *callee)
{
	for (u32 i = 0; i < function->body->lines.count; i++) {
		const struct body_line *line = &function->body->lines.items[i];

		if (body_line__calls(line) && streq_or_null(line->callee, callee) &&
		    statement_of(function, own, statements, i) == start)
			return true;
	}
	return false;
}

/* Whether the source has another call of @callee, for which the code has none. */
static bool has_lost_call(struct followed_function *function, struct located_line *own,
			  const struct function_text *text, const char *callee)
{
	size_t length = symbol_name__base_length(callee);

	vec_for_each(token, &text->tokens) {
		if (token->length == length && !strncmp(token->text, callee, length) &&
		    token->line > text->statements.first &&
		    !has_call(function, own, &text->statements,
			      statements__start_of(&text->statements, token->line), callee))
			return true;
	}
	return false;
}

/* Whether a plain jump of another line, but no retry, leads straight to the call. */
static bool is_jumped_into(struct followed_function *function, u32 call)
{
	const struct code_body *body = function->body;
	const struct located_line *own = locate_line(function, call);

	for (u32 i = 0; i < body->lines.count; i++) {
		const struct body_line *jump = &body->lines.items[i];

		if (jump->role == LINE_JUMP && !jump->operation.test &&
		    code_body__run_to(body, jump->destination, is_call_or_fork) == call &&
		    !is_same_spot(innermost(own), innermost(locate_line(function, i))) &&
		    code_body__reaches(body, body->entry, i, call))
			return true;
	}
	return false;
}

static size_t count_sure_spots(struct followed_function *function, u32 call)
{
	const char *callee = function->body->lines.items[call].callee;
	struct located_line *own = locate_line(function, call);
	const struct function_text *text;

	if (!innermost(own)->line || !is_optimized(&own->subprogram) ||
	    !is_from_gcc(&own->subprogram))
		return own->spots.count;
	if (is_jumped_into(function, call) && is_entered_sideways(function, call, call))
		return 0;
	text = located_line__parse(own, function->image);
	if (callee && text->tokens.count)
		return own->spots.count - has_lost_call(function, own, text, callee);
	return own->spots.count - is_jumped_into(function, call);
}

size_t count_sure_spots_of_call(struct followed_function *function, u32 call)
{
	struct located_line *own = locate_line(function, call);

	if (!own->has_sure_spots)
		own->sure_spots = count_sure_spots(function, call);
	own->has_sure_spots = true;
	return own->sure_spots;
}
