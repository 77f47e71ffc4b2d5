// SPDX-License-Identifier: GPL-2.0
#include "util/follow/test-line.h"

#include <stdlib.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/follow/merger.h"

/* From an "if" to the line that gives its result. */
#define MAX_LINES_TO_VALUE 2

/* From a statement to the "if" behind it. */
#define MAX_LINES_TO_CONDITION 8

/* clang merges the last test of an inlined function with its caller's test of the result. */
static bool compares_in_callee(struct followed_function *function, const struct cause *cause)
{
	struct located_line *jump = locate_line(function, cause->line);
	const struct located_line *comparison = locate_line(function, cause->compared_at);

	return jump->place.scope.addr && !is_from_gcc(&jump->place.scope) &&
	       comparison->spots.count > jump->spots.count && innermost(comparison)->line &&
	       !streq_or_null(innermost(comparison)->text, "}");
}

/* A comparison may be scheduled into the statement before its "if", or lose its line. */
static bool compares_ahead(struct followed_function *function, const struct cause *cause)
{
	const struct located_line *move = locate_line(function, cause->line);
	const struct located_line *comparison = locate_line(function, cause->compared_at);

	if (!is_in_copy(comparison, move) || inlined_callee(comparison, move))
		return false;
	return !innermost(comparison)->line ||
	       (has_no_condition(comparison) && count_conditions(innermost(move)->text));
}

/* A jump has the line of its "if". A conditional move has that of the value, or none. */
u32 line_to_show(const struct invocation *call, const struct cause *cause)
{
	const struct code_body *body = call->function->body;

	if (cause->kind == CAUSE_ARGUMENT || cause->kind == CAUSE_UNKNOWN)
		return NO_LINE;
	if (cause->kind == CAUSE_TEST && cause->compared_at != NO_LINE &&
	    ((body->lines.items[cause->line].role != LINE_JUMP &&
	      !compares_ahead(call->function, cause)) ||
	     !innermost(locate_line(call->function, cause->line))->line ||
	     compares_in_callee(call->function, cause)))
		return cause->compared_at;
	return cause->line;
}

/*
 * A conditional move goes by the last marker before it. That is in doubt if its own line has a
 * condition or, without the source, if the two are far apart or the marker's line does something.
 */
static bool has_two_lines(struct followed_function *function, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const char *text;

	if (!own->row_line || own->row_line == innermost(own)->line)
		return false;
	text = locate_in_function(function->image, &own->place.scope, own->row_line).text;
	if (text)
		return count_conditions(text);
	if (abs(own->row_line - innermost(own)->line) > MAX_LINES_TO_VALUE)
		return true;
	for (u32 i = 0; i < function->body->lines.count; i++) {
		const struct body_line *line = &function->body->lines.items[i];

		if ((line->role == LINE_CALL || line->operation.to.place == PLACED_IN_MEMORY ||
		     (line->role == LINE_JUMP && line->operation.test)) &&
		    is_same_spot(innermost(own), innermost(locate_line(function, i))))
			return true;
	}
	return false;
}

/* gcc may drop the marker of an "if" along with its branch, and leave that of an assignment. */
int condition_behind_assignment(struct followed_function *function, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct source_spot *spot = innermost(own);

	if (spot->line == own->row_line || !has_no_condition(own))
		return 0;
	for (int number = spot->line + 1; number <= spot->line + MAX_LINES_TO_CONDITION; number++) {
		if (count_conditions(located_line__text_beside(own, function->image, number)))
			return number;
	}
	return 0;
}

/* A macro may hide a test, and a function may have become one. */
static bool may_test(const struct token *token)
{
	static const char *const words[] = { "[?<!]", "&&", "||", "[A-Z]*", NULL };

	return token__matches(token, words) ||
	       (token__is(token + 1, ">") && !token__is(token, "-")) ||
	       (token__is(token, "=") && token__is(token + 1, "=")) ||
	       (is_identifier_char(*token->text) && token__is(token + 1, "("));
}

bool is_on_line_without_test(struct followed_function *function, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct function_text *text = located_line__parse(own, function->image);
	int start = statements__start_of(&text->statements, innermost(own)->line);

	/* A function that a macro defines has all its code on its first line. */
	if (!text->tokens.count || innermost(own)->line <= text->statements.first ||
	    !is_optimized(&own->subprogram))
		return false;
	for (size_t i = 0; start > text->statements.first && i + 1 < text->tokens.count; i++) {
		const struct token *token = &text->tokens.items[i];

		if (statements__start_of(&text->statements, token->line) == start &&
		    may_test(token))
			return false;
	}
	return true;
}

/*
 * clang gives a conditional move the line of its "if", which should be that of the comparison. gcc
 * may put the marker of the "if" between the two.
 */
static int other_line_of_move(struct followed_function *function, u32 move, u32 shown)
{
	struct located_line *own = locate_line(function, shown);
	const struct located_line *moved = locate_line(function, move);

	if (!own->row_line || !die__equal(&own->place.scope, &moved->place.scope))
		return 0;
	if (!is_from_gcc(&own->place.scope))
		return moved->row_line != own->row_line ? moved->row_line : 0;
	return is_same_spot(innermost(own), innermost(moved)) || has_no_condition(moved) ?
		       0 :
		       innermost(moved)->line;
}

/* gcc gives a later branch of a switch no line, so it has that of whatever lies before it. */
static int line_of_way_in(struct followed_function *function, u32 shown)
{
	const struct body_line *lines = function->body->lines.items;
	struct line_row own = located_line__row(locate_line(function, shown)), before;
	u32 first = shown;
	int number;

	while (first && lines[first].only_way_in == first - 1 &&
	       !body_line__forks(&lines[first - 1]))
		first--;
	if (!first || lines[first].only_way_in == NO_LINE || lines[first].only_way_in == first - 1)
		return 0;
	before = located_line__row(locate_line(function, first - 1));
	number = innermost(locate_line(function, lines[first].only_way_in))->line;
	return own.line.number == before.line.number && own.column == before.column &&
			       number != own.line.number ?
		       number :
		       0;
}

int other_line_of_test(struct followed_function *function, const struct cause *cause, u32 shown)
{
	if (has_two_lines(function, shown))
		return locate_line(function, shown)->row_line;
	return other_line_of_move(function, cause->line, shown) ?: line_of_way_in(function, shown);
}
