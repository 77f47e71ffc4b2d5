// SPDX-License-Identifier: GPL-2.0
#include "util/follow/merger.h"

#include <limits.h>
#include <sys/param.h>

#include "util/dwarf/compiler.h"
#include "util/follow/guards.h"
#include "util/follow/row.h"
#include "util/source/tokens.h"

/* How many lines away a neighbour's test may be. */
#define MAX_DISTANCE 8

/* The tests that one line has in one copy of its function. */
struct line_tests {
	int own, in_callees;
	bool share_a_column;
	bool may_test_a_result;
	bool has_comparison; /* the one that is asked about */
	const char *callee;  /* whose test comes just before one of the line's own */
};

static bool is_repeated(const struct operation *a, const struct operation *b)
{
	return a->kind == b->kind && is_like_operand(&a->left, &b->left) &&
	       is_like_operand(&a->right, &b->right);
}

/* Each copy of a test may have the value in a register of its own. */
static bool may_be_copy(const struct operation *a, const struct operation *b)
{
	return is_repeated(a, b) || (a->kind == b->kind && a->right.place == PLACED_IN_CODE &&
				     a->right.number && is_like_operand(&a->right, &b->right));
}

/* As in "sete; setg; or; jne", where the last adds no condition. */
static bool sums_up(const struct code_body *body, u32 comparison)
{
	const struct operation *operation = &body->lines.items[comparison].operation;

	return operation->flags == FLAGS_OF_LOGIC && operation->left.size == 1 &&
	       operation->left.place == PLACED_IN_REGISTER &&
	       operation->right.place == PLACED_IN_REGISTER &&
	       operation->left.base != operation->right.base;
}

/* gcc also compares a bool with 1. */
static bool may_test_a_result(const struct code_body *body, const struct operation *comparison)
{
	return compares_with_zero(comparison) ||
	       (comparison->left.place == PLACED_IN_REGISTER && comparison->left.size == 1 &&
		comparison->left.base == body->target->arch->result_register);
}

static struct line_tests count_tests(struct followed_function *function,
				     const struct located_line *model, int number,
				     const struct operation *asked)
{
	const struct code_body *body = function->body;
	VEC(struct counted_test {
		const struct operation *comparison;
		int column;
	})
	counted = {};
	struct line_tests tests = {};
	const char *callee = NULL;
	ARENA(scratch);

	for (u32 i = 0; i < body->lines.count; i++) {
		const struct located_line *located;
		struct counted_test test;
		bool is_new = true;
		u32 comparison;

		if (!body->lines.items[i].operation.test)
			continue;
		comparison = code_body__comparison_for(body, i);
		located = locate_line(function, i);
		if (!is_at_line(located, model, number) || sums_up(body, comparison))
			continue;
		if (inlined_callee(located, model)) {
			callee = inlined_callee(located, model);
			tests.in_callees++;
			continue;
		}
		test = (struct counted_test){ &body->lines.items[comparison].operation,
					      located_line__row(located).column };
		vec_for_each(other, &counted)
			is_new &= !is_repeated(other->comparison, test.comparison);
		vec_for_each(other, &counted)
			tests.share_a_column |= is_new && other->column == test.column;
		tests.may_test_a_result |= may_test_a_result(body, test.comparison);
		tests.has_comparison |= may_be_copy(test.comparison, asked);
		if (is_new)
			vec__push(&scratch, &counted, test);
		callee = inlined_callee(locate_line(function, comparison), model) ?: callee;
		tests.callee = tests.callee ?: callee;
	}
	tests.own = (int)counted.count;
	return tests;
}

/* Behind "while" or "for". */
static bool is_endless(struct lexer lexer)
{
	static const char *const openings[] = { "1", "true", ";", NULL };
	static const char *const closings[] = { ")", ";", NULL };

	lexer__next(&lexer); /* the parenthesis */
	if (!lexer__next(&lexer) || !token__matches(&lexer.token, openings))
		return false;
	return lexer__next(&lexer) && token__matches(&lexer.token, closings);
}

/* As in "RETURN_ERROR_IF(bad);". */
static bool is_guarding_macro(const struct token *token)
{
	static const char *const names[] = {
		"*_IF", "*_IF_*", "*_UNLESS", "*TRY*", "*CHECK*", NULL
	};

	return token->column == 1 && token->text[token->length] == '(' &&
	       token__matches(token, names);
}

int count_conditions(const char *text)
{
	static const char *const words[] = { "if", "&&", "||", NULL };
	static const char *const loops[] = { "while", "for", NULL };
	struct source line = { .lines = { &text, text != NULL } };
	struct lexer lexer = lexer__open(&line, 1, NULL);
	int count = 0;

	while (lexer__next(&lexer)) {
		if (token__is(&lexer.token, "switch"))
			return INT_MAX;
		count += token__matches(&lexer.token, words) || is_guarding_macro(&lexer.token) ||
			 token__is(&lexer.token, "?") ||
			 (token__matches(&lexer.token, loops) && !is_endless(lexer));
	}
	return count;
}

/* How many ways out the "if" in @text has on that line. */
static int count_alternatives(const char *text)
{
	struct source line = { .lines = { &text, text != NULL } };
	struct lexer lexer = lexer__open(&line, 1, NULL);
	bool is_due = false;
	int count = 0;

	while (lexer__next(&lexer)) {
		count += is_due;
		is_due = token__is(&lexer.token, "if") || is_guarding_macro(&lexer.token) ||
			 token__is(&lexer.token, "||");
	}
	return count;
}

/*
 * @own has a test too many. Returns the nearest line with a condition, by steps of @step, if that
 * has too few or has a copy of @comparison; else 0.
 */
static int find_loser(struct followed_function *function, struct located_line *own,
		      const struct operation *comparison, int step)
{
	int number = innermost(own)->line;

	for (int i = 0; i < MAX_DISTANCE && (number += step) > 0; i++) {
		int conditions =
			count_conditions(located_line__text_beside(own, function->image, number));
		struct line_tests tests;

		if (!conditions)
			continue;
		if (conditions == INT_MAX)
			return 0;
		tests = count_tests(function, own, number, comparison);
		return tests.own + tests.in_callees < conditions || tests.has_comparison ? number :
											   0;
	}
	return 0;
}

static bool lacks_an_alternative(struct followed_function *function, struct located_line *own,
				 const struct operation *comparison, int number)
{
	int alternatives =
		count_alternatives(located_line__text_beside(own, function->image, number));
	struct line_tests tests = {};

	if (alternatives)
		tests = count_tests(function, own, number, comparison);
	return tests.own + tests.in_callees < alternatives;
}

/* The nearest line of @row whose test the source shows to be mixed with that of @own; else 0. */
static int find_in_row(struct followed_function *function, struct located_line *own,
		       const struct operation *comparison, struct row_signs row)
{
	int number = innermost(own)->line;
	bool is_reworked =
		row.may_be_mixed && lacks_an_alternative(function, own, comparison, number);

	for (int distance = 1; distance < ROW_REACH; distance++) {
		for (int offset = distance; offset >= -distance; offset -= 2 * distance) {
			if ((is_reworked || row.suspects & row_bit(offset)) &&
			    lacks_an_alternative(function, own, comparison, number + offset))
				return number + offset;
		}
	}
	return is_reworked ? row.neighbour : 0;
}

/* The same for the row as the source has it, which needs no sign in the code. */
static int find_among_like_guards(struct followed_function *function, struct located_line *own,
				  const struct operation *comparison)
{
	ARENA(scratch);
	struct line_numbers lines = find_like_guards(
		&scratch, &located_line__parse(own, function->image)->tokens, innermost(own)->line);

	vec_for_each(line, &lines) {
		if (*line != innermost(own)->line && is_optimized(&own->subprogram) &&
		    lacks_an_alternative(function, own, comparison, *line))
			return *line;
	}
	return 0;
}

/*
 * clang makes a switch of "else if", however far that is. Returns the last that has lost its test,
 * or 0.
 */
static int find_losing_successor(struct followed_function *function, struct located_line *own,
				 const struct operation *comparison, int number)
{
	const struct statements *statements =
		&located_line__parse(own, function->image)->statements;

	vec_for_each(edge, &statements->edges) {
		if (edge->from == statements__start_of(statements, number) && edge->to > number &&
		    lacks_an_alternative(function, own, comparison, edge->to))
			return find_losing_successor(function, own, comparison, edge->to) ?:
											    edge->to;
	}
	return 0;
}

/*
 * A test or a comparison that is made of several has no line, and is credited to the function
 * around them all. Returns the callee of @own whose code lies next to it.
 */
static const char *callee_beside(struct followed_function *function, u32 lineless,
				 const struct located_line *own)
{
	for (int step = -1; step <= 1; step += 2) {
		u32 i = lineless + step;
		const char *callee = NULL;

		for (; i < function->body->lines.count && !callee; i += step) {
			struct located_line *located = locate_line(function, i);

			callee = inlined_callee(located, own);
			if (innermost(located)->line)
				break;
		}
		if (callee)
			return callee;
	}
	return NULL;
}

/*
 * clang puts the test of an inlined callee in the place of its caller's test of the result:
 *
 *	error = check(flags);	which fails if "flags & 16"
 *	if (error < 0)		test $16
 */
static const char *callee_in_place_of_result(struct followed_function *function,
					     struct located_line *own,
					     const struct operation *comparison)
{
	const struct tokens *tokens = &located_line__parse(own, function->image)->tokens;
	int number = innermost(own)->line;
	const char *last = NULL;

	if (compares_with_zero(comparison) || !only_tests_for_failure(tokens, number))
		return NULL;
	for (u32 i = 0; tokens->count && i < function->body->lines.count; i++) {
		const char *callee = inlined_callee(locate_line(function, i), own);

		if (callee && !streq_or_null(callee, last) &&
		    may_name_a_result(tokens, number, number, callee))
			return callee;
		last = callee ?: last;
	}
	return NULL;
}

struct merger find_merger(struct followed_function *function, const struct cause *cause, u32 shown)
{
	const struct code_body *body = function->body;
	u32 compared_at = cause->compared_at != NO_LINE ?
				  cause->compared_at :
				  code_body__comparison_for(body, cause->line);
	const struct operation *comparison = &body->lines.items[compared_at].operation;
	struct located_line *own = locate_line(function, shown);
	const struct source_spot *spot = innermost(own);
	const struct tokens *tokens;
	int loser = 0, earlier = 0;
	const char *callee = NULL;
	struct line_tests tests;
	struct row_signs row;
	bool has_surplus;

	if (!spot->line || !innermost(locate_line(function, compared_at))->line)
		callee = callee_beside(function, spot->line ? compared_at : shown, own);
	else if (!cause->callee && cause->unseen_call == NO_LINE)
		callee = callee_in_place_of_result(function, own, comparison);
	if (callee || !spot->line)
		return (struct merger){ callee, .callee = callee };
	tests = count_tests(function, own, spot->line, comparison);
	if (tests.in_callees && tests.callee && !compares_with_zero(comparison))
		return (struct merger){ true, .callee = tests.callee };
	if (!spot->text && tests.share_a_column)
		return (struct merger){ true, .callee = tests.callee, tests.may_test_a_result };
	row = read_row(function, cause->line, compared_at, shown);
	if (!spot->text)
		return (struct merger){ row.may_be_mixed || row.spans_a_call };
	has_surplus = tests.own > MAX(count_conditions(spot->text), 1);
	if (has_surplus) {
		loser = find_loser(function, own, comparison, 1);
		earlier = find_loser(function, own, comparison, -1);
	}
	loser = loser ?: earlier ?: find_in_row(function, own, comparison, row);
	if (!loser && has_surplus)
		loser = find_losing_successor(function, own, comparison, spot->line);
	loser = loser ?: find_among_like_guards(function, own, comparison);
	if (!has_surplus)
		tests.callee = NULL;
	tokens = &located_line__parse(own, function->image)->tokens;
	if (tokens->count && loser)
		tests.may_test_a_result &= may_name_a_result(
			tokens, MIN(spot->line, earlier ?: loser), MAX(spot->line, loser), NULL);
	return (struct merger){ loser || tests.callee || row.spans_a_call, loser, tests.callee,
				has_surplus && tests.may_test_a_result,
				earlier != loser ? earlier : 0 };
}
