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
#include "util/dwarf/entry.h"
#include "util/value/operand.h"

/* The kernel's limits. */
#define MAX_ARRAY_LENGTH 64
#define MAX_OPERAND_TEXT 63

/* How much of an aggregate is spelled out, and how many of its parts are looked at. */
#define MAX_PARTS 16
#define MAX_VISITS 128

struct fetch {
	struct reader *reader;
	struct arena *arena;
	const struct probe_argument *argument;
	struct reading *reading;
	struct strings missing; /* parts of an aggregate */
	unsigned int visits;
	bool is_cut;
};

__printf(2, 3) static void warn(struct fetch *fetch, const char *format, ...)
{
	va_list arguments;
	STRBUF(text);

	va_start(arguments, format);
	strbuf__vaddf(&text, format, arguments);
	va_end(arguments);
	vec__push(fetch->arena, &fetch->reading->warnings,
		  arena__strdup(fetch->arena, strbuf__str(&text)));
}

static bool is_word_size(u64 size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool is_character(struct type *type)
{
	return dwarf_tag(&type->die) == DW_TAG_base_type && type__size(type) == 1 &&
	       type__encoding(type) != DW_ATE_boolean;
}

bool is_string_type(struct type *type)
{
	enum type_class class = type__class(type);
	struct type inner;

	return (class == TYPE_POINTER || class == TYPE_ARRAY) && type__inner(type, &inner) &&
	       is_character(&inner);
}

static enum source_kind kind_of(struct type *type)
{
	switch (type__class(type)) {
	case TYPE_INTEGER:
		if (dwarf_tag(&type->die) == DW_TAG_enumeration_type)
			return SOURCE_ENUM;
		if (type__encoding(type) == DW_ATE_boolean)
			return SOURCE_BOOL;
		/* Not "signed char" or "unsigned char", which are small numbers. */
		return die__has_name(&type->die, "char") && is_character(type) ? SOURCE_CHAR :
										 SOURCE_INTEGER;
	case TYPE_FLOAT:
		return SOURCE_FLOAT;
	case TYPE_POINTER:
	case TYPE_REFERENCE:
		return SOURCE_POINTER;
	default:
		return SOURCE_RECORD;
	}
}

static void describe_type(struct arena *arena, struct type *type, struct argument_facts *facts)
{
	facts->kind = kind_of(type);
	facts->is_signed = type__is_signed(type);
	facts->bits = type__size(type) * 8;
	if (facts->kind != SOURCE_ENUM)
		return;
	die_for_each_child(child, &type->die) {
		u64 value;

		if (dwarf_diename(&child) && die__number(&child, DW_AT_const_value, &value))
			vec__push(arena, &facts->enumerators,
				  (struct enumerator){ dwarf_diename(&child), (s64)value });
	}
}

static bool may_set_top_bit(const struct argument_facts *facts)
{
	vec_for_each(enumerator, &facts->enumerators) {
		if ((u64)enumerator->value >> ((facts->bits - 1) % 64))
			return true;
	}
	return !facts->enumerators.count;
}

/* perf shows all that is unsigned in hexadecimal, and enums as signed, which suits most of them. */
static char letter_of(const struct argument_facts *facts)
{
	if (facts->is_signed)
		return 's';
	if (facts->kind != SOURCE_ENUM)
		return 'x';
	return may_set_top_bit(facts) ? 'u' : 's';
}

static const char *add_field(struct fetch *fetch, struct term term, struct field *field)
{
	const char *reason = spell_operand(fetch->reader, term, fetch->argument->in_user_memory,
					   field, fetch->reading);

	if (reason)
		return reason;
	if (strlen(field->fetch) + 1 + strlen(field->type) > MAX_OPERAND_TEXT)
		return "the way to it is longer than the 63 bytes that the kernel allows an argument";
	vec__push(fetch->arena, &fetch->reading->fields, *field);
	return NULL;
}

/* Whole bytes in memory are read by themselves, which lets the kernel extend their sign. */
static void narrow_load(struct term *term, unsigned int bits, const struct frame *frame)
{
	unsigned int skipped = term->shift / 8;

	if (!term->load_count || term->shift % 8 || bits % 8 || !is_word_size(bits / 8) ||
	    bits > term->load_size * 8)
		return;
	if (frame->is_big_endian)
		skipped = term->load_size - skipped - bits / 8;
	term->loads[term->load_count - 1] += skipped;
	term->load_size = bits / 8;
	term->shift = 0;
	term->width = bits;
}

static void choose_bitfield(struct fetch *fetch, const struct term *term, struct field *field)
{
	unsigned int container = term->shift + term->width > 32 ? 64 : 32;
	const char *cast = fetch->argument->type;

	if (term->load_count)
		container = term->load_size * 8;
	field->type = arena__printf(fetch->arena, "b%u@%u/%u", term->width, term->shift, container);
	field->size = container / 8;
	field->facts.is_signed =
		term->is_signed && !streq_or_null(cast, "u") && !streq_or_null(cast, "x");
	if (!field->facts.is_signed || fetch->reader->extends_signs)
		return;
	/* Whoever reads the event sees the name, and not the warning. */
	field->suffix = arena__printf(fetch->arena, "%s_bits", field->suffix);
	warn(fetch,
	     "The kernel records the %u bits of %s without their sign, so -1 reads as %llu and its name ends in _bits. --trace shows the value.",
	     term->width, field->facts.expression, ~0ULL >> (64 - term->width));
}

/* "s32" has 32; "s", "symbol" and "b4@2/32" have none. */
static unsigned int bits_of_cast(const char *cast)
{
	u64 bits;

	return strchr("sux", *cast) && parse_u64(cast + 1, 10, &bits) && bits <= 64 ? bits : 0;
}

static void apply_cast(struct fetch *fetch, struct term *term, struct field *field)
{
	const char *cast = fetch->argument->type;
	unsigned int bits = bits_of_cast(cast);

	if (bits > field->facts.bits && !term__is_constant(term))
		warn(fetch, "%s has %u bits, so the other %u of its %s are not part of it.",
		     field->facts.expression, field->facts.bits, bits - field->facts.bits, cast);
	if (bits)
		narrow_load(term, bits, &fetch->reader->frame);
	field->type = cast;
	field->size = bits / 8 ?: sizeof(u64);
	field->facts.bits = bits;
}

static const char *fetch_number(struct fetch *fetch, struct value *value, struct field field)
{
	const char *cast = fetch->argument->type;
	struct term term;
	const char *reason = value__read(value, &term);
	char letter;

	if (reason)
		return reason;
	describe_type(fetch->arena, &value->type, &field.facts);
	if (term.is_signed && !field.facts.is_signed && term.width < field.facts.bits)
		return REASON_COMPUTED;
	letter = letter_of(&field.facts);
	if (term.width && (!value->bit_size || term.is_signed))
		narrow_load(&term, term.width, value->frame);
	field.facts.bits = term.width ?: field.facts.bits;
	field.size = field.facts.bits / 8;
	if (term.shift || field.facts.bits % 8 || !is_word_size(field.size) ||
	    (term.load_count && field.size != term.load_size)) {
		if (cast && cast[1] && !bits_of_cast(cast))
			return "it is only some bits of a word, to which that type cannot be applied";
		choose_bitfield(fetch, &term, &field);
		return add_field(fetch, term, &field);
	}
	/* The upper bits are zeros that the compiler has not stored. */
	if (field.size < type__size(&value->type) && letter == 's' && !term.is_signed) {
		letter = 'u';
		field.facts.is_signed = false;
	}
	field.type = arena__printf(fetch->arena, "%c%u", cast ? *cast : letter, field.facts.bits);
	if (cast && cast[1])
		apply_cast(fetch, &term, &field);
	if (cast)
		field.facts.kind = SOURCE_UNKNOWN;
	return add_field(fetch, term, &field);
}

/* A field that the kernel reads from the address of @value on. */
static const char *fetch_memory(struct fetch *fetch, struct value *value, struct field field)
{
	unsigned int word = value->frame->arch->pointer_size;
	struct term term;

	return value__address(value, &term)	     ?:
		       term__load(&term, word, word) ?:
						       add_field(fetch, term, &field);
}

/* Rows lie end to end, so an array of any dimensions is one run of its elements. */
static const char *fetch_array(struct fetch *fetch, struct value *value, struct field field)
{
	u64 bytes = type__size(&value->type), length;
	const char *cast = fetch->argument->type, *reason;
	struct type element = value->type;

	while (bytes && type__class(&element) == TYPE_ARRAY)
		type__inner(&element, &element);
	if (!bytes)
		return "its length is not known: name an element, or give a type such as :u8[16]";
	if (!is_word_size(type__size(&element)) || type__class(&element) == TYPE_RECORD)
		return "its elements are not numbers";
	describe_type(fetch->arena, &element, &field.facts);
	length = bytes / type__size(&element);
	field.size = type__size(&element) * (length < MAX_ARRAY_LENGTH ? length : MAX_ARRAY_LENGTH);
	field.type =
		arena__printf(fetch->arena, "%c%u[%llu]", cast ? *cast : letter_of(&field.facts),
			      field.facts.bits, field.size / type__size(&element));
	reason = fetch_memory(fetch, value, field);
	if (!reason && length > MAX_ARRAY_LENGTH)
		warn(fetch, "%s has %llu elements, of which the kernel records the first %d.",
		     field.facts.expression, length, MAX_ARRAY_LENGTH);
	return reason;
}

static struct error *fetch_any(struct fetch *fetch, struct value *value, struct field field);

static bool has_room(struct fetch *fetch)
{
	fetch->is_cut |= fetch->reading->fields.count >= MAX_PARTS || ++fetch->visits > MAX_VISITS;
	return !fetch->is_cut;
}

static struct error *fetch_elements(struct fetch *fetch, struct value *array, struct field whole)
{
	for (u64 i = 0; i < type__length(&array->type) && has_room(fetch); i++) {
		struct field part = { arena__printf(fetch->arena, "%s_%llu", whole.suffix, i) };
		struct value element = *array;

		part.facts.expression =
			arena__printf(fetch->arena, "%s[%llu]", whole.facts.expression, i);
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
		part.facts.expression = member_expression(fetch->arena, whole.facts.expression,
							  false, member->name);
		TRY(value__enter(&value, member));
		TRY(fetch_any(fetch, &value, part));
	}
	return NULL;
}

static void record_missing(struct fetch *fetch, const struct field *field, const char *reason)
{
	if (!reason)
		return;
	fetch->reading->needs_prologue |= reason == REASON_IN_PROLOGUE;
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
	const char *reason = "the kernel has no type of its size: cast it to read its first bytes";

	field.facts.type_name = type__name(fetch->arena, &value->type);
	if (class == TYPE_ARRAY)
		reason = fetch_array(fetch, value, field);
	else if (!fetch->argument->type && holds_variants(value->type, &(int){ MAX_VISITS }))
		reason = REASON_VARIANTS;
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
					    const char *expression)
{
	const char *length = has_member(value, "length") ? "length" : "len", *bytes = expression;
	struct value element;

	if (!value__has_implicit_arrows(&value))
		return NULL;
	if (type__class(&value.type) == TYPE_POINTER && value__follow(&value))
		bytes = arena__printf(arena, "%s[0]", expression);
	element = value;
	if (type__class(&value.type) != TYPE_RECORD || error__ignore(value__element(&element, 0)) ||
	    !is_character(&element.type))
		return NULL;
	if (has_member(value, "vec"))
		length = "vec.len";
	return error__new(
		EINVAL,
		"Failed to cast into string: %s ends in no NUL.\n Read its length and its first bytes: '%s %s[0]:u8[16]'.",
		expression, member_expression(arena, expression, false, length), bytes);
}

static struct error *move_to_characters(struct arena *arena, struct value *value)
{
	enum type_class class = type__class(&value->type);
	struct type inner;

	if (class != TYPE_POINTER && class != TYPE_ARRAY)
		return error__new(EINVAL,
				  "Failed to cast into string: %s(%s) is not a pointer nor array.",
				  value->name, type__name(arena, &value->type));
	if (type__inner(&value->type, &inner) && !is_character(&inner))
		return error__new(EINVAL,
				  "Failed to cast into string: %s is not (unsigned) char *.",
				  value->name);
	value__follow(value);
	return NULL;
}

/* A type that says by itself how much memory to read. */
static struct error *fetch_as_cast(struct fetch *fetch, struct value *value, struct field field)
{
	field.type = fetch->argument->type;
	field.size = sizeof(u64);
	field.facts.type_name = type__name(fetch->arena, &value->type);
	if (streq(field.type, "string") || streq(field.type, "ustring")) {
		TRY(explain_counted_string(fetch->arena, *value, field.facts.expression));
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

struct error *fetch_value(struct reader *reader, struct value *value,
			  const struct probe_argument *argument, struct reading *reading)
{
	struct fetch fetch = { reader, reader->arena, argument, reading };
	struct field field = { "", .facts.expression = argument->expression };

	if (reads_as_cast(value, argument->type))
		TRY(fetch_as_cast(&fetch, value, field));
	else
		TRY(fetch_any(&fetch, value, field));
	if (!reading->fields.count) {
		reading->reason = reading->reason ?: "it has no members that a probe can read";
		return NULL;
	}
	if (fetch.missing.count)
		warn(&fetch, "At %s, %s is recorded without %s: %s.",
		     probe_place__describe(&reader->place), argument->expression,
		     strings__join(fetch.arena, &fetch.missing, ", "), reading->reason);
	if (fetch.is_cut)
		warn(&fetch, "%s is recorded only as far as %s. Name the members that you need.",
		     argument->expression,
		     reading->fields.items[reading->fields.count - 1].facts.expression);
	reading->reason = NULL;
	return NULL;
}

const char *member_expression(struct arena *arena, const char *expression, bool is_pointer,
			      const char *member)
{
	size_t stars = strspn(expression, "*");
	STRBUF(text);

	strbuf__add(&text, expression + stars);
	while (stars--)
		strbuf__add(&text, "[0]");
	return arena__printf(arena, "%s%s%s", strbuf__str(&text), is_pointer ? "->" : ".", member);
}
