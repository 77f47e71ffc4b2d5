// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/spec.h"

#include <errno.h>

#include "util/base/string.h"

static struct error *parse_identifier(struct arena *arena, const char **text,
				      const char *expression, const char **identifier)
{
	const char *start = *text;

	while (is_identifier_char(**text))
		++*text;
	*identifier = arena__strndup(arena, start, *text - start);
	/* The fields of a Rust tuple. */
	if (start > expression && start[-1] == '.' && *start >= '0' && *start <= '9')
		*identifier = arena__printf(arena, "__%s", *identifier);
	return is_identifier(*identifier) ? NULL :
					    semantic_error("Argument parse error: %s", expression);
}

/* "count", "ns::Class::count" or "::count" */
static struct error *parse_variable(struct arena *arena, const char **text,
				    struct probe_argument *argument)
{
	const char *start = *text;

	do {
		*text = skip_prefix(*text, "::") ?: *text;
		TRY(parse_identifier(arena, text, argument->expression, &argument->variable));
	} while (starts_with(*text, "::"));
	argument->variable = arena__strndup(arena, start, *text - start);
	return NULL;
}

static struct error *parse_index(const char **text, s64 *index)
{
	char *end;

	errno = 0;
	*index = strtoll(*text + 1, &end, 0);
	if (errno || end == *text + 1 || *end != ']')
		return semantic_error("Array index must be a number.");
	*text = end + 1;
	return NULL;
}

static struct error *parse_path(struct arena *arena, struct probe_argument *argument)
{
	size_t stars = strspn(argument->expression, "*");
	const char *text = argument->expression + stars;

	if (starts_with(text, "$retval"))
		text += strlen("$retval");
	else
		TRY(parse_variable(arena, &text, argument));
	while (*text) {
		struct access access = { ACCESS_INDEX };

		if (*text == '[') {
			TRY(parse_index(&text, &access.index));
		} else if (*text == '.' || starts_with(text, "->")) {
			access.kind = *text == '.' ? ACCESS_DOT : ACCESS_ARROW;
			text += *text == '.' ? 1 : 2;
			TRY(parse_identifier(arena, &text, argument->expression, &access.member));
		} else {
			return semantic_error("Argument parse error: %s", argument->expression);
		}
		vec__push(arena, &argument->path, access);
	}
	while (stars--)
		vec__push(arena, &argument->path, (struct access){ ACCESS_INDEX });
	return NULL;
}

static bool cut_suffix(char *text, const char *suffix)
{
	if (!ends_with(text, suffix) || streq(text, suffix))
		return false;
	text[strlen(text) - strlen(suffix)] = '\0';
	return true;
}

struct error *probe_argument__parse(struct arena *arena, const char *text,
				    struct probe_argument *argument)
{
	char *expression = arena__strdup(arena, text), *mark = strchr(expression, '=');

	*argument = (struct probe_argument){};
	if (mark && *expression != '\\') {
		*mark = '\0';
		argument->name = expression;
		expression = mark + 1;
		if (!is_identifier(argument->name))
			return semantic_error(
				"%s is bad for argument name -it must follow C symbol-naming rule.",
				argument->name);
	}
	argument->in_user_memory = cut_suffix(expression, "@user");
	mark = strchr(expression, ':');
	while (mark && mark[1] == ':' && !strchr("%$@+-\\", *expression))
		mark = strchr(mark + 2, ':');
	if (mark) {
		*mark = '\0';
		argument->type = mark + 1;
		argument->in_user_memory |= cut_suffix(expression, "@user");
	}
	if (!*expression || (mark && !mark[1]))
		return semantic_error("Argument parse error: %s", text);
	argument->expression = expression;
	if (argument->type && !argument->type[1] && !strchr("sux", *argument->type))
		return semantic_error("Unknown type '%s' in %s.", argument->type, text);
	if ((streq(expression, "$vars") || streq(expression, "$params")) &&
	    (argument->name || argument->type))
		return semantic_error("%s takes no name and no type.", expression);
	if (strchr("%$@+-\\", *expression) && !starts_with(expression, "$retval"))
		return NULL;
	return parse_path(arena, argument);
}

void probe_argument__format(const struct probe_argument *argument, struct strbuf *text)
{
	if (argument->name)
		strbuf__addf(text, "%s=", argument->name);
	strbuf__add(text, argument->expression);
	if (argument->type)
		strbuf__addf(text, ":%s", argument->type);
}
