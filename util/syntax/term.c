// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/term.h"

#include <errno.h>

#include "util/syntax/term-parser.h"
#include "util/syntax/word.h"

enum precedence {
	LOOSEST = 1,
	ABOVE_LOGIC = 3
};

/* The longer of two that start alike comes first. '@' binds as in gdb. */
static const struct binary_sign {
	const char *sign;
	int precedence;
} binary_signs[] = {
	{ "||", 1 }, { "&&", 2 }, { "|", 3 },  { "^", 4 },  { "&", 5 },	 { "==", 6 }, { "!=", 6 },
	{ "~", 6 },  { "<<", 8 }, { ">>", 8 }, { "<=", 7 }, { ">=", 7 }, { "<", 7 },  { ">", 7 },
	{ "@", 9 },  { "+", 10 }, { "-", 10 }, { "*", 11 }, { "/", 11 }, { "%", 11 },
};

static const struct term *parse_choice(struct term_parser *parser);
static const struct term *parse_binary(struct term_parser *parser, int precedence);
static const struct term *parse_unary(struct term_parser *parser);

/* @term is what has been read since @start. */
static const struct term *finish(struct term_parser *parser, const char *start, struct term term)
{
	struct term *made;

	if (++parser->count > MAX_TERMS || parser->next - start > MAX_TERM_TEXT)
		return term_parser__expect(parser, "to be shorter");
	made = arena__new(parser->arena, struct term);
	*made = term;
	made->text = arena__strndup(parser->arena, start, parser->next - start);
	made->has_guess = parser->has_guess;
	return made;
}

/* An expression and then @closing, which @what describes. */
static const struct term *parse_until(struct term_parser *parser, const char *closing,
				      const char *what)
{
	const struct term *inner;

	parser->brackets++;
	inner = parse_choice(parser);
	parser->brackets--;
	if (inner && !term_parser__take(parser, closing))
		return term_parser__expect(parser, what);
	return inner;
}

static bool is_member_path(const struct term *term)
{
	while (term->kind == TERM_DOT || term->kind == TERM_INDEX)
		term = term->operands[0];
	return term->kind == TERM_NAME;
}

/* What follows "offsetof(" or "container_of(". */
static const struct term *parse_macro(struct term_parser *parser, const char *start,
				      enum term_kind kind)
{
	struct term term = { kind };
	const char *member;

	if (kind == TERM_CONTAINER) {
		term.operands[0] = parse_until(parser, ",", "a comma and a type");
		if (!term.operands[0])
			return NULL;
	}
	if (!term_parser__take_type(parser, &term.type))
		return term_parser__expect(parser, "a type");
	if (!term_parser__take(parser, ","))
		return term_parser__expect(parser, "a comma and a member");
	member = parser->next;
	term.operands[1] = parse_until(parser, ")", "a )");
	if (!term.operands[1])
		return NULL;
	if (is_member_path(term.operands[1]))
		return finish(parser, start, term);
	parser->next = member;
	return term_parser__expect(parser, "a member");
}

static const struct term *parse_named(struct term_parser *parser, const char *start)
{
	struct term term = { TERM_NAME, .name = term_parser__take_name(parser) };
	const char *end;

	if (!term.name)
		return term_parser__expect(parser, "a value");
	if (streq(term.name, "container_of") && term_parser__take(parser, "("))
		return parse_macro(parser, start, TERM_CONTAINER);
	if (streq(term.name, "offsetof") && term_parser__take(parser, "("))
		return parse_macro(parser, start, TERM_OFFSETOF);
	if (streq(term.name, "this_cpu_ptr") && term_parser__take(parser, "(")) {
		term = (struct term){ TERM_THIS_CPU,
				      .operands = { parse_until(parser, ")", "a )") } };
		return term.operands[0] ? finish(parser, start, term) : NULL;
	}
	if (*parser->next == '(')
		return term_parser__expect(parser, "an operator, not a call,");
	end = strchr(parser->next, '}');
	if (parser->is_filter && streq(term.name, "CPUS") && *parser->next == '{' && end) {
		term.kind = TERM_CPUS;
		term.name = arena__strndup(parser->arena, parser->next + 1, end - parser->next - 1);
		parser->next = end + 1;
	}
	return finish(parser, start, term);
}

static const struct term *parse_primary(struct term_parser *parser)
{
	const char *start = parser->next = term_parser__peek(parser);
	struct term term = {};

	if (term_parser__take(parser, "("))
		return parse_until(parser, ")", parser->is_filter ? "&&, || or )" : "a )");
	if (starts_number(start))
		return term_parser__read_number(parser, &term) ? finish(parser, start, term) : NULL;
	if (*start == '"' || *start == '\'')
		return term_parser__read_string(parser, &term) ? finish(parser, start, term) : NULL;
	if ((*start != '$' && *start != '%') || !is_identifier_char(start[1]))
		return parse_named(parser, start);
	parser->next += 1 + word_length(start + 1);
	term.kind = TERM_MACHINE;
	term.name = arena__strndup(parser->arena, start, parser->next - start);
	return finish(parser, start, term);
}

static bool is_postfix(const char *text)
{
	return *text == '[' || *text == '.' || starts_with(text, "->");
}

static const struct term *parse_postfix(struct term_parser *parser)
{
	const char *start = term_parser__peek(parser);
	const struct term *left = parse_primary(parser);

	while (left && is_postfix(term_parser__peek(parser))) {
		struct term term = { TERM_INDEX, .operands = { left } };

		if (term_parser__take(parser, "[")) {
			term.operands[1] = parse_until(parser, "]", "a ]");
			if (!term.operands[1])
				return NULL;
		} else {
			term.kind = term_parser__take(parser, "->") ? TERM_ARROW : TERM_DOT;
			if (term.kind == TERM_DOT)
				term_parser__take(parser, ".");
			term.name = term_parser__take_member(parser);
			if (!term.name)
				return term_parser__expect(parser, "a member");
		}
		left = finish(parser, start, term);
	}
	return left;
}

static bool take_bracketed_type(struct term_parser *parser, struct type_name *type)
{
	const char *start = parser->next;

	if (term_parser__take(parser, "(") && term_parser__take_type(parser, type) &&
	    term_parser__take(parser, ")"))
		return true;
	parser->next = start;
	return false;
}

static bool may_be_variable(const struct type_name *type)
{
	return type->keyword == KEYWORD_NONE && !type->stars;
}

static bool starts_named_argument(const char *text)
{
	text += word_length(text);
	return text[0] == '=' && text[1] != '=';
}

/* After "(NAME)". */
static bool continues_as_cast(struct term_parser *parser, const char *name)
{
	const char *next = term_parser__peek(parser);

	if (!*next || starts_with(next, "->") || starts_with(next, "&&") ||
	    starts_with(next, "!=") || starts_named_argument(next))
		return false;
	if (!strchr("-+*&~%", *next))
		return is_identifier_char(*next) || strchr("($!'", *next);
	if (*next == '%' && !is_identifier_char(next[1]))
		return false;
	if (parser->oracle.is_type)
		return parser->oracle.is_type(parser->oracle.state, name);
	if (*next == '%' && starts_number(next + 1))
		return false;
	parser->has_guess = true;
	return true;
}

static bool take_cast(struct term_parser *parser, struct type_name *type)
{
	const char *start = parser->next;

	if (take_bracketed_type(parser, type) &&
	    (!may_be_variable(type) || continues_as_cast(parser, type->name)))
		return true;
	parser->next = start;
	return false;
}

/* sizeof(NAME) has both a type and an operand. Only looking NAME up tells which is meant. */
static const struct term *parse_sizeof(struct term_parser *parser, const char *start)
{
	struct term term = { TERM_SIZEOF };
	const char *operand = parser->next;

	if (take_bracketed_type(parser, &term.type) && !is_postfix(term_parser__peek(parser))) {
		if (!may_be_variable(&term.type))
			return finish(parser, start, term);
		parser->next = operand;
		term.operands[0] = parse_primary(parser);
	} else {
		parser->next = operand;
		term.type = (struct type_name){};
		term.operands[0] = parse_unary(parser);
	}
	return term.operands[0] ? finish(parser, start, term) : NULL;
}

/* A filter compares numbers by their value, so -0x80000000 must not wrap around as it does in C. */
static const struct term *parse_negative(struct term_parser *parser, const char *start)
{
	struct term term = {};

	if (!term_parser__read_number(parser, &term))
		return NULL;
	if (term.kind != TERM_REAL && term.number > 1ULL << 63)
		term = (struct term){ TERM_REAL, .real = (double)term.number };
	term.real = -term.real;
	term.is_negative = true;
	return finish(parser, start, term);
}

static const struct term *parse_prefixed(struct term_parser *parser)
{
	const char *start = parser->next = term_parser__peek(parser);
	const char *after_sizeof = skip_prefix(start, "sizeof");
	struct term term = { TERM_CAST };

	if (after_sizeof && *after_sizeof && strchr("(*" WHITE_SPACE, *after_sizeof)) {
		parser->next = after_sizeof;
		return parse_sizeof(parser, start);
	}
	if (*start && strchr("-+~!*&", *start)) {
		term = (struct term){ TERM_UNARY, .sign = arena__strndup(parser->arena, start, 1) };
		parser->next++;
	} else if (!take_cast(parser, &term.type)) {
		return parse_postfix(parser);
	}
	if (parser->is_filter && *start == '-' && starts_number(parser->next))
		return parse_negative(parser, start);
	term.operands[0] = parser->is_filter && *start == '!' ? parse_binary(parser, ABOVE_LOGIC) :
								parse_unary(parser);
	return term.operands[0] ? finish(parser, start, term) : NULL;
}

static const struct term *parse_deeper(struct term_parser *parser,
				       const struct term *(*parse)(struct term_parser *))
{
	const struct term *term;

	if (parser->depth >= MAX_TERM_DEPTH)
		return term_parser__expect(parser, "less nesting");
	parser->depth++;
	term = parse(parser);
	parser->depth--;
	return term;
}

static const struct term *parse_unary(struct term_parser *parser)
{
	return parse_deeper(parser, parse_prefixed);
}

/* "a -8(%sp)" and "x *p" are two arguments each, and "p@user" is no count. */
static bool ends_argument(const struct term_parser *parser, const char *at, const char *sign)
{
	const char *after_user = skip_prefix(at, "@user");

	if (parser->is_filter || parser->brackets)
		return false;
	if (after_user && strchr(":" WHITE_SPACE, *after_user))
		return true;
	return at > parser->next && !sign[1] && strchr("-+*&%@~", *sign) && at[1] &&
	       !strchr(WHITE_SPACE, at[1]);
}

static const struct binary_sign *next_sign(const struct term_parser *parser)
{
	const char *at = term_parser__peek(parser);

	for (size_t i = 0; i < ARRAY_SIZE(binary_signs); i++) {
		const struct binary_sign *known = &binary_signs[i];

		if (starts_with(at, known->sign))
			return ends_argument(parser, at, known->sign) ? NULL : known;
	}
	return NULL;
}

static const struct term *parse_binary(struct term_parser *parser, int precedence)
{
	const char *start = term_parser__peek(parser);
	const struct term *left = parse_unary(parser), *right;
	const struct binary_sign *next;

	while (left && (next = next_sign(parser)) && next->precedence >= precedence) {
		term_parser__take(parser, next->sign);
		right = parse_binary(parser, next->precedence + 1);
		if (!right)
			return NULL;
		left = finish(parser, start,
			      (struct term){ *next->sign == '@' ? TERM_COUNTED : TERM_BINARY,
					     .sign = next->sign, .operands = { left, right } });
	}
	return left;
}

static const struct term *parse_first_arm(struct term_parser *parser)
{
	return parse_until(parser, ":", "a colon and another value");
}

static const struct term *parse_choice(struct term_parser *parser)
{
	const char *start = term_parser__peek(parser);
	struct term term = { TERM_CHOICE, .operands = { parse_binary(parser, LOOSEST) } };

	if (!term.operands[0] || !term_parser__take(parser, "?"))
		return term.operands[0];
	term.operands[1] = parse_deeper(parser, parse_first_arm);
	term.operands[2] = term.operands[1] ? parse_deeper(parser, parse_choice) : NULL;
	return term.operands[2] ? finish(parser, start, term) : NULL;
}

static struct error *parse_whole(struct term_parser *parser, const struct term **result)
{
	const char *text = parser->next;

	*result = parse_choice(parser);
	if (*result && *term_parser__peek(parser))
		*result = term_parser__expect(parser, "an operator such as == or &&");
	if (*result)
		return NULL;
	return error__quote(error__new(EINVAL, "The %s needs %s here:",
				       parser->is_filter ? "filter" : "expression",
				       parser->expected),
			    " %s\n %*c", text, (int)(parser->next - text) + 1, '^');
}

struct error *term__parse_filter(struct arena *arena, const char *text, const struct term **result)
{
	return parse_whole(&(struct term_parser){ arena, text, .is_filter = true }, result);
}

struct error *term__parse_argument(struct arena *arena, const char **text,
				   const struct term **result)
{
	struct term_parser parser = { arena, *text };

	*result = parse_choice(&parser);
	*text = parser.next;
	return *result ? NULL : error__new(EINVAL, "It needs %s at the mark.", parser.expected);
}

struct error *term__parse_again(struct arena *arena, bool is_filter, struct name_oracle oracle,
				const struct term **term)
{
	if (!(*term)->has_guess)
		return NULL;
	return parse_whole(&(struct term_parser){ arena, (*term)->text, .is_filter = is_filter,
						  .oracle = oracle, .brackets = 1 },
			   term);
}

bool term__is_sign(const struct term *term, enum term_kind kind, const char *sign)
{
	return term->kind == kind && streq(term->sign, sign);
}

bool term__is_element(const struct term *term)
{
	return term && (term->kind == TERM_INDEX || term__is_sign(term, TERM_UNARY, "*"));
}

bool term__uses(const struct term *term, const char *name)
{
	size_t length = strlen(name);

	if (term->kind == TERM_NAME || term->kind == TERM_MACHINE)
		return ends_with(name, "*") ? !strncmp(term->name, name, length - 1) :
					      streq(term->name, name);
	/* The second operand of these names a member. */
	if (term->kind == TERM_OFFSETOF || term->kind == TERM_CONTAINER)
		return term->operands[0] && term__uses(term->operands[0], name);
	for (size_t i = 0; i < ARRAY_SIZE(term->operands) && term->operands[i]; i++) {
		if (term__uses(term->operands[i], name))
			return true;
	}
	return false;
}

const struct term *term__root(const struct term *term)
{
	while (term->kind == TERM_DOT || term->kind == TERM_ARROW || term__is_element(term))
		term = term->operands[0];
	return term;
}

bool term__is_path(const struct term *term)
{
	const struct term *root = term__root(term);

	for (; term != root; term = term->operands[0]) {
		const struct term *index = term->operands[1];

		if (index && index->kind == TERM_UNARY)
			index = index->operands[0];
		if (index && index->kind != TERM_INTEGER)
			return false;
	}
	return root->kind == TERM_NAME || streq_or_null(root->name, "$retval");
}
