// SPDX-License-Identifier: GPL-2.0
/* An argument from BPF has a display tree. A field from tracefs gets a node for each element. */
#include "util/trace/hit-text.h"

#include "util/base/digits.h"
#include "util/base/string.h"
#include "util/display/number.h"
#include "util/display/text.h"
#include "util/trace/read-check.h"

/* A number or a string. */
struct element {
	struct display display;
	u64 number;
	const char *string;
	bool is_fault;
};

struct values hit__values(const struct hit *hit, struct stream *stream,
			  const struct definition *definition)
{
	return (struct values){
		&stream->symbolizer,  hit->source->format, definition, hit->sample.raw,
		hit->sample.raw_size, hit->data,	   hit->task
	};
}

size_t values__count(const struct values *values)
{
	if (values->format)
		return values->format->arguments.count;
	return values->definition ? values->definition->arguments.count : 0;
}

const char *values__name(const struct values *values, size_t argument)
{
	return values->format ? values->format->arguments.items[argument].name :
				values->definition->arguments.items[argument].name;
}

static bool is_hidden(const struct values *values, size_t argument)
{
	return starts_with(values__name(values, argument), HIDDEN_ARGUMENT);
}

static const struct argument_facts *facts_of(const struct values *values, size_t argument)
{
	static const struct argument_facts no_facts;
	const struct definition *definition = values->definition;

	if (!definition || argument >= definition->arguments.count)
		return &no_facts;
	return definition->arguments.items[argument].facts ?: &no_facts;
}

static struct named_address name_address(const void *context, u64 address, bool is_in_kernel)
{
	const struct values *values = context;
	struct stack_frame frame = symbolizer__resolve(values->symbolizer,
						       is_in_kernel ? NULL : values->task, address);

	return (struct named_address){ frame.symbol, frame.offset, frame.size };
}

static struct display_input input_for(const struct values *values, size_t argument)
{
	struct display_input input = { values->data, name_address, values };

	for (size_t i = 0; input.data && i < argument; i++)
		input.data += facts_of(values, i)->data.count;
	return input;
}

static enum number_style style_of(const struct event_field *field,
				  const struct argument_facts *facts)
{
	if (field->style == FIELD_SYMBOL)
		return STYLE_SYMBOL;
	if (field->style == FIELD_CHAR)
		return STYLE_CHARACTER;
	switch (facts->kind) {
	case SOURCE_BOOL:
		return STYLE_BOOL;
	case SOURCE_FLOAT:
		return !facts->bits || facts->bits == 8 * field->size ? STYLE_FLOAT : STYLE_HEX;
	case SOURCE_INTEGER:
	case SOURCE_CHAR:
	case SOURCE_ENUM:
		return STYLE_DECIMAL;
	default:
		return field->style == FIELD_HEX ? STYLE_HEX : STYLE_DECIMAL;
	}
}

static struct element element_of_field(const struct values *values, size_t argument,
				       unsigned int index)
{
	const struct event_field *field = &values->format->arguments.items[argument];
	const struct argument_facts *facts = facts_of(values, argument);
	const struct definition *definition = values->definition;
	struct element element = { { DISPLAY_NUMBER, .style = style_of(field, facts),
				     .bits = 8 * field->size,
				     .is_signed = field->style == FIELD_SIGNED,
				     .is_bitfield = facts->bits && facts->bits != 8 * field->size,
				     .is_in_kernel = true } };

	if (facts->kind == SOURCE_ENUM)
		element.display.enumerators = facts->enumerators;
	if (definition && argument < definition->arguments.count)
		element.is_fault = witnesses_deny(&definition->arguments.items[argument],
						  values->format, values->raw, values->size);
	if (field->style == FIELD_STRING) {
		element.string = whole_string(field, values->raw, values->size, index);
		element.is_fault = !element.string;
	}
	if (facts->kind != SOURCE_UNKNOWN && facts->is_signed && facts->bits && facts->bits <= 64) {
		element.display.bits = facts->bits;
		element.display.is_signed = true;
	}
	element.number = number__extend(&element.display, field__number(field, values->raw, index));
	return element;
}

/* The number that an argument is. A value of any other kind counts as a fault. */
static struct element element_of(const struct values *values, size_t argument)
{
	const struct display *display = facts_of(values, argument)->display;
	struct display_input input = input_for(values, argument);
	struct datum_value value;

	if (values->format)
		return element_of_field(values, argument, 0);
	value = display__read(display, &input);
	return (struct element){ *display, value.number,
				 .is_fault = value.state || (display->kind != DISPLAY_NUMBER &&
							     !display->is_scalar) };
}

/* Numbers that could not be read are one fault, however many. */
static bool has_elements(const struct values *values, size_t argument)
{
	const struct event_field *field = &values->format->arguments.items[argument];

	return field->is_array &&
	       (field->style == FIELD_STRING || !element_of(values, argument).is_fault);
}

static void format_field(const struct values *values, size_t argument,
			 const struct display_input *input, struct strbuf *text)
{
	bool is_array = has_elements(values, argument);
	unsigned int count = is_array ? values->format->arguments.items[argument].count : 1;

	if (is_array)
		strbuf__add_char(text, '{');
	for (unsigned int i = 0; i < count; i++) {
		struct element element = element_of_field(values, argument, i);

		if (i)
			strbuf__add_char(text, ',');
		if (element.is_fault)
			strbuf__add(text, "(fault)");
		else if (element.string)
			format_quoted(element.string, strlen(element.string), text);
		else
			number__format(&element.display, input, element.number, text);
	}
	if (is_array)
		strbuf__add_char(text, '}');
}

void values__format_one(const struct values *values, size_t argument, struct strbuf *text)
{
	struct display_input input = input_for(values, argument);

	if (values->format)
		format_field(values, argument, &input, text);
	else
		display__format(facts_of(values, argument)->display, &input, text);
}

/* filename="/etc/hosts", mode=READ, ratio=0.5 */
static void values__format(const struct values *values, struct strbuf *text)
{
	const char *separator = "";

	for (size_t i = 0; i < values__count(values); i++) {
		if (is_hidden(values, i))
			continue;
		strbuf__add(text, separator);
		strbuf__add(text, values__name(values, i));
		strbuf__add_char(text, '=');
		values__format_one(values, i, text);
		separator = ", ";
	}
}

static void field_to_json(const struct values *values, size_t argument,
			  const struct display_input *input, struct json object, const char *name)
{
	bool is_array = has_elements(values, argument);
	unsigned int count = is_array ? values->format->arguments.items[argument].count : 1;
	struct json parent = is_array ? json__add_array(object, name) : object;
	const char *key = is_array ? NULL : name;

	for (unsigned int i = 0; i < count; i++) {
		struct element element = element_of_field(values, argument, i);

		if (element.is_fault)
			json__add_null(parent, key);
		else if (element.string)
			json__add_string(parent, key, element.string);
		else
			number__to_json(&element.display, input, element.number, parent, key);
	}
}

void values__one_to_json(const struct values *values, size_t argument, struct json object,
			 const char *key)
{
	struct display_input input = input_for(values, argument);

	if (values->format)
		field_to_json(values, argument, &input, object, key);
	else
		display__to_json(facts_of(values, argument)->display, &input, object, key);
}

void values__to_json(const struct values *values, struct json object)
{
	for (size_t i = 0; i < values__count(values); i++) {
		if (!is_hidden(values, i))
			values__one_to_json(values, i, object, values__name(values, i));
	}
}

void values__text_to_json(const struct values *values, struct json object)
{
	for (size_t i = 0; i < values__count(values); i++) {
		STRBUF(text);

		if (is_hidden(values, i))
			continue;
		values__format_one(values, i, &text);
		json__add_string(object, values__name(values, i), strbuf__str(&text));
	}
}

struct shown_value values__shown(const struct values *values, size_t argument)
{
	struct element element = element_of(values, argument);
	struct shown_value value = { .is_fault = element.is_fault,
				     .is_negative =
					     element.display.is_signed && (s64)element.number < 0,
				     .string = element.string,
				     .number = element.number };

	value.is_real = number__real(&element.display, element.number, &value.real);
	return value;
}

int values__errno(const struct values *values, size_t argument)
{
	struct element element = element_of(values, argument);
	enum source_kind kind = facts_of(values, argument)->kind;
	s64 value = (s64)element.number;

	if (kind == SOURCE_POINTER && element.display.bits == 32)
		value = (s32)value;
	if ((kind != SOURCE_INTEGER && kind != SOURCE_POINTER && kind != SOURCE_UNKNOWN) ||
	    element.is_fault || value >= 0 || value < -MAX_ERRNO)
		return 0;
	return (int)value;
}

void format_hit(const struct task *task, const char *label, const struct values *values,
		struct strbuf *text)
{
	strbuf__add_printable(text, task->name, "");
	strbuf__add_char(text, ' ');
	strbuf__add_signed(text, task->tid, 0);
	strbuf__add(text, "  ");
	strbuf__add_printable(text, label, "");
	strbuf__add_char(text, '(');
	values__format(values, text);
	strbuf__add_char(text, ')');
}
