// SPDX-License-Identifier: GPL-2.0
#include "util/base/options.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

#include "util/base/string.h"
#include "util/base/suggest.h"

#define HELP_COLUMN 26

/* One use of an option on the command line. */
struct use {
	const struct option *option;
	bool is_long;
	bool negated;
	const char *attached; /* the value in -xVALUE or --name=VALUE */
};

struct option_cursor {
	const char **next;
	const char **end;
};

static bool option__is_end(const struct option *option)
{
	return !option->short_name && !option->long_name;
}

static bool option__takes_value(const struct option *option)
{
	return option->type != OPTION_FLAG && option->type != OPTION_COUNT;
}

static const char *option__describe(struct arena *arena, const struct option *option, bool is_long)
{
	if (is_long || !option->short_name)
		return arena__printf(arena, "option `%s'", option->long_name);
	return arena__printf(arena, "switch `%c'", option->short_name);
}

static struct error *misused(struct option_parser *parser, const struct use *use, const char *how)
{
	parser->culprits[0] = use->option;
	return error__new(EINVAL, " Error: %s %s",
			  option__describe(parser->arena, use->option, use->is_long), how);
}

static bool go_together(const struct option *a, const struct option *b)
{
	return (a->companion && streq(a->companion, b->long_name)) ||
	       (b->companion && streq(b->companion, a->long_name));
}

static struct error *check_exclusive(struct option_parser *parser, const struct use *use)
{
	if (!use->option->exclusive)
		return NULL;
	vec_for_each(other, &parser->exclusives) {
		if (*other == use->option)
			return NULL;
		if (go_together(*other, use->option))
			continue;
		parser->culprits[1] = *other;
		return misused(
			parser, use,
			arena__printf(parser->arena, "cannot be used with %s",
				      use->is_long && (*other)->long_name ?
					      (*other)->long_name :
					      option__describe(parser->arena, *other, false)));
	}
	vec__push(parser->arena, &parser->exclusives, use->option);
	return NULL;
}

static const char *take_value(const struct use *use, struct option_cursor *cursor)
{
	if (use->attached)
		return use->attached;
	if (cursor->next == cursor->end || (use->option->default_argument && **cursor->next == '-'))
		return use->option->default_argument;
	return *cursor->next++;
}

static struct error *store_value(struct option_parser *parser, const struct use *use,
				 const char *value)
{
	const struct option *option = use->option;
	long number;
	char *end;

	switch (option->type) {
	case OPTION_INTEGER:
		number = strtol(value, &end, 10);
		if (*end || end == value || number < INT_MIN || number > INT_MAX)
			return misused(parser, use, "expects a numerical value");
		*(int *)option->value = (int)number;
		return NULL;
	case OPTION_STRING:
		*(const char **)option->value = value;
		return NULL;
	case OPTION_STRINGS:
		vec__push(parser->arena, (struct strings *)option->value, value);
		return NULL;
	default:
		return option->callback(option, value);
	}
}

static struct error *apply(struct option_parser *parser, const struct use *use,
			   struct option_cursor *cursor)
{
	const struct option *option = use->option;
	const char *value;

	TRY(check_exclusive(parser, use));
	if (option__takes_value(option)) {
		if (use->negated)
			return misused(parser, use, "cannot be negated");
		value = take_value(use, cursor);
		return value ? store_value(parser, use, value) :
			       misused(parser, use, "requires a value");
	}
	if (use->attached)
		return misused(parser, use, "takes no value");
	if (option->type == OPTION_FLAG)
		*(bool *)option->value = !use->negated;
	else
		*(int *)option->value = use->negated ? 0 : *(int *)option->value + 1;
	return NULL;
}

static struct error *parse_short(struct option_parser *parser, const char *letters,
				 struct option_cursor *cursor)
{
	for (; *letters; letters++) {
		struct use use = { .option = parser->options };

		while (!option__is_end(use.option) && use.option->short_name != *letters)
			use.option++;
		if (option__is_end(use.option) && *letters == 'h') {
			parser->wants_usage = true;
			return NULL;
		}
		if (option__is_end(use.option))
			return error__new(EINVAL, "  Error: unknown switch `%c'", *letters);
		if (option__takes_value(use.option)) {
			use.attached = letters[1] ? letters + 1 : NULL;
			return apply(parser, &use, cursor);
		}
		TRY(apply(parser, &use, cursor));
	}
	return NULL;
}

enum name_match {
	NAME_DIFFERS,
	NAME_ABBREVIATED,
	NAME_EXACT
};

static enum name_match match_name(const char *name, const char *typed)
{
	if (!name || !typed || !*typed || !starts_with(name, typed))
		return NAME_DIFFERS;
	return streq(name, typed) ? NAME_EXACT : NAME_ABBREVIATED;
}

static enum name_match match_option(const struct option *option, const char *typed, bool *negated)
{
	enum name_match match = match_name(option->long_name, typed);

	*negated = match == NAME_DIFFERS;
	if (match != NAME_DIFFERS || !option->long_name)
		return match;
	if (starts_with(option->long_name, "no-"))
		return match_name(option->long_name + 3, typed);
	return match_name(option->long_name, skip_prefix(typed, "no-"));
}

static struct error *suggest_options(const struct option_parser *parser, const char *typed,
				     struct error *error)
{
	struct strings names = {};

	for (const struct option *option = parser->options; !option__is_end(option); option++) {
		if (option->long_name)
			vec__push(parser->arena, &names,
				  arena__printf(parser->arena, "--%s", option->long_name));
	}
	return error__suggest_from(error, arena__printf(parser->arena, "--%s", typed), &names);
}

static struct error *parse_long(struct option_parser *parser, const char *word,
				struct option_cursor *cursor)
{
	const char *equals = strchr(word, '=');
	const char *typed = arena__strndup(parser->arena, word, strcspn(word, "="));
	const struct option *rival = NULL;
	struct use use = {};

	for (const struct option *option = parser->options; !option__is_end(option); option++) {
		bool negated;
		enum name_match match = match_option(option, typed, &negated);

		if (match == NAME_DIFFERS)
			continue;
		rival = match == NAME_EXACT ? NULL : use.option;
		use = (struct use){ option, true, negated, equals ? equals + 1 : NULL };
		if (match == NAME_EXACT)
			break;
	}
	if (!use.option)
		return suggest_options(parser, typed,
				       error__new(EINVAL, "  Error: unknown option `%s'", word));
	if (rival)
		return error__new(EINVAL, " Error: Ambiguous option: %s (could be --%s or --%s)",
				  typed, rival->long_name, use.option->long_name);
	return apply(parser, &use, cursor);
}

struct error *option_parser__parse(struct option_parser *parser, int argc, const char **argv)
{
	struct option_cursor cursor = { argv, argv + argc };

	while (cursor.next < cursor.end && (*cursor.next)[0] == '-' && (*cursor.next)[1]) {
		const char *word = *cursor.next++;

		if (streq(word, "--"))
			parser->saw_separator = true;
		else if (streq(word, "--help"))
			parser->wants_manual = true;
		else if (word[1] == '-')
			TRY(parse_long(parser, word + 2, &cursor));
		else
			TRY(parse_short(parser, word + 1, &cursor));
		if (parser->saw_separator || parser->wants_manual || parser->wants_usage)
			break;
	}
	while (cursor.next < cursor.end)
		vec__push(parser->arena, &parser->words, *cursor.next++);
	return NULL;
}

static void option__format_help(const struct option *option, struct strbuf *text)
{
	size_t start = text->length;
	int width;

	if (option->short_name)
		strbuf__addf(text, "    -%c%s", option->short_name, option->long_name ? ", " : "");
	else
		strbuf__add(text, "        ");
	if (option->long_name)
		strbuf__addf(text, "--%s", option->long_name);
	if (option__takes_value(option))
		strbuf__addf(text, " <%s>", option->argument ?: "n");
	width = (int)(text->length - start);
	if (width > HELP_COLUMN - 2) {
		strbuf__add_char(text, '\n');
		width = 0;
	}
	strbuf__addf(text, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

/* Options with a letter come first, by letter; the rest by name. */
static int compare_options(const void *a, const void *b)
{
	const struct option *left = a, *right = b;

	return COMPARE(!left->short_name, !right->short_name)			      ?:
		       COMPARE(tolower(left->short_name), tolower(right->short_name)) ?:
		       strcmp(left->long_name ?: "", right->long_name ?: "");
}

void option_parser__format_usage(const struct option_parser *parser, struct strbuf *text)
{
	VEC(struct option) shown = {};

	if (!parser->culprits[0])
		strbuf__add_char(text, '\n');
	for (const char *const *line = parser->usage; *line; line++)
		strbuf__addf(text, "%s %s\n", line == parser->usage ? " Usage:" : "    or:", *line);
	strbuf__add_char(text, '\n');
	for (size_t i = 0; i < ARRAY_SIZE(parser->culprits) && parser->culprits[i]; i++)
		option__format_help(parser->culprits[i], text);
	if (parser->culprits[0])
		return;
	for (const struct option *option = parser->options; !option__is_end(option); option++)
		vec__push(parser->arena, &shown, *option);
	vec__sort(&shown, compare_options);
	vec_for_each(option, &shown)
		option__format_help(option, text);
	strbuf__add_char(text, '\n');
}
