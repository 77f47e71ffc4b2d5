// SPDX-License-Identifier: GPL-2.0
#include "util/trace/hit-text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "util/base/string.h"
#include "util/stream/digits.h"
#include "util/syntax/facts.h"
#include "util/trace/witness.h"

#define MAX_ERRNO 4095

/* One element of one argument. */
struct element {
	const struct event_field *field;
	unsigned int index;
	const struct argument_facts *facts; /* never NULL */
	u64 number;
	bool is_signed;
	const char *string;
	bool is_fault;
};

struct values hit__values(const struct hit *hit, struct stream *stream,
			  const struct definition *definition)
{
	return (struct values){ &stream->symbolizer, hit->source->format, definition,
				hit->sample.raw, hit->sample.raw_size };
}

static u64 low_bits(u64 value, unsigned int bits)
{
	return bits && bits < 64 ? value & ((1ULL << bits) - 1) : value;
}

static struct element element_of(const struct values *values, size_t argument, unsigned int index)
{
	static const struct argument_facts no_facts;
	const struct definition *definition = values->definition;
	struct element element = { &values->format->arguments.items[argument], index, &no_facts };
	unsigned int bits;

	if (definition && argument < definition->arguments.count) {
		element.facts = definition->arguments.items[argument].facts ?: &no_facts;
		element.is_fault = witnesses_deny(&definition->arguments.items[argument],
						  values->format, values->raw, values->size);
	}
	if (element.field->style == FIELD_STRING) {
		element.string = whole_string(element.field, values->raw, values->size, index);
		element.is_fault = !element.string;
	}
	element.number = field__number(element.field, values->raw, index);
	element.is_signed = element.field->style == FIELD_SIGNED;
	bits = element.facts->bits;
	if (element.facts->kind != SOURCE_UNKNOWN && element.facts->is_signed && bits &&
	    bits <= 64) {
		u64 sign = 1ULL << (bits - 1);

		element.number = (low_bits(element.number, bits) ^ sign) - sign;
		element.is_signed = true;
	}
	return element;
}

static const char *enumerator_name(const struct element *element)
{
	unsigned int bits = element->facts->bits ?: 8 * element->field->size;

	vec_for_each(enumerator, &element->facts->enumerators) {
		/* Compilers differ on the sign of a full-width constant; a bitfield's must be
		 * exact. */
		if ((u64)enumerator->value == element->number ||
		    (bits == 8 * element->field->size &&
		     low_bits(enumerator->value, bits) == low_bits(element->number, bits)))
			return enumerator->name;
	}
	return NULL;
}

static bool read_float(const struct element *element, double *value)
{
	u32 narrow = element->number;
	float single;

	if (element->facts->kind != SOURCE_FLOAT)
		return false;
	memcpy(&single, &narrow, sizeof(single));
	*value = single;
	if (element->field->size == sizeof(*value))
		memcpy(value, &element->number, sizeof(*value));
	return element->field->size >= sizeof(single) &&
	       (!element->facts->bits || element->facts->bits == 8 * element->field->size);
}

/* The fewest digits that read back as the same number. */
static void add_float(struct strbuf *text, const struct element *element, double value)
{
	bool is_single = element->field->size == sizeof(float);
	char digits[DBL_MAX_10_EXP + 16];

	for (int precision = is_single ? FLT_DIG : DBL_DIG; precision <= 17; precision++) {
		snprintf(digits, sizeof(digits), "%.*g", precision, value);
		if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
			break;
	}
	strbuf__add(text, digits);
}

/* Quotes are escaped too, so that a string cannot pose as further arguments. */
static void add_string(struct strbuf *text, const char *string)
{
	STRBUF(escaped);

	if (strpbrk(string, "\"\\")) {
		for (; *string; string++) {
			if (*string == '"' || *string == '\\')
				strbuf__add_char(&escaped, '\\');
			strbuf__add_char(&escaped, *string);
		}
		string = strbuf__str(&escaped);
	}
	strbuf__add_char(text, '"');
	strbuf__add_printable(text, string, "");
	strbuf__add_char(text, '"');
}

static bool is_number_in_source(const struct element *element)
{
	enum source_kind kind = element->facts->kind;

	return kind == SOURCE_INTEGER || kind == SOURCE_ENUM || kind == SOURCE_CHAR ||
	       kind == SOURCE_BOOL;
}

static bool add_as_in_source(struct strbuf *text, const struct element *element)
{
	enum source_kind kind = element->facts->kind;
	const char *name = enumerator_name(element);
	double real;

	if (name)
		strbuf__add_printable(text, name, "");
	else if (read_float(element, &real))
		add_float(text, element, real);
	else if (kind == SOURCE_BOOL && element->number <= 1)
		strbuf__add(text, element->number ? "true" : "false");
	else if (!is_number_in_source(element))
		return false;
	else if (element->is_signed)
		strbuf__add_signed(text, (s64)element->number, 0);
	else
		strbuf__add_digits(text, element->number, 10, 0, ' ');
	return true;
}

static void add_element(struct strbuf *text, const struct values *values,
			const struct element *element)
{
	const struct event_field *field = element->field;

	if (element->is_fault)
		strbuf__add(text, "(fault)");
	else if (element->string)
		add_string(text, element->string);
	else if (field->style == FIELD_SYMBOL || field->style == FIELD_CHAR ||
		 !add_as_in_source(text, element))
		field__describe(field, values->symbolizer, values->raw, values->size,
				element->index, text);
}

/* Numbers that could not be read are one fault, however many. */
static bool has_elements(const struct values *values, size_t argument)
{
	const struct event_field *field = &values->format->arguments.items[argument];

	return field->is_array &&
	       (field->style == FIELD_STRING || !element_of(values, argument, 0).is_fault);
}

void values__format_one(const struct values *values, size_t argument, struct strbuf *text)
{
	bool is_array = has_elements(values, argument);
	unsigned int count = is_array ? values->format->arguments.items[argument].count : 1;

	if (is_array)
		strbuf__add_char(text, '{');
	for (unsigned int i = 0; i < count; i++) {
		struct element element = element_of(values, argument, i);

		if (i)
			strbuf__add_char(text, ',');
		add_element(text, values, &element);
	}
	if (is_array)
		strbuf__add_char(text, '}');
}

/* filename="/etc/hosts", mode=READ, ratio=0.5 */
static void values__format(const struct values *values, struct strbuf *text)
{
	const char *separator = "";

	for (size_t i = 0; i < values->format->arguments.count; i++) {
		const char *name = values->format->arguments.items[i].name;

		if (starts_with(name, HIDDEN_ARGUMENT))
			continue;
		strbuf__add(text, separator);
		strbuf__add(text, name);
		strbuf__add_char(text, '=');
		values__format_one(values, i, text);
		separator = ", ";
	}
}

static void element_to_json(const struct values *values, const struct element *element,
			    struct json parent, const char *key)
{
	enum field_style style = element->field->style;
	bool is_decimal = style == FIELD_SIGNED || style == FIELD_UNSIGNED || style == FIELD_CHAR ||
			  is_number_in_source(element);
	const char *name = enumerator_name(element);
	double real;
	STRBUF(text);

	if (element->is_fault) {
		json__add_null(parent, key);
	} else if (element->string) {
		json__add_string(parent, key, element->string);
	} else if (name) {
		json__add_string(parent, key, name);
	} else if (element->facts->kind == SOURCE_BOOL && element->number <= 1) {
		json__add_bool(parent, key, element->number);
	} else if (read_float(element, &real) && isfinite(real)) {
		add_float(&text, element, real);
		json__add_real(parent, key, strtod(strbuf__str(&text), NULL));
	} else if (is_decimal && element->facts->kind != SOURCE_FLOAT &&
		   (element->is_signed || (s64)element->number >= 0)) {
		json__add_integer(parent, key, (s64)element->number);
	} else {
		add_element(&text, values, element);
		json__add_string(parent, key, strbuf__str(&text));
	}
}

void values__one_to_json(const struct values *values, size_t argument, struct json object,
			 const char *key)
{
	bool is_array = has_elements(values, argument);
	unsigned int count = is_array ? values->format->arguments.items[argument].count : 1;
	struct json parent = is_array ? json__add_array(object, key) : object;

	for (unsigned int i = 0; i < count; i++) {
		struct element element = element_of(values, argument, i);

		element_to_json(values, &element, parent, is_array ? NULL : key);
	}
}

void values__to_json(const struct values *values, struct json object)
{
	for (size_t i = 0; i < values->format->arguments.count; i++) {
		const char *name = values->format->arguments.items[i].name;

		if (!starts_with(name, HIDDEN_ARGUMENT))
			values__one_to_json(values, i, object, name);
	}
}

struct shown_value values__shown(const struct values *values, size_t argument)
{
	struct element element = element_of(values, argument, 0);
	struct shown_value value = { .is_fault = element.is_fault,
				     .is_negative = element.is_signed && (s64)element.number < 0,
				     .string = element.string,
				     .number = element.number };
	STRBUF(digits);

	value.is_real = read_float(&element, &value.real);
	/* The float that prints as 0.1 is not the double 0.1. */
	if (value.is_real && element.field->size == sizeof(float)) {
		add_float(&digits, &element, value.real);
		value.real = strtod(strbuf__str(&digits), NULL);
	}
	return value;
}

int values__errno(const struct values *values, size_t argument)
{
	struct element element = element_of(values, argument, 0);
	enum source_kind kind = element.facts->kind;
	s64 value = (s64)element.number;

	if (kind == SOURCE_POINTER && element.field->size == sizeof(s32))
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
