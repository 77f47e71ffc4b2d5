// SPDX-License-Identifier: GPL-2.0
#include "util/trace/question.h"

#include <ctype.h>
#include <errno.h>

#include "util/base/string.h"

static const char *const column_names[] = {
	[COLUMN_PROBE] = "probe", [COLUMN_COMM] = "comm",	  [COLUMN_PID] = "pid",
	[COLUMN_TID] = "tid",	  [COLUMN_CPU] = "cpu",		  [COLUMN_CALLER] = "caller",
	[COLUMN_STACK] = "stack", [COLUMN_DURATION] = "duration",
};

static const char *const measure_options[] = {
	[MEASURE_SUM] = "--sum", [MEASURE_SPREAD] = "--hist"
};

bool table_options__are_given(const struct table_options *options)
{
	return options->keys.count || options->measures[MEASURE_SUM].count ||
	       options->measures[MEASURE_SPREAD].count || options->is_folded;
}

/* @name is for its argument. */
static struct error *parse_column(struct arena *arena, const char *option, const char *text,
				  const char *name, struct column *column)
{
	const char *spelt = spell_result(arena, text);
	struct error *error;

	*column = (struct column){ COLUMN_VALUE, text };
	if (!*text)
		return error__new(EINVAL, "  Error: %s has an empty expression.", option);
	for (size_t kind = COLUMN_PROBE; kind < ARRAY_SIZE(column_names); kind++) {
		if (streq(text, column_names[kind])) {
			*column =
				(struct column){ kind, text, .is_at_end = kind == COLUMN_DURATION };
			return NULL;
		}
	}
	if (streq(text, "$vars") || streq(text, "$params"))
		return error__new(EINVAL, "  Error: %s takes single values, not %s.", option, text);
	error = probe_argument__parse(arena, spelt, &column->argument);
	if (error)
		return error__hint(error, "That is in %s.", option);
	column->text = column->argument.name ?: text;
	column->argument.name = name;
	column->is_result = streq(spelt, "$retval");
	column->is_at_end = strstr(spelt, "$retval");
	return NULL;
}

/* Up to a comma that is outside brackets and quotes, as container_of() has some. */
static size_t item_length(const char *text)
{
	size_t length = 0;

	for (int depth = 0; text[length] && (depth > 0 || text[length] != ',');) {
		depth += !!strchr("([", text[length]) - !!strchr(")]", text[length]);
		length += quoted_length(text + length) ?: 1;
	}
	return length;
}

static const char *trimmed(struct arena *arena, const char *text, size_t length)
{
	for (; length && isspace((u8)*text); length--)
		text++;
	while (length && isspace((u8)text[length - 1]))
		length--;
	return arena__strndup(arena, text, length);
}

static struct error *add_key(struct table_question *question, struct arena *arena, const char *text)
{
	struct column column;

	if (question->keys.count == MAX_KEYS)
		return error__new(EINVAL, "  Error: --by takes at most %d expressions.", MAX_KEYS);
	TRY(parse_column(arena, "--by", text,
			 arena__printf(arena, "table_key%zu", question->keys.count), &column));
	if (column.kind == COLUMN_DURATION)
		return error__new(EINVAL,
				  "  Error: --by cannot take duration. Try --hist duration.");
	vec_for_each(other, &question->keys) {
		if (streq(other->text, column.text))
			return error__new(EINVAL, "  Error: --by has %s twice.", column.text);
	}
	vec__push(arena, &question->keys, column);
	return NULL;
}

static struct error *add_keys(struct table_question *question, struct arena *arena,
			      const char *list)
{
	for (;;) {
		size_t length = item_length(list);

		TRY(add_key(question, arena, trimmed(arena, list, length)));
		if (!list[length])
			return NULL;
		list += length + 1;
	}
}

static struct error *add_measure(struct table_question *question, struct arena *arena,
				 enum measure measure, const struct strings *texts)
{
	const char *option = measure_options[measure], *text = texts->items[0];
	struct column *column = arena__new(arena, struct column);

	if (texts->count > 1 || text[item_length(text)])
		return error__new(EINVAL, "  Error: %s takes one expression.", option);
	TRY(parse_column(arena, option, trimmed(arena, text, strlen(text)),
			 arena__printf(arena, "table_%s", option + 2), column));
	/* A variable may have the name of a key that is no number. */
	if (column->kind != COLUMN_VALUE && column->kind != COLUMN_DURATION)
		return error__hint(error__new(EINVAL, "  Error: %s cannot take %s.", option, text),
				   "Try --by %s. A variable of that name is written (%s).", text,
				   text);
	question->measures[measure] = column;
	return NULL;
}

struct error *question__parse(struct arena *arena, const struct table_options *options,
			      bool with_chains, struct table_question **result)
{
	struct table_question *question = *result = arena__new(arena, struct table_question);

	question->with_user_stacks = with_chains;
	vec_for_each(list, &options->keys)
		TRY(add_keys(question, arena, *list));
	if ((with_chains || options->is_folded) && !question__has(question, COLUMN_STACK))
		TRY(add_key(question, arena, column_names[COLUMN_STACK]));
	if (!question->keys.count)
		TRY(add_key(question, arena, column_names[COLUMN_PROBE]));
	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
		if (options->measures[measure].count)
			TRY(add_measure(question, arena, measure, &options->measures[measure]));
	}
	return NULL;
}

struct table_question *question__for_summary(struct arena *arena)
{
	struct table_question *question = arena__new(arena, struct table_question);
	struct column *duration = arena__new(arena, struct column);

	*duration = (struct column){ COLUMN_DURATION, "duration", .is_at_end = true };
	question->measures[MEASURE_SPREAD] = duration;
	question->is_summary = true;
	return question;
}

/* The keys and then the measures; NULL for a measure that is not asked for. */
static const struct column *column_at(const struct table_question *question, size_t index)
{
	return index < question->keys.count ? &question->keys.items[index] :
					      question->measures[index - question->keys.count];
}

#define for_each_column(column, question)                                                   \
	for (size_t index_ = 0; index_ < (question)->keys.count + MEASURE_COUNT; index_++)  \
		for (const struct column *(column) = column_at(question, index_); (column); \
		     (column) = NULL)

bool question__has(const struct table_question *question, enum column_kind kind)
{
	for_each_column(column, question)
	{
		if (column->kind == kind)
			return true;
	}
	return false;
}

bool question__needs_end(const struct table_question *question)
{
	for_each_column(column, question)
	{
		if (column->is_at_end)
			return true;
	}
	return false;
}

/* A name that the spec has given to a value stands for that. */
static struct probe_argument argument_for(const struct column *column,
					  const struct probe_spec *spec)
{
	struct probe_argument argument = column->argument;

	vec_for_each(given, &spec->arguments) {
		if (!argument.type &&
		    streq_or_null(given->name ?: given->label, argument.expression)) {
			argument = *given;
			argument.name = column->argument.name;
			break;
		}
	}
	return argument;
}

void question__extend(const struct table_question *question, struct arena *arena,
		      struct probe_spec *spec, struct probe_spec *at_end)
{
	struct probe_spec given = *spec;

	memset(&spec->arguments, 0, sizeof(spec->arguments));
	vec_for_each(argument, &given.arguments)
		vec__push(arena, &spec->arguments, *argument);
	for_each_column(column, question)
	{
		struct probe_spec *reader =
			column->is_at_end && !spec->point.is_return ? at_end : spec;

		if (column->kind == COLUMN_VALUE)
			vec__push(arena, &reader->arguments, argument_for(column, &given));
	}
}
