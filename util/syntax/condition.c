// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/condition.h"

#include <errno.h>

#include "util/syntax/word.h"

#define MAX_DEPTH 256
#define BLANKS " \t\n"

struct condition_parser {
	struct arena *arena;
	const char *next;
	const char *expected; /* after a failure */
	int depth;
};

static const struct condition *parse_list(struct condition_parser *parser,
					  enum condition_kind kind);

static bool take(struct condition_parser *parser, const char *token)
{
	parser->next += strspn(parser->next, BLANKS);
	if (!starts_with(parser->next, token))
		return false;
	parser->next += strlen(token);
	return true;
}

static const char *take_bytes(struct condition_parser *parser, size_t length)
{
	parser->next += length;
	return arena__strndup(parser->arena, parser->next - length, length);
}

static const char *take_name(struct condition_parser *parser, size_t length)
{
	return take_bytes(parser, length + word_length(parser->next + length));
}

static const struct condition *expect(struct condition_parser *parser, const char *what)
{
	parser->expected = what;
	return NULL;
}

static bool take_value(struct condition_parser *parser, struct condition *comparison)
{
	const char *end;

	comparison->is_quoted = take(parser, "\"") || take(parser, "'");
	if (!comparison->is_quoted) {
		comparison->value = take_bytes(parser, strcspn(parser->next, BLANKS "()&|"));
		return *comparison->value;
	}
	end = strchr(parser->next, parser->next[-1]);
	if (!end)
		return false;
	comparison->value = take_bytes(parser, end - parser->next);
	parser->next++;
	return true;
}

static const struct condition *parse_comparison(struct condition_parser *parser)
{
	static const char *const relations[] = { "==", "!=", "<=", ">=", "<", ">", "&", "~" };
	struct condition *comparison = arena__new(parser->arena, struct condition);
	const char *start = parser->next;

	comparison->field = take_name(parser, 0);
	if (!is_identifier(comparison->field))
		return expect(parser, "the name of a value");
	comparison->suffix = *parser->next == '.' ? take_name(parser, 1) : "";
	for (size_t i = 0; i < ARRAY_SIZE(relations) && !comparison->relation; i++)
		comparison->relation = take(parser, relations[i]) ? relations[i] : NULL;
	if (!comparison->relation)
		return expect(parser, "one of == != < <= > >= & ~");
	if (!take_value(parser, comparison))
		return expect(parser, comparison->is_quoted ? "a closing quote" : "a value");
	comparison->text = arena__strndup(parser->arena, start, parser->next - start);
	return comparison;
}

static struct condition *new_condition(struct condition_parser *parser, enum condition_kind kind)
{
	struct condition *condition = arena__new(parser->arena, struct condition);

	condition->kind = kind;
	return condition;
}

static const struct condition *parse_operand(struct condition_parser *parser)
{
	const struct condition *operand;
	struct condition *negation;

	if (parser->depth >= MAX_DEPTH)
		return expect(parser, "less nesting");
	parser->depth++;
	if (take(parser, "!")) {
		negation = new_condition(parser, CONDITION_NOT);
		operand = *vec__push(parser->arena, &negation->operands, parse_operand(parser));
		operand = operand ? negation : NULL;
	} else if (take(parser, "(")) {
		operand = parse_list(parser, CONDITION_ANY);
		if (operand && !take(parser, ")"))
			operand = expect(parser, "&&, || or )");
	} else {
		operand = parse_comparison(parser);
	}
	parser->depth--;
	return operand;
}

static const struct condition *parse_list(struct condition_parser *parser, enum condition_kind kind)
{
	struct condition *list = new_condition(parser, kind);

	do {
		const struct condition *operand = kind == CONDITION_ANY ?
							  parse_list(parser, CONDITION_ALL) :
							  parse_operand(parser);

		if (!operand)
			return NULL;
		vec__push(parser->arena, &list->operands, operand);
	} while (take(parser, kind == CONDITION_ANY ? "||" : "&&"));
	return list->operands.count > 1 ? list : list->operands.items[0];
}

struct error *condition__parse(struct arena *arena, const char *text,
			       const struct condition **result)
{
	struct condition_parser parser = { arena, text, "&& or ||" };

	*result = parse_list(&parser, CONDITION_ANY);
	if (*result && !*parser.next)
		return NULL;
	return error__quote(error__new(EINVAL, "The filter needs %s here:", parser.expected),
			    " %s\n %*c", text, (int)(parser.next - text) + 1, '^');
}
