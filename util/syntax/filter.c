// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/filter.h"

#include <errno.h>
#include <string.h>

#include "util/base/glob.h"
#include "util/base/pasted.h"
#include "util/base/strbuf.h"

#define MAX_DEPTH 256

enum filter_kind {
	FILTER_GLOB,
	FILTER_NOT,
	FILTER_ALL,
	FILTER_ANY
};

struct filter {
	enum filter_kind kind;
	const char *glob;
	struct filter *operands;
	struct filter *next;
};

struct filter_parser {
	struct arena *arena;
	const char *next;
	int depth;
};

static struct filter *parse_list(struct filter_parser *parser, enum filter_kind kind);

static bool accept(struct filter_parser *parser, char c)
{
	parser->next += strspn(parser->next, " \t");
	if (*parser->next != c)
		return false;
	parser->next += c != '\0';
	return true;
}

static struct filter *new_node(struct filter_parser *parser, enum filter_kind kind,
			       struct filter *operands)
{
	struct filter *node = arena__new(parser->arena, struct filter);

	*node = (struct filter){ .kind = kind, .operands = operands };
	return node;
}

static struct filter *parse_glob(struct filter_parser *parser)
{
	const char *start = parser->next, *end = start;
	struct filter *node;

	/* A parenthesis that opens inside a name, as in "main.(*T).Get", is part of it. */
	for (int depth = 0; *end; end += *end == '\\' && end[1] ? 2 : 1) {
		if (*end == '(' && end > start)
			depth++;
		else if (*end == ')' && depth)
			depth--;
		else if (!depth && strchr(" \t&|!()", *end) &&
			 !(*end == '!' && end > start && end[-1] == '['))
			break;
	}
	if (end == start)
		return NULL;
	node = new_node(parser, FILTER_GLOB, NULL);
	node->glob = arena__strndup(parser->arena, start, end - start);
	parser->next = end;
	return node;
}

static struct filter *parse_operand(struct filter_parser *parser)
{
	struct filter *node;

	if (parser->depth == MAX_DEPTH)
		return NULL;
	parser->depth++;
	if (accept(parser, '!')) {
		node = parse_operand(parser);
		node = node ? new_node(parser, FILTER_NOT, node) : NULL;
	} else if (accept(parser, '(')) {
		node = parse_list(parser, FILTER_ANY);
		node = node && accept(parser, ')') ? node : NULL;
	} else {
		node = parse_glob(parser);
	}
	parser->depth--;
	return node;
}

static struct filter *parse_list(struct filter_parser *parser, enum filter_kind kind)
{
	struct filter *list = new_node(parser, kind, NULL), **tail = &list->operands;

	do {
		*tail = kind == FILTER_ANY ? parse_list(parser, FILTER_ALL) : parse_operand(parser);
		if (!*tail)
			return NULL;
		tail = &(*tail)->next;
	} while (accept(parser, kind == FILTER_ANY ? '|' : '&'));
	return list;
}

struct error *filter__parse(struct arena *arena, const char *typed, struct filter **result)
{
	const char *text = with_plain_blanks(arena, typed);
	struct filter_parser parser = { arena, text };
	int column;

	/* No name has one, so the filter would match nothing and seem to have worked. */
	if (describe_pasted(arena, text))
		return error__new(EINVAL, "The filter '%s' can match no name.", text);
	*result = parse_list(&parser, FILTER_ANY);
	if (*result && accept(&parser, '\0'))
		return NULL;
	column = (int)(parser.next - text) + 1;
	return error__new(EINVAL, "Filter parse error at %d.\nSource: \"%s\"\n         %*c", column,
			  text, column, '^');
}

static bool matches_either(const struct filter *filter, const char *name, const char *other_name)
{
	if (filter->kind == FILTER_GLOB)
		return glob_matches(filter->glob, name) ||
		       (other_name && glob_matches(filter->glob, other_name));
	if (filter->kind == FILTER_NOT)
		return !matches_either(filter->operands, name, other_name);
	for (const struct filter *operand = filter->operands; operand; operand = operand->next) {
		if (matches_either(operand, name, other_name) == (filter->kind == FILTER_ANY))
			return filter->kind == FILTER_ANY;
	}
	return filter->kind == FILTER_ALL;
}

bool filter__matches(const struct filter *filter, const char *name)
{
	return matches_either(filter, name, NULL);
}

bool filter__matches_event(const struct filter *filter, const char *group, const char *event)
{
	STRBUF(full_name);

	strbuf__addf(&full_name, "%s:%s", group, event);
	return matches_either(filter, event, strbuf__str(&full_name));
}
