// SPDX-License-Identifier: GPL-2.0
#include "util/follow/dropped.h"

#include <sys/param.h>

#include "util/source/statements.h"

/* In instructions. */
#define MAX_RUN 64

/* From an "if" to the first call of its body. */
#define MAX_LINES_TO_CALL 3

struct suspect {
	struct followed_function *function;
	struct located_line *own;
	int number;
	u32 way_out; /* the first instruction behind the test */

	struct tokens tokens; /* of its function; none without the source */
	struct statements statements;
};

/* The line that @instruction has in the copy of the suspect's function, or 0. */
static int number_of(const struct suspect *suspect, u32 instruction)
{
	const struct located_line *located = locate_line(suspect->function, instruction);

	return is_in_copy(located, suspect->own) ?
		       located->spots.items[suspect->own->spots.count - 1].line :
		       0;
}

static bool is_call(const struct body_line *line)
{
	return line->role == LINE_CALL || body_line__leaves(line);
}

/* The first instruction from @at on that @is_wanted, unless a fork comes before; else NO_LINE. */
static u32 run_to(const struct code_body *body, u32 at, bool (*is_wanted)(const struct body_line *))
{
	for (int left = MAX_RUN; left && at != NO_LINE; left--) {
		const struct body_line *line = &body->lines.items[at];

		if (is_wanted(line))
			return at;
		if (body_line__forks(line) || line->role == LINE_RETURN || line->role == LINE_STOP)
			break;
		at = line->role == LINE_JUMP ? line->destination : line->next;
	}
	return NO_LINE;
}

static bool has_word(const struct suspect *suspect, int first, int end, const char *const *words)
{
	vec_for_each(token, &suspect->tokens) {
		if (first <= token->line && token->line < end && token__matches(token, words))
			return true;
	}
	return false;
}

/* A later line whose own jump leads to the call that ours leads to, which lies in its body. */
static int find_owner_of_call(const struct suspect *suspect)
{
	const struct code_body *body = suspect->function->body;
	u32 call = run_to(body, suspect->way_out, is_call);
	int called = call == NO_LINE ? 0 : number_of(suspect, call);

	for (u32 i = 0; called > suspect->number && i < body->lines.count; i++) {
		const struct body_line *jump = &body->lines.items[i];
		const char *const own_ways[] = { "goto", "break", body->lines.items[call].callee,
						 NULL };
		int number;

		if (jump->role != LINE_JUMP || !jump->operation.test ||
		    (run_to(body, jump->destination, is_call) != call &&
		     run_to(body, jump->next, is_call) != call))
			continue;
		number = number_of(suspect, i);
		if (number > suspect->number && number <= called &&
		    called - number <= MAX_LINES_TO_CALL &&
		    (statements__start_of(&suspect->statements, number) ?: number) >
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

/* Whether the statement at line @number leaves, or sets a flag or a result. */
static bool gives_verdict(const struct suspect *suspect, int number, bool may_break)
{
	static const char *const exits[] = { "return", "goto", "throw", NULL };

	vec_for_each(token, &suspect->tokens) {
		if (statements__start_of(&suspect->statements, token->line) == number &&
		    (token__matches(token, exits) || (may_break && token__is(token, "break")) ||
		     (token__is(token, "=") && is_constant(token + 1))))
			return true;
	}
	return false;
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

/*
 * The last of the conditions that follow the suspect's, if each of its ways leads to one before any
 * verdict, and the code's next branch is none of theirs; else 0.
 */
static int find_unavoidable_condition(const struct suspect *suspect)
{
	static const char *const switches[] = { "switch", NULL };
	const struct statements *statements = &suspect->statements;
	u32 fork = run_to(suspect->function->body, suspect->way_out, body_line__forks);
	int start = statements__start_of(statements, suspect->number), last = 0;
	int next = fork == NO_LINE ? 0 : statements__start_of(statements, number_of(suspect, fork));
	bool may_break = !has_word(suspect, start, start + 1, switches);
	struct line_numbers reached = {};
	ARENA(scratch);
	bool *is_seen = arena__alloc(&scratch, statements->exit + 1, sizeof(*is_seen));

	if (!start || !is_condition(statements, start))
		return 0;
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
			if (edge->from == number && !is_seen[edge->to])
				is_seen[*vec__push(&scratch, &reached, edge->to)] = true;
		}
	}
	return last;
}

int find_dropped_test(struct followed_function *function, const struct cause *cause, u32 shown)
{
	const struct body_line *jump = &function->body->lines.items[cause->line];
	struct suspect suspect = { function, locate_line(function, shown) };
	ARENA(scratch);

	suspect.number = innermost(suspect.own)->line;
	if (jump->role != LINE_JUMP || !suspect.number)
		return 0;
	suspect.way_out = cause->way.line != NO_LINE ? cause->way.line :
			  cause->way.holds	     ? jump->destination :
						       jump->next;
	if (!located_line__parse(suspect.own, function->image, &scratch, &suspect.tokens,
				 &suspect.statements))
		suspect =
			(struct suspect){ function, suspect.own, suspect.number, suspect.way_out };
	return find_owner_of_call(&suspect) ?: find_unavoidable_condition(&suspect);
}
