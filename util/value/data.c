// SPDX-License-Identifier: GPL-2.0
#include "util/value/data.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/operand/raw-tree.h"
#include "util/value/compute/lookup.h"
#include "util/value/computed.h"
#include "util/value/name.h"
#include "util/value/request.h"
#include "util/value/result.h"
#include "util/value/show/cast.h"
#include "util/value/show/library.h"
#include "util/value/show/network.h"
#include "util/value/show/scalar.h"
#include "util/value/show/show.h"

static enum absence check(void *reader, const struct expr *expr, u64 size)
{
	return check_computed(reader, expr, size);
}

static struct builder builder_for(struct reader *reader)
{
	return (struct builder){
		reader->pool, reader->place.target, reader->max_string ?: DEFAULT_MAX_STRING, check,
		reader,	      reader->at_return
	};
}

/* Whether a hit can show more than that its parts are absent. */
static bool has_content(const struct display *display)
{
	if (display->kind != DISPLAY_RECORD && display->kind != DISPLAY_TUPLE &&
	    display->kind != DISPLAY_WIDE && display->kind != DISPLAY_SEQUENCE)
		return display->kind != DISPLAY_ABSENT;
	vec_for_each(part, &display->parts) {
		if (has_content(*part))
			return true;
	}
	return !display->parts.count || display->counter;
}

static void add_field(struct builder *builder, struct display *display, struct field field,
		      struct reading *reading)
{
	reading->needs_prologue |= builder->needs_prologue;
	if (!has_content(display)) {
		reading->reason = reading->reason ?: display->reason ?: builder->reason;
		return;
	}
	field.facts.display = display;
	field.facts.data = builder->data;
	field.facts.needs_mappings = builder->needs_mappings;
	if (builder->data.count)
		field.facts.value = builder->data.items[0].value;
	if (display->kind == DISPLAY_TEXT || display->kind == DISPLAY_LITERAL)
		field.facts.kind = SOURCE_STRING;
	vec__push(builder->pool->arena, &reading->fields, field);
}

static struct error *show_as_string(struct builder *builder, struct value value,
				    struct display **display)
{
	struct value pointee = value;
	struct library_contents contents;

	if (type__class(&value.type) == TYPE_POINTER && !value__follow(&pointee))
		pointee = value;
	if (open_contents(&pointee, &contents) && contents.kind <= CONTENTS_SEQUENCE &&
	    is_character(&contents.first.type)) {
		*display = show_counted(builder, contents.first, contents.count);
		return NULL;
	}
	TRY(move_to_characters(builder->pool->arena, &value));
	*display = builder__string(builder, value__address(&value));
	return NULL;
}

static struct error *show_as_file_name(struct builder *builder, const struct cast *cast,
				       struct value value, struct display **display)
{
	if (cast->kind == CAST_FILE) {
		TRY(value__member(&value, "f_path", true));
		TRY(value__member(&value, "dentry", false));
	}
	TRY(value__member(&value, "d_name", true));
	TRY(value__member(&value, "name", false));
	return show_as_string(builder, value, display);
}

static struct error *show_as_ip(struct builder *builder, const struct cast *cast,
				struct value value, struct display **display)
{
	bool is_pointer = type__class(&value.type) == TYPE_POINTER;
	bool has_type = !is_pointer || value__follow(&value);
	u64 size = has_type ? type__size(&value.type) : 1;

	if (has_type && is_network_address(&value.type))
		*display = show_value(builder, value);
	else if (is_pointer && size == 1)
		*display = cast__show_memory(builder, cast, value__address(&value));
	else if (size == 16 || (size == 4 && type__class(&value.type) == TYPE_ARRAY))
		*display = show_ip(builder, value__address(&value), size);
	else if (size == 4)
		*display = cast__show_number(builder, cast, value__read(&value), 32);
	else
		return error__new(
			EINVAL,
			"Failed to cast into ip: %s has %llu bytes, and an address 4 or 16.",
			value.name, size);
	return NULL;
}

/* x[i]:u32 reads on in memory. A variable or a member has only its own bits. */
static bool reads_on(const struct probe_argument *argument, const struct cast *cast,
		     struct value *value)
{
	return cast->size > type__size(&value->type) && term__is_element(argument->term) &&
	       value__address(value)->kind != EXPR_ABSENT;
}

static struct display *show_as_number(struct builder *builder, const struct cast *cast,
				      struct value value, const struct probe_argument *argument)
{
	enum type_class class = type__class(&value.type);
	unsigned int bits = value.bit_size ?: type__size(&value.type) * 8;
	bool is_number = class != TYPE_ARRAY && (value.bit_size || is_word_size(bits / 8));
	struct cast fitted = *cast;
	const struct expr *number;

	if (!is_number && !cast->count && !cast->size && !argument->type[1]) {
		builder->letter = *argument->type;
		return show_value(builder, value);
	}
	if (cast->count && class == TYPE_POINTER)
		value__follow(&value);
	if (cast->count || !is_number || reads_on(argument, cast, &value))
		return cast__show_memory(builder, cast, value__address(&value));
	number = value__read(&value);
	if (cast->kind == CAST_NUMBER && cast->number.style <= STYLE_HEX &&
	    cast->number.bits > bits) {
		fitted.number.bits = bits;
		fitted.number.is_signed &= type__is_signed(&value.type);
	}
	return cast__show_number(builder, &fitted, number, bits);
}

static struct error *parse_cast(struct reader *reader, struct builder *builder, const char *text,
				struct cast *cast)
{
	struct target *target = reader->place.target;
	struct type_name name = { KEYWORD_ENUM };
	struct type type;
	struct error *error;

	TRY(cast__parse(builder, text, cast));
	if (cast->kind != CAST_ENUM)
		return NULL;
	name.name = cast->enum_name;
	error = find_type(target, &reader->frame, &name, &type);
	name.keyword = KEYWORD_NONE;
	if (error && error__ignore(find_type(target, &reader->frame, &name, &type)))
		return error;
	error__ignore(error);
	if (!type.die.addr || dwarf_tag(&type.die) != DW_TAG_enumeration_type ||
	    !is_word_size(type__size(&type)))
		return error__new(EINVAL, "Failed to cast into %s: %s is not an enum.", text,
				  name.name);
	take_enumerators(reader->arena, &type, &cast->number);
	cast->number.is_signed = type__is_signed(&type);
	cast->size = type__size(&type);
	return NULL;
}

/* A cast of "buf@len" says how to show each element. */
static struct error *show_counted_as(struct builder *builder, const struct cast *cast,
				     struct value value, const char *text, struct display **display)
{
	struct type element;

	if (!type__inner(&value.type, &element) || cast->count ||
	    (cast->kind == CAST_STRING ?
		     !is_character(&element) :
		     !strchr("sux", *text) || cast->number.style > STYLE_HEX ||
			     (cast->size && cast->size != type__size(&element))))
		return error__new(EINVAL,
				  "Failed to cast the elements of %s into %s: use s, u or x.",
				  value.name, text);
	builder->letter = cast->kind == CAST_STRING ? '\0' : *text;
	*display = show_value(builder, value);
	return NULL;
}

static struct error *show_as_cast(struct reader *reader, struct builder *builder,
				  struct value value, const struct probe_argument *argument,
				  struct display **display)
{
	struct cast cast;

	TRY(parse_cast(reader, builder, argument->type, &cast));
	if (value.count && cast.kind != CAST_IP)
		return show_counted_as(builder, &cast, value, argument->type, display);
	if (cast.kind == CAST_DENTRY || cast.kind == CAST_FILE)
		return show_as_file_name(builder, &cast, value, display);
	if (cast.kind == CAST_STRING && !cast.count)
		return show_as_string(builder, value, display);
	if (cast.kind == CAST_IP && !cast.count)
		return show_as_ip(builder, &cast, value, display);
	*display = show_as_number(builder, &cast, value, argument);
	return NULL;
}

/* {q = 7, err = nil}, or (7, nil) if the source names none. NULL unless there are several. */
static struct display *show_go_results(struct reader *reader, struct builder *builder)
{
	struct value_list results = {};
	struct display *all;

	open_go_results(reader, &results);
	if (results.count < 2)
		return NULL;
	all = builder__node(builder, (struct display){ DISPLAY_TUPLE });
	vec_for_each(result, &results) {
		struct display *part = show_value(builder, *result);

		part->name = result->name;
		if (is_identifier(result->name))
			all->kind = DISPLAY_RECORD;
		builder__add_part(builder, all, part);
	}
	return all;
}

struct error *data_of_value(struct reader *reader, struct value *value,
			    const struct probe_argument *argument, struct reading *reading)
{
	struct field field = { "", .type = argument->type,
			       .facts.expression = argument->expression };
	struct builder builder = builder_for(reader);
	struct display *display = NULL;

	field.facts.type_name = type__name(reader->arena, &value->type);
	if (argument->may_be_void)
		display = show_go_results(reader, &builder);
	if (display) {
		field.facts.kind = SOURCE_RECORD;
	} else if (argument->type) {
		TRY(show_as_cast(reader, &builder, *value, argument, &display));
	} else {
		describe_type(reader->arena, &value->type, &field.facts);
		display = show_value(&builder, *value);
	}
	add_field(&builder, display, field, reading);
	return NULL;
}

static struct error *show_raw_file_name(struct reader *reader, struct builder *builder,
					const struct cast *cast, const struct expr *pointer,
					struct display **display)
{
	struct type_name name = { KEYWORD_STRUCT, cast->kind == CAST_FILE ? "file" : "dentry", 1 };
	struct reading unused = {};
	struct named_place place;
	struct value value;
	struct type type;

	TRY(named_place__open(&place, reader, &unused));
	TRY(find_type(reader->place.target, &reader->frame, &name, &type));
	value__of_expr(&value, place.computer.frame, name.name, &type, pointer);
	return show_as_file_name(builder, cast, value, display);
}

struct error *data_of_raw(struct reader *reader, const struct probe_argument *argument,
			  struct reading *reading)
{
	const char *text = argument->expression;
	struct field field = { "", .type = argument->type, .facts = { text, .origin = text } };
	struct operand_request request = reader__request(reader, argument, reading);
	struct builder builder = builder_for(reader);
	struct raw_operand operand;
	struct display *display = NULL;
	struct cast cast;

	builder.at_return = false;
	TRY(parse_cast(reader, &builder, argument->type ?: "x", &cast));
	TRY(express_raw(&request, text, &operand));
	if (cast.kind == CAST_DENTRY || cast.kind == CAST_FILE)
		TRY(show_raw_file_name(reader, &builder, &cast, operand.value, &display));
	else if (operand.text)
		display = builder__node(&builder,
					(struct display){ DISPLAY_LITERAL, .label = operand.text });
	else if (operand.is_string)
		display = builder__string(&builder, operand.address);
	else if (cast.count || strchr("+-@", *text))
		display = cast__show_memory(&builder, &cast, operand.address);
	else
		display = cast__show_number(&builder, &cast, operand.address,
					    reader->pool->arch->pointer_size * 8);
	add_field(&builder, display, field, reading);
	return NULL;
}

const struct argument_facts *data_of_operand(struct reader *reader,
					     const struct argument_facts *facts)
{
	struct argument_facts *shown = arena__new(reader->arena, struct argument_facts);
	struct builder builder = builder_for(reader);
	struct display node = { DISPLAY_NUMBER,
				.style = facts->kind == SOURCE_FLOAT ? STYLE_FLOAT : STYLE_DECIMAL,
				.bits = facts->bits, .is_signed = facts->is_signed };

	*shown = *facts;
	shown->display = builder__number(&builder, facts->value, node);
	shown->data = builder.data;
	return shown;
}

void reading__show_absence(struct reading *reading, struct arena *arena, const char *expression)
{
	struct display *display = arena__new(arena, struct display);

	*display = (struct display){ DISPLAY_ABSENT, reading->reason, .datum = NO_DATUM };
	vec__push(arena, &reading->fields,
		  (struct field){ "", .facts = { expression, .origin = reading__why(reading),
						 .display = display } });
	reading->reason = PRESENT;
}
