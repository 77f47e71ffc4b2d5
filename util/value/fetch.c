// SPDX-License-Identifier: GPL-2.0
/*
 *   value                       fields
 *   number, pointer, bitfield   one
 *   array of those, in memory   one, TYPE[N]
 *   struct of 1 to 8 bytes      one with its bytes, as in perf
 *   other struct or array       one for each of its first members that can be read
 *   Rust enum that holds data   none, unless it is cast
 */
#include "util/value/fetch.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/operand/number.h"
#include "util/operand/raw.h"
#include "util/value/check/moved-probe.h"
#include "util/value/compute/lookup.h"
#include "util/value/computed.h"
#include "util/value/data.h"
#include "util/value/request.h"
#include "util/value/show/scalar.h"

/* How much of an aggregate is spelled out, and how many of its parts are looked at. */
#define MAX_PARTS 16
#define MAX_VISITS 128

struct fetch {
	struct reader *reader;
	struct arena *arena;
	const struct probe_argument *argument;
	struct reading *reading;
	struct operand_request request;
	struct strings missing; /* parts of an aggregate */
	unsigned int visits;
	bool is_cut;
};

bool is_string_type(struct type *type)
{
	enum type_class class = type__class(type);
	struct type inner;

	return (class == TYPE_POINTER || class == TYPE_ARRAY) && type__inner(type, &inner) &&
	       is_character(&inner);
}

/* @expr is the field's tree as the kernel will read it. */
static enum absence add_field(struct fetch *fetch, const struct expr *expr, struct field *field)
{
	struct reader *reader = fetch->reader;
	enum absence reason;

	if (reader->at_return)
		field->facts.value = expr__as_at_entry(reader->pool, field->facts.value);
	field->facts.in_user_memory = fetch->argument->in_user_memory;
	reason = check_operand_shape(reader->pool, expr)	?:
			 doubt_chain(reader, expr, field->size) ?:
			 spell_operand(&fetch->request, expr, field);
	if (!reason)
		vec__push(fetch->arena, &fetch->reading->fields, *field);
	return reason;
}

static enum absence fetch_number(struct fetch *fetch, struct value *value, struct field field)
{
	const struct expr *expr = value__read(value);

	field.facts.value = expr;
	describe_type(fetch->arena, &value->type, &field.facts);
	return choose_number_type(&fetch->request, &expr, value->bit_size, &field) ?:
		       add_field(fetch, expr, &field);
}

/* A field that the kernel reads from the address of @value on. */
static enum absence fetch_memory(struct fetch *fetch, struct value *value, struct field field)
{
	field.facts.value = expr__load(value->frame->pool, value__address(value),
				       value->frame->arch->pointer_size);
	return add_field(fetch, field.facts.value, &field);
}

/* Rows lie end to end, so an array of any dimensions is one run of its elements. */
static enum absence fetch_array(struct fetch *fetch, struct value *value, struct field field)
{
	u64 bytes = type__size(&value->type), length;
	struct type element = value->type;
	enum absence reason;

	while (bytes && type__class(&element) == TYPE_ARRAY)
		type__inner(&element, &element);
	if (!bytes)
		return ABSENT_NO_LENGTH;
	if (!is_word_size(type__size(&element)) || type__class(&element) == TYPE_RECORD)
		return ABSENT_ELEMENT_TYPE;
	describe_type(fetch->arena, &element, &field.facts);
	field.facts.length = length = bytes / type__size(&element);
	choose_array_type(&fetch->request, &field);
	reason = fetch_memory(fetch, value, field);
	if (!reason && length > MAX_ARRAY_LENGTH)
		operand_request__warn(
			&fetch->request,
			"%s has %llu elements, of which the kernel records the first %d.",
			field.facts.expression, length, MAX_ARRAY_LENGTH);
	return reason;
}

static struct error *fetch_any(struct fetch *fetch, struct value *value, struct field field);

static bool has_room(struct fetch *fetch)
{
	fetch->is_cut |= fetch->reading->fields.count >= MAX_PARTS || ++fetch->visits > MAX_VISITS;
	return !fetch->is_cut;
}

/* That of a part ends in an index or a member already. */
static const char *stem_of_field(struct fetch *fetch, const struct field *field)
{
	return *field->suffix ? field->facts.expression : stem_of(fetch->arena, fetch->argument);
}

static struct error *fetch_elements(struct fetch *fetch, struct value *array, struct field whole)
{
	for (u64 i = 0; i < type__length(&array->type) && has_room(fetch); i++) {
		struct field part = { arena__printf(fetch->arena, "%s_%llu", whole.suffix, i) };
		struct value element = *array;

		part.facts.expression =
			arena__printf(fetch->arena, "%s[%llu]", stem_of_field(fetch, &whole), i);
		TRY(value__element(&element, (s64)i));
		TRY(fetch_any(fetch, &element, part));
	}
	return NULL;
}

static struct error *fetch_members(struct fetch *fetch, struct value *record, struct field whole)
{
	struct members members = {};

	TRY(value__members(record, &members));
	vec_for_each(member, &members) {
		struct value value = *record;
		struct field part = {};

		if (member->is_base || member->is_static || !is_identifier(member->name))
			continue;
		if (!has_room(fetch))
			break;
		part.suffix = arena__printf(fetch->arena, "%s_%s", whole.suffix, member->name);
		part.facts.expression = member_expression(
			fetch->arena, stem_of_field(fetch, &whole), false, member->name);
		TRY(value__enter(&value, member));
		TRY(fetch_any(fetch, &value, part));
	}
	return NULL;
}

static void record_missing(struct fetch *fetch, const struct field *field, enum absence reason)
{
	if (!reason)
		return;
	fetch->reading->needs_prologue |= reason == ABSENT_IN_PROLOGUE;
	fetch->reading->reason = fetch->reading->reason ?: reason;
	vec__push(fetch->arena, &fetch->missing, field->facts.expression);
}

/* Whether an enum that holds data lies in @type, whose bytes are then partly left over. */
static bool holds_variants(struct type type, int *budget)
{
	while (type__class(&type) == TYPE_ARRAY && --*budget > 0)
		type__inner(&type, &type);
	if (type__class(&type) != TYPE_RECORD || language_of(&type.die) != DW_LANG_Rust)
		return false;
	die_for_each_child(child, &type.die) {
		struct type member;

		if (--*budget <= 0 || (dwarf_tag(&child) == DW_TAG_member &&
				       type__of(&child, &member) && holds_variants(member, budget)))
			return true;
	}
	return type__has_variants(&type);
}

static struct error *fetch_any(struct fetch *fetch, struct value *value, struct field field)
{
	enum type_class class = type__class(&value->type);
	u64 size = type__size(&value->type);
	enum absence reason = ABSENT_ODD_SIZE;

	field.facts.type_name = type__name(fetch->arena, &value->type);
	if (class == TYPE_ARRAY)
		reason = fetch_array(fetch, value, field);
	else if (!fetch->argument->type && holds_variants(value->type, &(int){ MAX_VISITS }))
		reason = ABSENT_VARIANTS;
	else if (value->bit_size || is_word_size(size))
		reason = fetch_number(fetch, value, field);
	if (reason && class == TYPE_ARRAY && size)
		return fetch_elements(fetch, value, field);
	if (reason && class == TYPE_RECORD && !type__has_variants(&value->type))
		return fetch_members(fetch, value, field);
	record_missing(fetch, &field, reason);
	return NULL;
}

static bool has_member(struct value value, const char *name)
{
	return !error__ignore(value__member(&value, name, false));
}

/* The strings of Go and Rust, and pointers to them. NULL for anything else. */
static struct error *explain_counted_string(struct arena *arena, struct value value,
					    const struct probe_argument *argument)
{
	const char *length = has_member(value, "length") ? "length" : "len";
	const char *stem = stem_of(arena, argument), *bytes = stem;
	struct value element;

	if (!value__has_implicit_arrows(&value))
		return NULL;
	if (type__class(&value.type) == TYPE_POINTER && value__follow(&value))
		bytes = arena__printf(arena, "%s[0]", stem);
	element = value;
	if (type__class(&value.type) != TYPE_RECORD || error__ignore(value__element(&element, 0)) ||
	    !is_character(&element.type))
		return NULL;
	if (has_member(value, "vec"))
		length = "vec.len";
	return error__hint(error__new(EINVAL, "Failed to cast into string: %s ends in no NUL.",
				      argument->expression),
			   "Read its length and its first bytes: '%s %s[0]:u8[16]'.",
			   member_expression(arena, stem, false, length), bytes);
}

/* A type that says by itself how much memory to read. */
static struct error *fetch_as_cast(struct fetch *fetch, struct value *value, struct field field)
{
	field.type = fetch->argument->type;
	field.size = sizeof(u64);
	field.facts.type_name = type__name(fetch->arena, &value->type);
	if (streq(field.type, "string") || streq(field.type, "ustring")) {
		TRY(explain_counted_string(fetch->arena, *value, fetch->argument));
		TRY(move_to_characters(fetch->arena, value));
		field.facts.kind = SOURCE_STRING;
	} else if (type__class(&value->type) == TYPE_POINTER) {
		value__follow(value);
	}
	record_missing(fetch, &field, fetch_memory(fetch, value, field));
	return NULL;
}

static bool reads_as_cast(struct value *value, const char *cast)
{
	if (!cast || !cast[1])
		return false;
	return strstr(cast, "string") || strchr(cast, '[') ||
	       type__class(&value->type) == TYPE_ARRAY ||
	       (!value->bit_size && !is_word_size(type__size(&value->type)));
}

struct error *fetch_raw(struct reader *reader, const struct probe_argument *argument,
			struct reading *reading)
{
	struct operand_request request = reader__request(reader, argument, reading);
	struct field field;

	if (reader->computes)
		return data_of_raw(reader, argument, reading);
	TRY(spell_raw(&request, argument->expression, &field, &reading->reason));
	reading->reason = reading->reason					       ?:
				  doubt_moved_probe(&reader->place, field.facts.value) ?:
				  check_pointer_width(reader->place.target, &field);
	if (!reading->reason)
		vec__push(reader->arena, &reading->fields, field);
	return NULL;
}

struct error *fetch_value(struct reader *reader, struct value *value,
			  const struct probe_argument *argument, struct reading *reading)
{
	struct fetch fetch = { reader, reader->arena, argument, reading,
			       reader__request(reader, argument, reading) };
	struct field field = { "", .facts.expression = argument->expression };

	if (reader->computes)
		return data_of_value(reader, value, argument, reading);
	if (reads_as_cast(value, argument->type))
		TRY(fetch_as_cast(&fetch, value, field));
	else
		TRY(fetch_any(&fetch, value, field));
	if (!reading->fields.count) {
		reading->reason = reading->reason ?: ABSENT_NO_MEMBERS;
		return NULL;
	}
	if (fetch.missing.count)
		operand_request__warn(&fetch.request, "At %s, %s is recorded without %s: %s.",
				      probe_place__describe(&reader->place), argument->expression,
				      strings__join(fetch.arena, &fetch.missing, ", "),
				      reading__why(reading));
	if (fetch.is_cut)
		operand_request__warn(
			&fetch.request,
			"%s is recorded only as far as %s. Name the members that you need.",
			argument->expression,
			reading->fields.items[reading->fields.count - 1].facts.expression);
	reading->reason = PRESENT;
	return NULL;
}

static bool binds_loosely(const struct term *term)
{
	return term->kind == TERM_COUNTED || term->kind == TERM_UNARY ||
	       term->kind == TERM_BINARY || term->kind == TERM_CHOICE || term->kind == TERM_CAST;
}

const char *stem_of(struct arena *arena, const struct probe_argument *argument)
{
	const char *expression = argument->expression;
	const struct term *term = argument->term;
	size_t stars = strspn(expression, "*");
	STRBUF(text);

	for (size_t i = 0; term && i < stars && term__is_sign(term, TERM_UNARY, "*"); i++)
		term = term->operands[0];
	/* The text of a term lacks any parentheses around it. */
	if (term && binds_loosely(term) && ends_with(expression, term->text))
		return arena__printf(arena, "(%s)", expression);
	strbuf__add(&text, expression + stars);
	while (stars--)
		strbuf__add(&text, "[0]");
	return arena__strdup(arena, strbuf__str(&text));
}

const char *member_expression(struct arena *arena, const char *stem, bool is_pointer,
			      const char *member)
{
	return arena__printf(arena, "%s%s%s", stem, is_pointer ? "->" : ".", member);
}
