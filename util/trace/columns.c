// SPDX-License-Identifier: GPL-2.0
#include "util/trace/columns.h"

#include <dwarf.h>
#include <errno.h>

#include "util/base/string.h"
#include "util/display/number.h"
#include "util/stream/frames.h"
#include "util/syntax/facts.h"
#include "util/trace/frames.h"

struct column_reader {
	struct traced_event *event;
	struct handler *handler;
	struct expr_pool *pool;
};

static size_t add_number(struct column_reader *reader, const struct expr *number)
{
	vec__push(reader->pool->arena, &reader->handler->data,
		  (struct datum){ DATUM_NUMBER, number });
	return reader->handler->data.count - 1;
}

/* Its place among the arguments, or NO_SOURCE. *@data is then where the handler has its data. */
static size_t find_argument(const struct column_reader *reader, const struct column *column,
			    struct datum **data)
{
	const struct definition *definition = reader->event->definition;

	*data = reader->handler->data.items;
	vec_for_each(argument, &definition->arguments) {
		if (streq_or_null(argument->name, column->argument.name))
			return argument - definition->arguments.items;
		*data += argument->facts ? argument->facts->data.count : 0;
	}
	return NO_SOURCE;
}

/* A key is what a pointer leads to. Its address would part hits that print alike. */
static void forget_address(struct column_reader *reader, struct definition_argument *argument,
			   struct datum *data)
{
	const struct display *pointer = argument->facts->display;
	struct expr_pool *pool = reader->pool;
	const struct expr *address, *is_valid;
	struct argument_facts *facts;
	struct display *display;

	if (pointer->kind != DISPLAY_POINTER || pointer->is_slice)
		return;
	address = data[pointer->datum].value;
	is_valid = expr__binary(pool, EXPR_GREATER, expr__add(pool, address, MAX_ERRNO),
				expr__constant(pool, MAX_ERRNO), false);
	data[pointer->datum].value = expr__select(pool, is_valid, expr__constant(pool, 1), address);
	display = arena__new(pool->arena, struct display);
	*display = *pointer;
	display->is_scalar = false;
	facts = arena__new(pool->arena, struct argument_facts);
	*facts = *argument->facts;
	facts->display = display;
	argument->facts = facts;
}

static bool is_end(const struct traced_event *event)
{
	return event->pairing.role > ROLE_ENTRY || event->definition->is_return;
}

static bool is_inlined(const struct probe_place *place)
{
	Dwarf_Die scope = place->scope;

	return scope.addr && dwarf_tag(&scope) == DW_TAG_inlined_subroutine;
}

/* The kernel's return probe hides the return address from the entry, and a late entry has none. */
static bool tells_caller(const struct traced_event *event)
{
	const struct probe *probe = event->probe;

	if (is_end(event) || !traced_event__is_entry(event))
		return event->pairing.role != ROLE_TAIL_CALL;
	return event->returns->exit && probe->place.kind == PLACE_ENTRY;
}

/* An address just behind one in the caller. */
static struct error *find_caller(struct column_reader *reader, const struct expr **caller)
{
	const struct probe *probe = reader->event->probe;
	struct expr_pool *pool = reader->pool;

	*caller = expr__context(pool, HIT_ADDRESS);
	if (probe->definition.is_return || (probe->exit && probe->exit->kind == EXIT_RESUMED))
		return NULL;
	if (!probe->exit && is_inlined(&probe->place)) {
		reader->event->columns->inlined_function =
			inlined_frame_name(pool->arena, probe->place.scope);
		*caller = expr__add(pool, *caller, 1);
		return NULL;
	}
	TRY(read_raw_number(probe, pool, pool->arch->return_address, caller));
	if (!probe->exit)
		*caller = expr__at_entry(pool, *caller);
	return NULL;
}

static struct error *read_key(struct column_reader *reader, const struct column *column,
			      size_t *source)
{
	const struct traced_event *event = reader->event;
	const struct expr *caller;
	struct datum *data;

	if (column->kind == COLUMN_VALUE) {
		*source = find_argument(reader, column, &data);
		if (*source != NO_SOURCE)
			forget_address(reader, &event->definition->arguments.items[*source], data);
	} else if (column->kind != COLUMN_CALLER) {
		*source = is_end(event) && !event->point->shows_returns ? NO_SOURCE : 0;
	} else if (tells_caller(event)) {
		TRY(find_caller(reader, &caller));
		*source = add_number(reader, caller);
	}
	return NULL;
}

static const struct expr *swap_bytes(struct expr_pool *pool, const struct expr *number,
				     unsigned int bits)
{
	const struct expr *swapped = expr__bits(pool, number, 0, 8, false);

	for (unsigned int shift = 8; shift < bits; shift += 8)
		swapped = expr__make(pool, (struct expr){ EXPR_JOIN, .width = 8,
							  .operands = { expr__bits(pool, number,
										   shift, 8, false),
									swapped } });
	return swapped;
}

static struct error *read_measure(struct column_reader *reader, struct column *column,
				  size_t *source)
{
	struct datum *data;
	size_t argument = find_argument(reader, column, &data);
	const struct argument_facts *facts;
	const struct display *display;
	const struct expr *number;

	if (argument == NO_SOURCE)
		return NULL;
	facts = reader->event->definition->arguments.items[argument].facts;
	display = facts->display;
	if (display->kind == DISPLAY_ABSENT)
		return NULL;
	if (display->kind != DISPLAY_NUMBER || display->is_slice || display->style == STYLE_FLOAT)
		return error__new(EINVAL, "--sum and --hist take an integer, and %s is %s.",
				  column->text, facts->type_name ?: "none");
	number = expr__bits(reader->pool, data[display->datum].value, display->shift, display->bits,
			    display->is_signed);
	if (display->style == STYLE_BIG_ENDIAN)
		number = swap_bytes(reader->pool, number, display->bits);
	column->is_signed |= display->is_signed;
	*source = add_number(reader, number);
	return NULL;
}

/* No line is printed, so the spec's arguments serve only the filter, which has its own trees. */
static void skip_other_arguments(struct column_reader *reader,
				 const struct table_question *question)
{
	const struct definition *definition = reader->event->definition;
	struct datum *datum = reader->handler->data.items;

	for (size_t i = 0; i < definition->arguments.count; i++) {
		const struct argument_facts *facts = definition->arguments.items[i].facts;
		bool is_key = false;

		for (size_t key = 0; key < question->keys.count; key++)
			is_key |= question->keys.items[key].kind == COLUMN_VALUE &&
				  reader->event->columns->keys[key] == i;
		for (size_t left = facts ? facts->data.count : 0; left; left--, datum++) {
			if (!is_key)
				*datum = (struct datum){ DATUM_NUMBER,
							 expr__constant(reader->pool, 0) };
		}
	}
}

struct error *give_columns(struct tracer_plan *plan, struct traced_event *event,
			   struct handler *handler, struct expr_pool *pool)
{
	struct column_sources *sources = event->columns =
		arena__new(pool->arena, struct column_sources);
	struct column_reader reader = { event, handler, pool };
	const struct table_question *question = plan->question;

	for (size_t key = 0; key < question->keys.count; key++) {
		sources->keys[key] = NO_SOURCE;
		TRY(read_key(&reader, &question->keys.items[key], &sources->keys[key]));
	}
	for (size_t i = 0; i < MEASURE_COUNT; i++) {
		sources->measures[i] = NO_SOURCE;
		if (question->measures[i] && question->measures[i]->kind == COLUMN_VALUE)
			TRY(read_measure(&reader, question->measures[i], &sources->measures[i]));
	}
	skip_other_arguments(&reader, question);
	return NULL;
}
