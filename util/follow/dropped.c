// SPDX-License-Identifier: GPL-2.0
#include "util/follow/dropped.h"

#include <sys/param.h>

#include "util/dwarf/compiler.h"
#include "util/source/statements.h"

/* From an "if" to the first call of its body. */
#define MAX_LINES_TO_CALL 3

struct suspect {
	struct followed_function *function;
	struct located_line *own;
	int number;
	const struct cause *cause;
	u32 way_out; /* the first instruction behind the test */
	const struct function_text *text;
};

/* The line that @instruction has in the copy of the suspect's function, or 0. */
static int number_of(const struct suspect *suspect, u32 instruction)
{
	return line_in_copy(locate_line(suspect->function, instruction), suspect->own);
}

static bool has_word(const struct suspect *suspect, int first, int end, const char *const *words)
{
	vec_for_each(token, &suspect->text->tokens) {
		if (first <= token->line && token->line < end && token__matches(token, words))
			return true;
	}
	return false;
}

/* A later line whose own jump leads to the call that ours leads to, which lies in its body. */
static int find_owner_of_call(const struct suspect *suspect)
{
	const struct code_body *body = suspect->function->body;
	u32 call = code_body__run_to(body, suspect->way_out, body_line__calls);
	int called = call == NO_LINE ? 0 : number_of(suspect, call);

	for (u32 i = 0; called > suspect->number && i < body->lines.count; i++) {
		const struct body_line *jump = &body->lines.items[i];
		const char *const own_ways[] = { "goto", "break", body->lines.items[call].callee,
						 NULL };
		int number;

		if (jump->role != LINE_JUMP || !jump->operation.test ||
		    (code_body__run_to(body, jump->destination, body_line__calls) != call &&
		     code_body__run_to(body, jump->next, body_line__calls) != call))
			continue;
		number = number_of(suspect, i);
		if (number > suspect->number && number <= called &&
		    called - number <= MAX_LINES_TO_CALL &&
		    (statements__start_of(&suspect->text->statements, number) ?: number) >
			    suspect->number &&
		    !has_word(suspect, suspect->number, number, own_ways))
			return number;
	}
	return 0;
}

static bool is_constant(const struct token *token)
{
	static const char *const constants[] = { "[A-Z0-9]*", "false", "true", "nullptr", NULL };

	return token__is(token, "-") || token__is(token, "ERR_PTR") ||
	       (token__matches(token, constants) && token__is(token + 1, ";"));
}

static bool is_condition(const struct statements *statements, int number)
{
	int first = 0;

	vec_for_each(edge, &statements->edges) {
		if (edge->from == number && first && edge->to != first)
			return true;
		first = edge->from == number ? edge->to : first;
	}
	return false;
}

/* As in "error = -EINVAL; if (bad) goto out;". */
static bool prepares_test(const struct suspect *suspect, int number)
{
	static const char *const jumps[] = { "goto", NULL };
	const struct statements *statements = &suspect->text->statements;

	vec_for_each(edge, &statements->edges) {
		if (edge->from == number && edge->to == number + 1 &&
		    is_condition(statements, edge->to))
			return has_word(suspect, edge->to, edge->to + 2, jumps);
	}
	return false;
}

/* A declaration does not count. @token is in a function's body, so several come before it. */
static bool assigns_constant(const struct token *token)
{
	const struct token *before = token - 2;

	if (!token__is(token, "=") || strchr("=!<>", *token[-1].text) || !is_constant(token + 1))
		return false;
	before -= token__is(before, "*");
	return token__is(before, "else") ||
	       !(is_identifier_char(*before->text) || token__is(before, ","));
}

/* Whether the statement at line @number leaves, or sets a flag or a result. */
static bool gives_verdict(const struct suspect *suspect, int number, bool may_break)
{
	static const char *const exits[] = { "return", "goto", "throw", NULL };

	vec_for_each(token, &suspect->text->tokens) {
		if (statements__start_of(&suspect->text->statements, token->line) != number)
			continue;
		if (token__is(token, "for") || (token__is(token, "if") && number > suspect->number))
			return false;
		if (token__matches(token, exits) || (may_break && token__is(token, "break")) ||
		    (assigns_constant(token) && !prepares_test(suspect, number)))
			return true;
	}
	return false;
}

/* As in "bits = last ? 8 : 0;", whose branch may serve a later "if (!last)" too. */
static bool chooses_plain_value(const struct suspect *suspect, int number)
{
	static const char *const choices[] = { "[?]", NULL };
	static const char *const errors[] = { "E[A-Z]*", "*ERR*", "NULL", "false", NULL };

	return has_word(suspect, number, suspect->number + 1, choices) &&
	       !has_word(suspect, number, suspect->number + 1, errors);
}

/* The statement that the switch at line @start goes to if the code has found no case; else 0. */
static int default_of(const struct suspect *suspect, int start)
{
	enum machine_test test =
		suspect->function->body->lines.items[suspect->cause->line].operation.test;

	if (!test || (test ^ !suspect->cause->way.holds) == TEST_EQUAL)
		return 0;
	vec_for_each(token, &suspect->text->tokens) {
		const struct token *first = token + 2;

		if (!token__is(token, "default") || !token__is(token + 1, ":"))
			continue;
		first += token__is(first, "{");
		vec_for_each(edge, &suspect->text->statements.edges) {
			if (edge->from == start && edge->to == first->line)
				return edge->to;
		}
	}
	return 0;
}

/*
 * The last of the conditions that follow the suspect's, if each of its ways leads to one before any
 * verdict, and the code's next branch is none of theirs; else 0.
 */
static int find_unavoidable_condition(const struct suspect *suspect)
{
	static const char *const switches[] = { "switch", NULL };
	const struct statements *statements = &suspect->text->statements;
	u32 fork = code_body__run_to(suspect->function->body, suspect->way_out, body_line__forks);
	int start = statements__start_of(statements, suspect->number), last = 0, only;
	int next = fork == NO_LINE ? 0 : statements__start_of(statements, number_of(suspect, fork));
	bool may_break = !has_word(suspect, start, start + 1, switches);
	struct line_numbers reached = {};
	ARENA(scratch);
	bool *is_seen = arena__alloc(&scratch, statements->exit + 1, sizeof(*is_seen));

	if (!start || !(is_condition(statements, start) || chooses_plain_value(suspect, start)))
		return 0;
	only = may_break ? 0 : default_of(suspect, start);
	is_seen[*vec__push(&scratch, &reached, start)] = true;
	for (size_t i = 0; i < reached.count; i++) {
		int number = reached.items[i];

		if (number == statements->exit || (i && number == next))
			return 0;
		if (i && is_condition(statements, number)) {
			last = MAX(last, number);
			continue;
		}
		if (gives_verdict(suspect, number, may_break))
			return 0;
		vec_for_each(edge, &statements->edges) {
			if (edge->from == number && !is_seen[edge->to] &&
			    (i || !only || edge->to == only))
				is_seen[*vec__push(&scratch, &reached, edge->to)] = true;
		}
	}
	return last;
}

static u32 other_way(const struct suspect *suspect)
{
	const struct body_line *test = &suspect->function->body->lines.items[suspect->cause->line];

	return test->next == suspect->way_out ? test->destination : test->next;
}

static bool leaves_loop(const struct suspect *suspect)
{
	return code_body__reaches(suspect->function->body, other_way(suspect), suspect->cause->line,
				  NO_LINE);
}

/* Whether a later line makes a like comparison, and then goes where the suspect has gone. */
static bool is_repeated_later(const struct suspect *suspect)
{
	const struct code_body *body = suspect->function->body;
	const struct body_line *lines = body->lines.items;
	const struct operation *own =
		&lines[code_body__comparison_for(body, suspect->cause->line)].operation;

	for (u32 i = 0; i < body->lines.count; i++) {
		const struct operation *other;

		if (lines[i].role != LINE_JUMP || !lines[i].operation.test ||
		    (lines[i].destination != suspect->way_out && lines[i].next != suspect->way_out))
			continue;
		other = &lines[code_body__comparison_for(body, i)].operation;
		if ((is_like_operand(&own->left, &other->left) ||
		     (compares_with_zero(own) && compares_with_zero(other))) &&
		    number_of(suspect, i) > suspect->number)
			return true;
	}
	return false;
}

/* Copies between registers get any line. */
static bool is_work(const struct body_line *line)
{
	return !instruction__may_be_padding(&line->instruction) &&
	       (line->operation.kind != OPERATION_MOVE ||
		line->operation.to.place == PLACED_IN_MEMORY);
}

/* A guard has nothing left to do on its other way but further tests. A "?:" has. */
static bool works_on_other_way(const struct suspect *suspect)
{
	const struct code_body *body = suspect->function->body;
	bool has_work = false;

	for (u32 i = 0; i < body->lines.count; i++) {
		const struct body_line *line = &body->lines.items[i];

		if (!is_work(line) || number_of(suspect, i) != suspect->number ||
		    !code_body__reaches(body, other_way(suspect), i, suspect->cause->line))
			continue;
		if (line->role == LINE_JUMP && line->operation.test)
			return false;
		has_work = true;
	}
	return has_work;
}

struct dropped_test find_dropped_test(struct followed_function *function, const struct cause *cause,
				      u32 shown)
{
	const struct body_line *jump = &function->body->lines.items[cause->line];
	struct suspect suspect = { function, locate_line(function, shown), .cause = cause };
	int line;

	suspect.number = innermost(suspect.own)->line;
	if (jump->role != LINE_JUMP || !suspect.number || !is_optimized(&suspect.own->subprogram))
		return (struct dropped_test){};
	suspect.way_out = cause->way.line != NO_LINE ? cause->way.line :
			  cause->way.holds	     ? jump->destination :
						       jump->next;
	suspect.text = located_line__parse(suspect.own, function->image);
	line = find_owner_of_call(&suspect);
	if (!suspect.text->tokens.count)
		return (struct dropped_test){ line || leaves_loop(&suspect) ||
						      is_repeated_later(&suspect) ||
						      works_on_other_way(&suspect),
					      line };
	line = line ?: find_unavoidable_condition(&suspect);
	return (struct dropped_test){ line, line };
}
