// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/spec.h"

#include <errno.h>

#include "util/syntax/term-parser.h"
#include "util/syntax/word.h"

#define MAX_LABEL 28 /* the kernel's 32 bytes, less room for a number */

static const char *word_of_sign(const char *sign)
{
	static const char *const words[][2] = {
		{ "+", "plus" }, { "-", "minus" }, { "*", "times" }, { "/", "div" },
		{ "%", "mod" },	 { "&", "and" },   { "|", "or" },    { "^", "xor" },
		{ "<<", "shl" }, { ">>", "shr" },  { "==", "eq" },   { "!=", "ne" },
		{ "<", "lt" },	 { "<=", "le" },   { ">", "gt" },    { ">=", "ge" },
		{ "&&", "and" }, { "||", "or" },   { "!", "not" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (streq(words[i][0], sign))
			return words[i][1];
	}
	return "not";
}

static const char *last_part(const char *name)
{
	return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

/* The last member of a path, or its variable; "a_minus_b"; or what is no identifier. */
static const char *describe(struct arena *arena, const struct term *term)
{
	const struct term *first = term->operands[0];

	switch (term->kind) {
	case TERM_NAME:
	case TERM_DOT:
	case TERM_ARROW:
		return last_part(term->name);
	case TERM_MACHINE:
		return term->name + 1;
	case TERM_INDEX:
	case TERM_COUNTED:
	case TERM_CAST:
	case TERM_THIS_CPU:
		return describe(arena, first);
	case TERM_UNARY:
		if (*term->sign == '*')
			return describe(arena, first);
		return arena__printf(arena, "%s_%.*s",
				     *term->sign == '&' ? "address" : word_of_sign(term->sign),
				     MAX_LABEL, describe(arena, first));
	case TERM_BINARY:
		return arena__printf(arena, "%.*s_%s_%.*s", MAX_LABEL, describe(arena, first),
				     *term->sign == '~' ? "like" : word_of_sign(term->sign),
				     MAX_LABEL, describe(arena, term->operands[1]));
	case TERM_SIZEOF:
		return arena__printf(arena, "sizeof_%.*s", MAX_LABEL,
				     first ? describe(arena, first) : last_part(term->type.name));
	case TERM_OFFSETOF:
		return arena__printf(arena, "offset_%s", describe(arena, term->operands[1]));
	case TERM_CONTAINER:
		return last_part(term->type.name);
	default:
		return term->text;
	}
}

static const char *label_of(struct arena *arena, const struct term *term)
{
	const char *label = describe(arena, term);

	if (term__is_path(term))
		return label == term__root(term)->name + 1 && *term__root(term)->name == '$' ?
			       NULL :
			       label;
	return is_identifier(label) && strlen(label) <= MAX_LABEL ? label : "expr";
}

static const char *first_variable(const struct term *term)
{
	const char *name = term->kind == TERM_NAME ? term->name : NULL;
	size_t count = term->kind == TERM_CONTAINER ? 1 : ARRAY_SIZE(term->operands);

	for (size_t i = 0; !name && i < count && term->operands[i]; i++)
		name = first_variable(term->operands[i]);
	return name;
}

static struct error *take_name(struct arena *arena, const char **text,
			       struct probe_argument *argument)
{
	size_t length = strcspn(*text, "=\"'\\" WHITE_SPACE);
	const char *mark = *text + length;

	if (*mark != '=' || mark[1] == '=' || (length && strchr("!<>", mark[-1])))
		return NULL;
	argument->name = arena__strndup(arena, *text, length);
	if (!is_identifier(argument->name))
		return semantic_error(
			"%s is bad for argument name -it must follow C symbol-naming rule.",
			argument->name);
	*text = mark + 1;
	return NULL;
}

/* What cannot be C: @symbol, \1, +8(%di) and $arg*. */
static bool starts_as_raw(const char *text)
{
	if (*text == '@' || *text == '\\' || *text == '+')
		return true;
	if (*text != '-')
		return starts_with(text, "$arg*");
	return text[1 + word_length(text + 1)] == '(' && starts_number(text + 1 + (text[1] == 'u'));
}

static bool ends_expression(const char *text)
{
	return strchr(":" WHITE_SPACE, *text) || starts_with(text, "@user");
}

/* The kernel's operand is all of the word, up to a type. */
static const char *end_of_raw(const char *text)
{
	size_t length = span_until(text, WHITE_SPACE), before_type = strcspn(text, ":");

	length = before_type < length ? before_type : length;
	if (length > strlen("@user") && starts_with(text + length - strlen("@user"), "@user"))
		length -= strlen("@user");
	return text + length;
}

/* Sets the term unless it is raw. Moves *@end past either, or to the fault. */
static struct error *take_expression(struct arena *arena, const char *start, const char **end,
				     struct probe_argument *argument)
{
	const struct term *term = NULL;
	struct error *error = NULL;

	*end = start;
	if (strchr(":" WHITE_SPACE, *start) && !starts_with(start, "::"))
		return error__new(EINVAL, "It needs a value at the mark.");
	if (!starts_as_raw(start))
		error = term__parse_argument(arena, end, &term);
	/* What is wrong with an operand of the kernel's is told where it is checked. */
	if (term && !ends_expression(*end) && term->kind == TERM_MACHINE && *start != '(' &&
	    !streq(term->name, "$retval"))
		term = NULL;
	if (term && !ends_expression(*end))
		error = error__new(EINVAL, "It needs an operator or a space at the mark.");
	if (error)
		return error;
	if (!term) {
		*end = end_of_raw(start);
	} else if (term->kind == TERM_INTEGER || term->kind == TERM_REAL ||
		   term->kind == TERM_STRING) {
		*end = start;
		return error__new(EINVAL,
				  "A constant by itself is written \\NUMBER or \\\"TEXT\".");
	} else if (term->kind != TERM_MACHINE || *start == '(' || streq(term->name, "$retval") ||
		   streq(term->name, "$current")) {
		argument->term = term;
		argument->variable = first_variable(term);
		argument->label = label_of(arena, term);
	}
	return NULL;
}

/* "@user", ":TYPE" or both, in either order. */
static bool read_suffix(char *suffix, struct probe_argument *argument)
{
	if (starts_with(suffix, "@user")) {
		argument->in_user_memory = true;
		suffix += strlen("@user");
	}
	if (*suffix != ':')
		return !*suffix;
	if (ends_with(suffix, "@user")) {
		argument->in_user_memory = true;
		suffix[strlen(suffix) - strlen("@user")] = '\0';
	}
	argument->type = suffix + 1;
	return *argument->type;
}

static struct error *check_argument(const struct probe_argument *argument, const char *whole)
{
	const char *expression = argument->expression;

	if (argument->type && !argument->type[1] && !strchr("sux", *argument->type))
		return semantic_error("Unknown type '%s' in %s.", argument->type, whole);
	if ((streq(expression, "$vars") || streq(expression, "$params")) &&
	    (argument->name || argument->type))
		return semantic_error("%s takes no name and no type.", expression);
	return NULL;
}

struct error *probe_argument__take(struct arena *arena, const char **text,
				   struct probe_argument *argument)
{
	const char *start = *text, *end, *whole;
	struct error *error;

	*argument = (struct probe_argument){};
	TRY(take_name(arena, &start, argument));
	error = take_expression(arena, start, &end, argument);
	whole = arena__strndup(arena, *text, end + span_until(end, WHITE_SPACE) - *text);
	if (error) {
		*text = end;
		if (end > start && end[-1] == '[')
			return error__prepend(error,
					      "Semantic error :Array index must be a number.\n ");
		return error__prepend(error, "Semantic error :Argument parse error: %s\n ", whole);
	}
	argument->expression = arena__strndup(arena, start, end - start);
	if (!read_suffix(arena__strndup(arena, end, span_until(end, WHITE_SPACE)), argument))
		return semantic_error("Argument parse error: %s", whole);
	TRY(check_argument(argument, whole));
	*text = end + span_until(end, WHITE_SPACE);
	return NULL;
}

struct error *probe_argument__parse(struct arena *arena, const char *text,
				    struct probe_argument *argument)
{
	const char *rest = text;

	TRY(probe_argument__take(arena, &rest, argument));
	return *rest ? semantic_error("Argument parse error: %s", text) : NULL;
}

void probe_argument__format(const struct probe_argument *argument, struct strbuf *text)
{
	if (argument->name)
		strbuf__addf(text, "%s=", argument->name);
	strbuf__add(text, argument->expression);
	if (argument->type)
		strbuf__addf(text, ":%s", argument->type);
}
