// SPDX-License-Identifier: GPL-2.0
#include "util/follow/dropped.h"

#include <stdlib.h>
#include <sys/param.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/type.h"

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

/* As in "error = -EINVAL; if (bad) goto out;". */
static bool prepares_test(const struct suspect *suspect, int number)
{
	static const char *const jumps[] = { "goto", NULL };
	const struct statements *statements = &suspect->text->statements;

	vec_for_each(edge, &statements->edges) {
		if (edge->from == number && edge->to == number + 1 &&
		    statements__forks(statements, edge->to))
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

/* Whether the statement at line @number can run whichever way the suspect goes. */
static bool is_on_all_ways(const struct suspect *suspect, int number)
{
	const struct statements *statements = &suspect->text->statements;
	int start = statements__start_of(statements, suspect->number);

	vec_for_each(edge, &statements->edges) {
		if (edge->from == start &&
		    !statements__reaches(statements, edge->to, number, start))
			return false;
	}
	return true;
}

/* Whether the statement at line @number returns, or jumps or sets a flag because of the suspect. */
static bool gives_verdict(const struct suspect *suspect, int number)
{
	static const char *const exits[] = { "return", "throw", NULL };

	vec_for_each(token, &suspect->text->tokens) {
		if (statements__start_of(&suspect->text->statements, token->line) != number)
			continue;
		if (token__is(token, "for") || (token__is(token, "if") && number > suspect->number))
			return false;
		if (token__matches(token, exits))
			return true;
		if (token__is(token, "goto") ||
		    (assigns_constant(token) && !prepares_test(suspect, number)))
			return !is_on_all_ways(suspect, number);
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

/* clang may leave a call without a line, but not what prepares it. */
static int statement_of_work(const struct suspect *suspect, u32 at)
{
	const struct body_line *lines = suspect->function->body->lines.items;

	while (!innermost(locate_line(suspect->function, at))->line &&
	       lines[at].only_way_in == at - 1 && at && !body_line__forks(&lines[at - 1]))
		at--;
	return statements__start_of(&suspect->text->statements, number_of(suspect, at));
}

/* Whether the statement at line @number calls or stores, but not on the way that was taken. */
static bool works_elsewhere(const struct suspect *suspect, int number)
{
	const struct code_body *body = suspect->function->body;
	bool has_work = false;

	for (u32 i = 0; i < body->lines.count; i++) {
		if (!(body_line__has_effect(body, i) || body_line__calls(&body->lines.items[i])) ||
		    statement_of_work(suspect, i) != number)
			continue;
		if (code_body__reaches(body, suspect->way_out, i, suspect->cause->line))
			return false;
		has_work = true;
	}
	return has_work;
}

/* Whether the statement at line @number returns a plain number that is not the call's result. */
static bool returns_otherwise(const struct suspect *suspect, int number)
{
	const struct machine_setting *setting = suspect->cause->state->setting;

	vec_for_each(token, &suspect->text->tokens) {
		char *end;
		u64 value;

		if (!token__is(token, "return") || !token__is(token + 2, ";") ||
		    statements__start_of(&suspect->text->statements, token->line) != number)
			continue;
		value = strtoull(token[1].text, &end, 0);
		return suspect->own->spots.count == 1 && end == token[1].text + token[1].length &&
		       (value ^ setting->result) & low_bytes(setting->result_size);
	}
	return false;
}

/*
 * The last of the conditions that follow the suspect's statement, if each way that the call can
 * have taken leads to one before any verdict, and the code's next branch is none of theirs; else 0.
 */
static int find_unavoidable_condition(const struct suspect *suspect, int start)
{
	static const char *const switches[] = { "switch", NULL };
	const struct statements *statements = &suspect->text->statements;
	u32 fork = code_body__run_to(suspect->function->body, suspect->way_out, body_line__forks);
	int next = fork == NO_LINE ? 0 : statements__start_of(statements, number_of(suspect, fork));
	int only = has_word(suspect, start, start + 1, switches) ? default_of(suspect, start) : 0;
	struct line_numbers reached = {};
	ARENA(scratch);
	bool *is_seen = arena__alloc(&scratch, statements->exit + 1, sizeof(*is_seen));
	int last = 0;

	is_seen[*vec__push(&scratch, &reached, start)] = true;
	for (size_t i = 0; i < reached.count; i++) {
		int number = reached.items[i];
		bool has_other_result = returns_otherwise(suspect, number);

		if (number == statements->exit || (i && number == next))
			return 0;
		if (i && statements__forks(statements, number)) {
			last = MAX(last, number);
			continue;
		}
		if (i && !is_on_all_ways(suspect, number) && works_elsewhere(suspect, number))
			continue;
		if (!has_other_result && gives_verdict(suspect, number))
			return 0;
		vec_for_each(edge, &statements->edges) {
			if (edge->from == number && !is_seen[edge->to] &&
			    (i || !only || edge->to == only) &&
			    !(has_other_result && edge->to == statements->exit))
				is_seen[*vec__push(&scratch, &reached, edge->to)] = true;
		}
	}
	return last;
}

/* It returns nothing, or a byte or a short number. */
static bool cannot_fail(const struct source_spot *spot)
{
	Dwarf_Die function = spot->scope;
	struct type type;

	return !type__of(&function, &type) ||
	       (type__class(&type) == TYPE_INTEGER && type__size(&type) < sizeof(int) &&
		type__encoding(&type) != DW_ATE_boolean && !type__is_signed(&type));
}

/* As in "if (!length)", which takes a zero for a failure. */
static bool only_tests_for_zero(const struct suspect *suspect, int number)
{
	static const char *const others[] = { "<*", ">*", "&*", "|*", "[1-9]*", "switch", NULL };

	return !has_word(suspect, number, number + 1, others);
}

/*
 * A test in an inlined function that cannot fail has only told a caller's test its outcome:
 *
 *	count = next_byte(stream);	which is 0 at the end
 *	if (count < 1)
 */
static struct dropped_test find_test_of_caller(struct suspect suspect)
{
	static const char *const returns[] = { "return", NULL };
	struct located_line caller = *suspect.own;
	bool gives_number = type__of(&caller.place.scope, &(struct type){});

	suspect.own = &caller;
	while (caller.spots.count > 1) {
		int start, line;

		caller = located_line__caller(&caller);
		suspect.number = innermost(&caller)->line;
		suspect.text = located_line__parse(&caller, suspect.function->image);
		start = statements__start_of(&suspect.text->statements, suspect.number);
		if (!start)
			return (struct dropped_test){ true,
						      .function = innermost(&caller)->function };
		if (statements__forks(&suspect.text->statements, start))
			break;
		line = find_unavoidable_condition(&suspect, start);
		if (line && gives_number && only_tests_for_zero(&suspect, line))
			break;
		if (line || !has_word(&suspect, start, suspect.number + 1, returns))
			return (struct dropped_test){ line, line, innermost(&caller)->function };
	}
	return (struct dropped_test){};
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
	struct dropped_test dropped = {};
	int start;

	suspect.number = innermost(suspect.own)->line;
	if (jump->role != LINE_JUMP || !suspect.number || !is_optimized(&suspect.own->subprogram))
		return (struct dropped_test){};
	suspect.way_out = cause->way.line != NO_LINE ? cause->way.line :
			  cause->way.holds	     ? jump->destination :
						       jump->next;
	suspect.text = located_line__parse(suspect.own, function->image);
	start = statements__start_of(&suspect.text->statements, suspect.number);
	dropped.line = find_owner_of_call(&suspect);
	if (!dropped.line && start &&
	    (statements__forks(&suspect.text->statements, start) ||
	     chooses_plain_value(&suspect, start)))
		dropped.line = find_unavoidable_condition(&suspect, start);
	dropped.is_suspected =
		dropped.line || (!suspect.text->tokens.count &&
				 (leaves_loop(&suspect) || is_repeated_later(&suspect) ||
				  works_on_other_way(&suspect)));
	if (!dropped.is_suspected && cannot_fail(innermost(suspect.own)))
		return find_test_of_caller(suspect);
	return dropped;
}
