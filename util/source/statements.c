// SPDX-License-Identifier: GPL-2.0
/*
 * Works out from the text of a C or C++ function which line can run after which.
 *
 *	1 while (more())     edges: 1 -> 2, 1 -> 3
 *	2         step();           2 -> 1
 *	3 done();
 *
 * It parses statements and skips expressions. The lines that can lead to the next statement are
 * "open", and reach() joins them to it. Macros are not expanded, but judged by their names.
 */
#include "util/source/statements.h"

#include "util/base/string.h"

#define MAX_NESTING 1000

static const char *const loop_macros[] = { "*for_each*", "*foreach*", "*FOR_EACH*", "*FOREACH*",
					   NULL };
static const char *const hidden_exits[] = { "return",  "goto",	   "throw",  "*TRY*",
					    "*CHECK*", "*RETURN*", "*GOTO*", NULL };

/* A loop or a switch. */
struct enclosure {
	struct enclosure *outer;
	int switch_line; /* 0 for a loop */
	bool has_default;
	struct line_numbers breaks;
	struct line_numbers continues;
};

struct parser {
	struct arena *arena;
	struct statements *statements;
	const char *name;
	const struct token *next;
	const struct token *last; /* the closing brace, which is never passed */
	struct enclosure *enclosure;
	int nesting;
	bool has_failed;

	struct line_numbers open;    /* the lines that lead to the next statement */
	struct line_numbers reached; /* the line of each statement so far */
	bool is_once;		     /* whether the next token runs once in each pass */

	VEC(struct label {
		const struct token *name;
		size_t statement; /* an index into @reached */
	})
	labels;
	struct tokens gotos;
};

static void parse_statement(struct parser *parser);

static void add_edge(struct parser *parser, int from, int to)
{
	vec__push(parser->arena, &parser->statements->edges, (struct line_edge){ from, to });
}

static void add_shortcut(struct parser *parser, int from, int to, int skipped)
{
	vec__push(parser->arena, &parser->statements->shortcuts,
		  (struct line_edge){ from, to, skipped });
}

static void also_open(struct parser *parser, const struct line_numbers *lines)
{
	vec_for_each(line, lines)
		vec__push(parser->arena, &parser->open, *line);
}

static struct line_numbers take_open(struct parser *parser)
{
	struct line_numbers lines = parser->open;

	parser->open = (struct line_numbers){};
	return lines;
}

static void jump_to(struct parser *parser, int line)
{
	vec_for_each(from, &parser->open)
		add_edge(parser, *from, line);
	parser->open.count = 0;
}

/* The line of the statement that started last. */
static int current_line(const struct parser *parser)
{
	return parser->reached.items[parser->reached.count - 1];
}

/* A statement starts at @line. That is no new pass if the one before it is on the same line. */
static int reach(struct parser *parser, int line)
{
	struct statements *statements = parser->statements;

	vec_for_each(from, &parser->open) {
		if (*from != line)
			add_edge(parser, *from, line);
	}
	parser->open.count = 0;
	vec__push(parser->arena, &parser->open, line);
	parser->is_once = current_line(parser) != line;
	vec__push(parser->arena, &parser->reached, line);
	statements->starts[line - statements->first] = line;
	return line;
}

static const struct token *take(struct parser *parser)
{
	parser->has_failed |= parser->next == parser->last;
	return parser->has_failed ? parser->last : parser->next++;
}

static bool accept(struct parser *parser, const char *text)
{
	return token__is(parser->next, text) && take(parser);
}

static void expect(struct parser *parser, const char *text)
{
	parser->has_failed |= !accept(parser, text);
}

static void note_token(struct parser *parser, const struct token *token, int line)
{
	struct statements *statements = parser->statements;

	statements->starts[token->line - statements->first] = line;
	if (token__is(token, "&&") || token__is(token, "||") || strchr("?{", *token->text))
		parser->is_once = false;
	if (!is_identifier_char(*token->text))
		return;
	if (parser->is_once)
		vec__push(parser->arena, &statements->run_once, *token);
	if (token__matches(token, hidden_exits))
		add_shortcut(parser, line, statements->exit, 0);
	/* A function that calls itself may jump back instead. */
	if (token__is(token, parser->name))
		add_shortcut(parser, line, statements->first, 0);
}

/* Skips through @end, as part of the last statement. After a macro, a '}' may come first. */
static void skip_past(struct parser *parser, const char *end)
{
	int depth = 0, line = current_line(parser);

	while (!parser->has_failed && (depth || !token__is(parser->next, "}"))) {
		const struct token *token = take(parser);

		note_token(parser, token, line);
		if (!depth && token__is(token, end))
			return;
		depth += (bool)strchr("{(", *token->text) - (bool)strchr("})", *token->text);
	}
}

static bool is_constant_test(const struct parser *parser, const char *number, const char *word)
{
	const struct token *test = parser->next + 1;

	return test < parser->last && (token__is(test, number) || token__is(test, word)) &&
	       token__is(test + 1, ")");
}

static void skip_parentheses(struct parser *parser)
{
	expect(parser, "(");
	skip_past(parser, ")");
}

static void parse_if(struct parser *parser)
{
	int line = current_line(parser);
	struct line_numbers after_then;

	accept(parser, "constexpr");
	skip_parentheses(parser);
	parse_statement(parser);
	after_then = take_open(parser);
	vec__push(parser->arena, &parser->open, line);
	if (accept(parser, "else"))
		parse_statement(parser);
	also_open(parser, &after_then);
}

/* Parses the body of a loop or a switch. The lines that lead to the next turn are left open. */
static void parse_enclosed(struct parser *parser, struct enclosure *enclosure)
{
	enclosure->outer = parser->enclosure;
	parser->enclosure = enclosure;
	parse_statement(parser);
	parser->enclosure = enclosure->outer;
	also_open(parser, &enclosure->continues);
}

static void parse_loop_body(struct parser *parser, int test, int step, bool is_endless)
{
	struct line_edges before = parser->statements->edges;
	size_t first_statement = parser->reached.count;
	struct enclosure loop = {};

	parse_enclosed(parser, &loop);
	/* The compiler drops the first test if it knows the outcome. */
	vec_for_each(edge, &before) {
		if (edge->to == test && first_statement < parser->reached.count)
			add_shortcut(parser, edge->from, parser->reached.items[first_statement],
				     test);
	}
	if (step != test)
		reach(parser, step);
	jump_to(parser, test);
	if (!is_endless)
		vec__push(parser->arena, &parser->open, test);
	also_open(parser, &loop.breaks);
}

static void parse_while(struct parser *parser)
{
	bool is_endless = is_constant_test(parser, "1", "true");
	int line = current_line(parser);

	skip_parentheses(parser);
	parse_loop_body(parser, line, line, is_endless);
}

static bool has_three_clauses(const struct parser *parser)
{
	int depth = 0;

	for (const struct token *token = parser->next; token < parser->last; token++) {
		depth += token__is(token, "(") - token__is(token, ")");
		if (!depth || token__is(token, ";"))
			break;
	}
	return depth;
}

static void parse_for(struct parser *parser)
{
	bool is_endless;
	int test, step;

	parser->is_once = false;
	if (!has_three_clauses(parser))
		return parse_while(parser);
	expect(parser, "(");
	skip_past(parser, ";");
	test = reach(parser, parser->next->line);
	is_endless = token__is(parser->next, ";");
	skip_past(parser, ";");
	step = vec__push(parser->arena, &parser->statements->steps, *parser->next)->line;
	parser->is_once = false;
	vec__push(parser->arena, &parser->reached, step);
	skip_past(parser, ")");
	parse_loop_body(parser, test, step, is_endless);
}

static void parse_do(struct parser *parser)
{
	size_t first_statement = parser->reached.count;
	struct enclosure loop = {};
	int test;

	parse_enclosed(parser, &loop);
	test = reach(parser, parser->next->line);
	expect(parser, "while");
	if (!is_constant_test(parser, "0", "false"))
		add_edge(parser, test, parser->reached.items[first_statement]);
	if (is_constant_test(parser, "1", "true"))
		parser->open.count = 0;
	skip_past(parser, ";");
	also_open(parser, &loop.breaks);
}

static void parse_switch(struct parser *parser)
{
	struct enclosure cases = { .switch_line = current_line(parser) };

	skip_parentheses(parser);
	parser->open.count = 0;
	parse_enclosed(parser, &cases);
	also_open(parser, &cases.breaks);
	if (!cases.has_default)
		vec__push(parser->arena, &parser->open, cases.switch_line);
}

static struct enclosure *innermost(struct parser *parser, bool is_switch)
{
	struct enclosure *enclosure = parser->enclosure;

	while (enclosure && (bool)enclosure->switch_line != is_switch)
		enclosure = enclosure->outer;
	return enclosure;
}

static void leave_by(struct parser *parser, struct line_numbers *jumps)
{
	skip_past(parser, ";");
	parser->open.count = 0;
	if (jumps)
		vec__push(parser->arena, jumps, current_line(parser));
	else
		parser->has_failed = true;
}

static void parse_break(struct parser *parser)
{
	leave_by(parser, parser->enclosure ? &parser->enclosure->breaks : NULL);
}

static void parse_continue(struct parser *parser)
{
	struct enclosure *loop = innermost(parser, false);

	leave_by(parser, loop ? &loop->continues : NULL);
}

static void parse_goto(struct parser *parser)
{
	vec__push(parser->arena, &parser->gotos, *take(parser))->line = current_line(parser);
	expect(parser, ";");
	parser->open.count = 0;
}

static void parse_return(struct parser *parser)
{
	skip_past(parser, ";");
	jump_to(parser, parser->statements->exit);
}

static void parse_block(struct parser *parser)
{
	while (!parser->has_failed && !token__is(parser->next, "}"))
		parse_statement(parser);
}

/* An expression, a declaration, or a macro that may head a statement. */
static void parse_other(struct parser *parser)
{
	const struct token *first = parser->next;
	int line = reach(parser, first->line);

	if (first == parser->last || !is_identifier_char(*first->text) ||
	    !token__is(first + 1, "("))
		return skip_past(parser, ";");
	note_token(parser, take(parser), line);
	skip_parentheses(parser);
	if (!token__is(parser->next, "{") && !is_identifier_char(*parser->next->text))
		skip_past(parser, ";");
	else if (token__matches(first, loop_macros))
		parse_loop_body(parser, line, line, false);
	else if (token__is(parser->next, "{"))
		parse_statement(parser);
}

static bool parse_label(struct parser *parser)
{
	struct enclosure *cases = innermost(parser, true);
	const struct token *name = parser->next;

	if (name == parser->last || !(token__is(name, "case") || token__is(name + 1, ":")))
		return false;
	while (!parser->has_failed && !accept(parser, ":"))
		take(parser);
	if (cases && (token__is(name, "case") || token__is(name, "default"))) {
		cases->has_default |= token__is(name, "default");
		vec__push(parser->arena, &parser->open, cases->switch_line);
	} else {
		vec__push(parser->arena, &parser->labels,
			  (struct label){ name, parser->reached.count });
	}
	return true;
}

/* Only an exception leads to a handler, and the code shows no path for that. */
static void parse_try(struct parser *parser)
{
	parse_statement(parser);
	while (!parser->has_failed && accept(parser, "catch")) {
		struct line_numbers after = take_open(parser);

		reach(parser, parser->next->line);
		skip_parentheses(parser);
		parse_statement(parser);
		also_open(parser, &after);
	}
}

static void parse_unlabelled(struct parser *parser)
{
	static const struct {
		const char *word;
		void (*parse)(struct parser *parser);
	} keywords[] = {
		{ "if", parse_if },	    { "while", parse_while },	    { "for", parse_for },
		{ "do", parse_do },	    { "switch", parse_switch },	    { "try", parse_try },
		{ "break", parse_break },   { "continue", parse_continue }, { "goto", parse_goto },
		{ "return", parse_return },
	};
	int line = parser->next->line;

	if (accept(parser, "{")) {
		parse_block(parser);
		return expect(parser, "}");
	}
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		if (accept(parser, keywords[i].word)) {
			reach(parser, line);
			return keywords[i].parse(parser);
		}
	}
	parse_other(parser);
}

static void parse_statement(struct parser *parser)
{
	while (!parser->has_failed && parse_label(parser))
		;
	parser->has_failed |= ++parser->nesting > MAX_NESTING;
	if (!parser->has_failed)
		parse_unlabelled(parser);
	parser->nesting--;
}

static bool connect_goto(struct parser *parser, const struct token *jump)
{
	vec_for_each(label, &parser->labels) {
		if (label->name->length == jump->length &&
		    !memcmp(label->name->text, jump->text, jump->length)) {
			add_edge(parser, jump->line, parser->reached.items[label->statement]);
			return true;
		}
	}
	return false;
}

bool statements__parse(struct statements *statements, struct arena *arena,
		       const struct tokens *tokens, int first, const char *name)
{
	struct parser parser = { arena, statements, name, tokens->items,
				 &tokens->items[tokens->count - 1] };

	*statements = (struct statements){ first, parser.last->line + 1 };
	statements->starts = arena__alloc(arena, statements->exit - first, sizeof(int));
	vec__push(arena, &parser.reached, first);
	reach(&parser, first);
	while (!parser.has_failed && !accept(&parser, "{")) {
		if (token__is(take(&parser), "("))
			skip_past(&parser, ")");
	}
	parse_block(&parser);
	jump_to(&parser, statements->exit);
	vec__push(arena, &parser.reached, statements->exit);
	vec_for_each(jump, &parser.gotos)
		parser.has_failed |= !connect_goto(&parser, jump);
	return !parser.has_failed && parser.next == parser.last;
}

bool statements__reaches(const struct statements *statements, int from, int to, int barred)
{
	VEC(int) reached = {};
	ARENA(scratch);
	bool *is_reached = arena__alloc(&scratch, statements->exit + 1, sizeof(*is_reached));

	is_reached[*vec__push(&scratch, &reached, from)] = true;
	for (size_t i = 0; i < reached.count && !is_reached[to]; i++) {
		if (reached.items[i] == barred)
			continue;
		vec_for_each(edge, &statements->edges) {
			if (edge->from == reached.items[i] && !is_reached[edge->to])
				is_reached[*vec__push(&scratch, &reached, edge->to)] = true;
		}
	}
	return is_reached[to];
}

bool statements__forks(const struct statements *statements, int number)
{
	int first = 0;

	vec_for_each(edge, &statements->edges) {
		if (edge->from == number && first && edge->to != first)
			return true;
		first = edge->from == number ? edge->to : first;
	}
	return false;
}
