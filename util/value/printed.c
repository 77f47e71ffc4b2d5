// SPDX-License-Identifier: GPL-2.0
#include "util/value/printed.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/display/display.h"

const struct definition_argument *find_printed(const struct definition *definition,
					       const char *name)
{
	vec_for_each(argument, &definition->arguments) {
		if (streq_or_null(argument->name, name) && argument->facts &&
		    argument->facts->display)
			return argument;
	}
	return NULL;
}

/* That of the whole argument; NULL if it has several, or none. */
static const struct datum *own_datum(const struct argument_facts *facts)
{
	const struct display *display = facts->display;

	return display->datum == NO_DATUM || display->is_slice ? NULL :
								 &facts->data.items[display->datum];
}

static bool open_from_source(struct named_place *place, const struct argument_facts *facts,
			     struct value *value)
{
	const struct datum *datum = own_datum(facts);
	struct probe_argument argument;
	struct reading reading = {};

	if (error__ignore(
		    probe_argument__parse(place->reader->arena, facts->expression, &argument)) ||
	    !argument.term ||
	    error__ignore(reader__find(place->reader, &argument, &reading, value)))
		return false;
	/* The probe has settled where the number is, perhaps by moving. */
	if (datum && datum->kind == DATUM_NUMBER && facts->display->kind == DISPLAY_NUMBER &&
	    !value->bit_size && type__class(&value->type) <= TYPE_POINTER)
		value__of_expr(value, value->frame, value->name, &value->type, datum->value);
	return true;
}

static struct type type_of_number(const struct made_types *types, const struct display *number)
{
	u64 size = number->bits > 32 ? 8 : number->bits > 16 ? 4 : number->bits > 8 ? 2 : 1;
	struct type type = made_types__integer(types, size, number->is_signed);

	if (number->style == STYLE_FLOAT)
		made_types__named(types, size == sizeof(float) ? "float" : "double", &type);
	else if (number->style == STYLE_BIG_ENDIAN || number->style == STYLE_IPV4)
		made_types__named(types, arena__printf(types->arena, "__be%u", number->bits),
				  &type);
	else if (!number->is_signed && size == types->arch->pointer_size)
		type = made_types__word(types);
	return type;
}

static struct error *open_from_display(struct computer *computer,
				       const struct definition_argument *argument,
				       struct value *value)
{
	const struct display *display = argument->facts->display;
	const struct datum *datum = own_datum(argument->facts);
	struct type type = made_types__word(computer->types);
	const struct expr *expr;

	if (display->kind == DISPLAY_ABSENT) {
		expr = expr__absent(computer->pool, display->reason, NULL);
	} else if (datum && display->kind == DISPLAY_TEXT) {
		open_text(computer, argument->name, datum->value, 0, value);
		value->count = datum->length;
		return NULL;
	} else if (datum && display->kind == DISPLAY_NUMBER && display->style != STYLE_SYMSTR) {
		type = type_of_number(computer->types, display);
		expr = expr__bits(computer->pool, datum->value, display->shift, display->bits,
				  display->is_signed);
	} else if (display->kind == DISPLAY_SEQUENCE) {
		return error__new(
			EINVAL,
			"A filter cannot test the array %s. Record one of its elements too.",
			argument->name);
	} else {
		return error__new(EOPNOTSUPP, "BPF cannot test %s as it is printed.",
				  argument->name);
	}
	value__of_expr(value, computer__frame(computer), argument->name, &type, expr);
	return NULL;
}

struct error *open_printed(struct named_place *place, const struct definition_argument *argument,
			   struct value *value)
{
	if (argument->type || !open_from_source(place, argument->facts, value))
		TRY(open_from_display(&place->computer, argument, value));
	value->name = argument->name;
	value->is_result = streq(argument->facts->expression, "$retval");
	return NULL;
}
