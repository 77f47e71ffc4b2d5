// SPDX-License-Identifier: GPL-2.0
/* From the user's arguments to the kernel's, and what to do where a value is missing. */
#include "util/probe/argument.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/bpf/record.h"
#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/tracefs/limits.h"
#include "util/value/data.h"
#include "util/value/nearby.h"
#include "util/operand/raw.h"

/* The bytes that $vars may bring a record of BPF to, with each string at its limit. */
#define MAX_DATA_SIZE 65536

struct item {
	const struct probe_argument *argument;
	const char *variable; /* if $vars or $params brought it */
	struct reading reading;
};

DEFINE_VEC(items, struct item);

struct converter {
	const struct argument_request *request;
	struct reader reader;
	struct arena *arena;
	struct context *context;
	struct definition *definition;
	struct items items;
	struct strings names; /* taken, or reserved by the user */
};

static bool is_collective(const struct probe_argument *argument)
{
	return streq(argument->expression, "$vars") || streq(argument->expression, "$params");
}

static bool is_listed(const struct converter *converter, const char *variable)
{
	vec_for_each(argument, &converter->request->spec->arguments) {
		if (!argument->name && streq(argument->expression, variable))
			return true;
	}
	vec_for_each(item, &converter->items) {
		if (streq_or_null(item->variable, variable))
			return true;
	}
	return false;
}

static struct error *read_collective(struct converter *converter,
				     const struct probe_argument *argument)
{
	struct reader *reader = &converter->reader;
	struct variables variables = {};

	TRY(reader__need_frame(reader, argument->expression));
	if (language_of(&reader->frame.scope) == DW_LANG_Mips_Assembler)
		context__warn(
			converter->context,
			"%s is written in assembly, so %s finds nothing. Name registers instead.",
			reader->place.function, argument->expression);
	find_variables(converter->arena, &reader->frame, false, &variables);
	vec_for_each(variable, &variables) {
		struct item item = { argument, variable->name };

		if ((!variable->is_parameter && streq(argument->expression, "$params")) ||
		    is_listed(converter, variable->name))
			continue;
		reader__read_variable(reader, variable, &item.reading);
		vec__push(converter->arena, &converter->items, item);
	}
	return NULL;
}

static struct error *open_reader(const struct argument_request *request,
				 const struct probe_place *place, bool is_fixed,
				 struct reader *reader)
{
	TRY(reader__open(reader, place, request->spec->point.is_return, is_fixed));
	reader->extends_signs = request->options->has_plain_fields;
	reader->computes = reader->pool->computes = request->options->computes;
	reader->max_string = request->options->max_string;
	return NULL;
}

enum place_search {
	ANY_THAT_KNOWS,
	ANY_THAT_READS,
	ALL_THAT_READ
};

struct place_counts {
	bool is_known[ALL_THAT_READ + 1];
	size_t of[ALL_THAT_READ + 1];
};

struct argument_request argument_request__new(struct arena *arena,
					      const struct probe_options *options,
					      const struct probe_spec *spec,
					      const struct probe_places *places)
{
	return (struct argument_request){ spec, places, options,
					  arena__alloc(arena, spec->arguments.count + 1,
						       sizeof(struct place_counts)) };
}

static size_t search_places(const struct converter *converter,
			    const struct probe_argument *argument, enum place_search search)
{
	size_t count = 0;

	if (converter->request->places->count < 2)
		return 0;
	vec_for_each(place, converter->request->places) {
		struct reading reading = {};
		struct reader reader;

		if (error__ignore(open_reader(converter->request, place, false, &reader)) ||
		    error__ignore(is_collective(argument) ?
					  reader__need_frame(&reader, "") :
					  reader__try(reader, argument, &reading)))
			continue;
		count += search == ANY_THAT_KNOWS || !reading.reason;
		if (count && search != ALL_THAT_READ)
			break;
	}
	return count;
}

/* At how many of the places @argument is known, or else can be read. */
static size_t count_places(const struct converter *converter, const struct probe_argument *argument,
			   enum place_search search)
{
	const struct argument_request *request = converter->request;
	struct place_counts *counts = &request->counts[argument - request->spec->arguments.items];

	if (!counts->is_known[search])
		counts->of[search] = search_places(converter, argument, search);
	counts->is_known[search] = true;
	return counts->of[search];
}

/* A name that no place knows is a mistake. One that some know is only missing here. */
static struct error *read_argument(struct converter *converter,
				   const struct probe_argument *argument)
{
	struct item item = { argument };
	struct error *error = is_collective(argument) ?
				      read_collective(converter, argument) :
				      reader__read(&converter->reader, argument, &item.reading);

	if (error && !count_places(converter, argument, ANY_THAT_KNOWS))
		return error;
	if (error && converter->request->options->is_lenient) {
		error__free(error);
		return NULL;
	}
	if (error && is_collective(argument))
		item.variable = "all";
	reading__absorb(&item.reading, converter->arena, error);
	if (item.variable || !is_collective(argument))
		vec__push(converter->arena, &converter->items, item);
	return NULL;
}

static struct error *read_arguments(struct converter *converter)
{
	converter->items.count = 0;
	vec_for_each(argument, &converter->request->spec->arguments)
		TRY(read_argument(converter, argument));
	return NULL;
}

static bool needs_prologue(const struct items *items)
{
	vec_for_each(item, items) {
		if (item->reading.needs_prologue)
			return true;
	}
	return false;
}

static bool filter_needs_prologue(struct converter *converter, const struct term *term)
{
	struct probe_argument variable = { NULL, term->name, term, term->name };
	struct reading reading = {};

	if (term->kind == TERM_NAME)
		return !error__ignore(reader__read(&converter->reader, &variable, &reading)) &&
		       reading.needs_prologue;
	for (size_t i = 0; i < ARRAY_SIZE(term->operands) && term->operands[i]; i++) {
		if (filter_needs_prologue(converter, term->operands[i]))
			return true;
	}
	return false;
}

/* "f+12 (file.c:30)" */
static const char *describe_place(struct converter *converter)
{
	struct probe_place *place = &converter->reader.place;
	const char *symbol = probe_place__describe(place);
	struct source_line line;

	if (!place->scope.addr || !line_at(&place->scope, place->pc, &line))
		return symbol;
	if (place->line)
		line = (struct source_line){ line_of_definition(&place->scope).file ?: line.file,
					     place->line };
	return arena__printf(converter->arena, "%s (%s:%d)", symbol, path_basename(line.file),
			     line.number);
}

static struct error *explain_missing(struct converter *converter, const struct item *item)
{
	size_t total = converter->request->places->count;
	size_t readable = count_places(converter, item->argument, ALL_THAT_READ);
	struct error *error = error__hint(
		error__new(ENODATA,
			   "Failed to find the location of the '%s' variable at this address.",
			   item->argument->expression),
		"At %s, %s.", describe_place(converter), reading__why(&item->reading));
	struct strings lines = {};

	if (!converter->request->spec->point.is_return)
		find_lines_with_value(&converter->reader, item->argument, &lines);
	if (lines.count)
		error__hint(error, "The nearest %s it: %s.",
			    lines.count > 1 ? "lines that have" : "line that has",
			    strings__join(converter->arena, &lines, ", "));
	if (readable)
		return error__hint(
			error,
			"It can be read at %zu of the %zu places. --partial adds the others without it.",
			readable, total);
	return error__hint(error, "--vars lists what can be read.");
}

/* perf names "path:string" path_string, but leaves the cast out after a member or an element. */
static bool is_named_with_cast(const struct converter *converter,
			       const struct probe_argument *argument)
{
	if (converter->request->options->has_plain_fields || argument->name || !argument->type ||
	    !argument->variable || argument->term->kind != TERM_NAME)
		return false;
	for (const char *at = argument->type; *at; at++) {
		if (!is_identifier_char(*at))
			return false;
	}
	return true;
}

/* The user's name; else the last member of the path, or the variable, numbered if that is taken. */
static const char *name_field(struct converter *converter, const struct item *item,
			      const struct field *field)
{
	const char *base = item->variable ?: item->argument->label, *name;

	if (item->argument->name && !*field->suffix)
		return item->argument->name;
	if (base && strchr(base, ':'))
		base = strrchr(base, ':') + 1;
	base = item->argument->name ?: base;
	if (!base && !*field->suffix)
		return converter->request->options->computes ?
			       arena__printf(converter->arena, "arg%zu",
					     converter->definition->arguments.count + 1) :
			       NULL;
	base = arena__printf(converter->arena, "%s%s", base ?: "retval", field->suffix);
	if (is_named_with_cast(converter, item->argument))
		base = arena__printf(converter->arena, "%s_%s", base, item->argument->type);
	name = arena__strndup(converter->arena, base, MAX_ARGUMENT_NAME);
	for (int number = 1; is_reserved_field(name) || strings__contains(&converter->names, name);
	     number++)
		name = arena__printf(converter->arena, "%.*s_%d", MAX_ARGUMENT_NAME - 4, base,
				     number);
	vec__push(converter->arena, &converter->names, name);
	return name;
}

/* The kernel calls an unnamed operand argN, by its position. */
static void reserve_names(struct converter *converter)
{
	size_t position = 0;

	vec_for_each(item, &converter->items) {
		const struct probe_argument *argument = item->argument;

		position += item->reading.fields.count;
		if (argument->name)
			vec__push(converter->arena, &converter->names, argument->name);
		else if (!argument->variable && !item->variable)
			vec__push(converter->arena, &converter->names,
				  arena__printf(converter->arena, "arg%zu", position));
	}
}

/* What was asked for by name comes first when there is no room for all. */
static void fit_into_event(struct items *items, bool computes)
{
	size_t room = computes ? MAX_DATA_SIZE : MAX_RECORD_SIZE;
	size_t count = 0, size = 0;

	for (int is_optional = 0; is_optional < 2; is_optional++) {
		vec_for_each(item, items) {
			size_t bytes = 0;

			if ((item->variable != NULL) != is_optional)
				continue;
			vec_for_each(field, &item->reading.fields)
				bytes += computes ? record__max_size(&field->facts.data) :
						    field->size;
			if (is_optional && (count + item->reading.fields.count > MAX_ARGUMENTS ||
					    size + bytes > room)) {
				item->reading.fields.count = 0;
				item->reading.reason = ABSENT_NO_ROOM;
				continue;
			}
			count += item->reading.fields.count;
			size += bytes;
		}
	}
}

/* One warning for each reason. */
static void note_left_out(struct converter *converter)
{
	struct strings reasons = {};

	vec_for_each(first, &converter->items) {
		const char *reason = reading__why(&first->reading);
		struct strings names = {};

		if (!first->variable || !reason || strings__contains(&reasons, reason))
			continue;
		vec__push(converter->arena, &reasons, reason);
		vec_for_each(item, &converter->items) {
			if (item->variable && streq_or_null(reading__why(&item->reading), reason))
				vec__push(converter->arena, &names, item->variable);
		}
		context__warn(converter->context, "At %s, %s leaves out %s: %s%s.",
			      probe_place__describe(&converter->reader.place),
			      first->argument->expression,
			      strings__join(converter->arena, &names, ", "),
			      names.count > 1 ? "for each, " : "", reason);
	}
}

/* Whether the lines say that @item is missing. A value that no place has is rather an error. */
static bool shows_absence(const struct converter *converter, const struct item *item)
{
	enum absence reason = item->reading.reason;

	if (item->argument->may_be_void)
		return false;
	if (!item->variable)
		return count_places(converter, item->argument, ANY_THAT_READS);
	return reason != ABSENT_NOT_SET && reason != ABSENT_OTHER_BLOCK && reason != ABSENT_ERROR;
}

/* "arg1:string" takes the place of a marker's own arg1. */
static struct definition_argument *find_room(struct converter *converter, const struct item *item,
					     const char *name)
{
	vec_for_each(operand, &converter->definition->arguments) {
		if (converter->reader.place.preset && name && streq_or_null(operand->name, name) &&
		    streq_or_null(item->argument->variable, name) && !item->argument->name)
			return operand;
	}
	return vec__push(converter->arena, &converter->definition->arguments,
			 (struct definition_argument){});
}

static void add_fields(struct converter *converter, const struct item *item)
{
	vec_for_each(field, &item->reading.fields) {
		const char *name = name_field(converter, item, field);

		*find_room(converter, item, name) =
			(struct definition_argument){ name, field->fetch, field->type,
						      &field->facts };
	}
	vec_for_each(warning, &item->reading.warnings)
		context__warn(converter->context, "%s", *warning);
}

struct error *convert_arguments(const struct argument_request *request, struct probe_place *place,
				struct definition *definition, bool *is_partial)
{
	struct context *context = place->target->context;
	struct converter converter = { request, {}, context->arena, context, definition };
	const struct term *filter =
		request->spec->point.is_return ? NULL : request->options->filter;
	bool is_fixed = false;

	if (!request->spec->arguments.count && !filter &&
	    !(request->options->computes && definition->arguments.count))
		return NULL;
	vec_for_each(argument, &request->spec->arguments)
		is_fixed |= reads_machine_state(argument);
	TRY(open_reader(request, place, is_fixed, &converter.reader));
	vec_for_each(operand, &definition->arguments) {
		if (request->options->computes)
			operand->facts = data_of_operand(&converter.reader, operand->facts);
	}
	TRY(read_arguments(&converter));
	if (needs_prologue(&converter.items) ||
	    (filter && filter_needs_prologue(&converter, filter))) {
		reader__leave_prologue(&converter.reader);
		TRY(read_arguments(&converter));
	}
	vec_for_each(item, &converter.items) {
		if (request->options->computes && item->reading.reason &&
		    shows_absence(&converter, item))
			reading__show_absence(&item->reading, converter.arena,
					      item->variable ?: item->argument->expression);
		if (item->variable || !item->reading.reason)
			continue;
		if (!request->options->partial &&
		    !(request->options->is_lenient &&
		      count_places(&converter, item->argument, ANY_THAT_READS)))
			return explain_missing(&converter, item);
		*is_partial = true;
		if (item->argument->may_be_void && item->reading.reason == ABSENT_NO_RESULT)
			continue;
		context__warn(context, "%s is probed without %s: %s.", describe_place(&converter),
			      item->argument->expression, reading__why(&item->reading));
	}
	fit_into_event(&converter.items, request->options->computes);
	reserve_names(&converter);
	vec_for_each(item, &converter.items) {
		if (!item->reading.reason)
			add_fields(&converter, item);
	}
	note_left_out(&converter);
	*place = converter.reader.place;
	return NULL;
}
