// SPDX-License-Identifier: GPL-2.0
/*
 * A struct or an array in memory is read at once, as a block, and its members are slices of that.
 * One that is spread over registers, or of which some bytes are in doubt, is read member by member.
 */
#include "util/value/show/show.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/value/show/go-error.h"
#include "util/value/show/library.h"
#include "util/value/show/network.h"
#include "util/value/show/scalar.h"
#include "util/value/show/variants.h"

static struct display *show_object(struct builder *builder, struct object object);

static struct display *show_part(struct builder *builder, struct object object)
{
	struct display *part;

	builder->members++;
	builder->depth++;
	part = show_object(builder, object);
	builder->depth--;
	return part;
}

/* The kernel marks positions with members of no size. Only the last can be a flexible array. */
static bool holds_data(struct member *member, bool is_last)
{
	struct type type;

	if (member->is_base || member->is_static || starts_with(member->name, "_vptr"))
		return false;
	return !is_written_in_c(&member->die) || !type__of(&member->die, &type) ||
	       type__size(&type) || (is_last && type__class(&type) == TYPE_ARRAY);
}

static struct display *show_members(struct builder *builder, struct object object)
{
	struct members members = {};
	struct display *record;

	if (error__ignore(value__members(&object.value, &members)))
		return builder__absent(builder, ABSENT_NO_MEMBERS);
	record = builder__open_block(builder, &object, (struct display){ DISPLAY_RECORD });
	if (members.count && streq(members.items[0].name, "__0") &&
	    language_of(&object.value.type.die) == DW_LANG_Rust)
		record->kind = DISPLAY_TUPLE;
	vec_for_each(member, &members) {
		struct object inner = object;
		struct display *part;

		if (!holds_data(member, member == &members.items[members.count - 1]))
			continue;
		if (!object__enter(&inner, member)) {
			part = builder__absent(builder, ABSENT_MALFORMED);
		} else if (builder__has_room(builder) && object__fits_block(&inner)) {
			part = show_part(builder, inner);
		} else {
			record->is_cut = true;
			break;
		}
		part->name = member->name;
		builder__add_part(builder, record, part);
	}
	return record;
}

/* Makes one tree serve for all elements, unless they need data of their own. */
static bool add_flat_element(struct builder *builder, struct display *sequence, struct value first,
			     int block)
{
	u32 limit = builder->data.items[block].limit;
	struct builder before = *builder;
	struct display *element = show_part(builder, (struct object){ first, block });

	builder->data.items[block].limit = limit;
	if (builder->data.count != before.data.count) {
		before.data.items = builder->data.items;
		before.data.capacity = builder->data.capacity;
		*builder = before;
		return false;
	}
	sequence->stride = type__size(&first.type);
	builder__add_part(builder, sequence, element);
	return true;
}

/* @count is NULL for an array. */
static void add_elements(struct builder *builder, struct display *sequence, struct object element,
			 const struct expr *count)
{
	u64 size = type__size(&element.value.type);
	u64 wanted = count ? MAX_DEEP_ELEMENTS : MIN(sequence->length, (u64)MAX_DEEP_ELEMENTS);
	const struct expr *before = builder->condition;

	sequence->capacity = 0;
	while (sequence->capacity < wanted && builder__has_room(builder) &&
	       object__fits_block(&element)) {
		if (count)
			builder__assume(builder, expr__with_constant(builder->pool, EXPR_GREATER,
								     count, sequence->capacity));
		builder__add_part(builder, sequence, show_part(builder, element));
		builder->condition = before;
		sequence->capacity++;
		element.value.offset += (s64)size;
		element.offset += size;
	}
}

static struct display *show_characters(struct builder *builder, struct object *array, u64 length)
{
	u64 size = MIN(length, (u64)builder__string_limit(builder));
	struct display node = { DISPLAY_TEXT, .ends_at_nul = true };

	if (array->block != NO_DATUM)
		size = MIN(size, MAX_BLOCK_SIZE - array->offset);
	node.is_cut = size < length;
	if (array->block != NO_DATUM)
		return builder__slice(builder, array->block, array->offset, size, node);
	return builder__bytes(builder, value__address(&array->value), NULL, size, node);
}

/* Characters that are not in memory, a word at a time. */
static struct display *show_packed_characters(struct builder *builder, struct object array,
					      u64 length)
{
	struct display *text = builder__node(builder, (struct display){ DISPLAY_PACKED_TEXT });
	u64 size;

	value__follow(&array.value);
	for (; length && builder__has_room(builder); length -= size) {
		struct display *word;

		size = MIN(length, sizeof(u64) - array.value.offset % sizeof(u64));
		array.value.bit_size = size * 8;
		word = builder__number(builder, value__read(&array.value),
				       (struct display){ DISPLAY_NUMBER, .bits = size * 8 });
		if (word->kind == DISPLAY_ABSENT)
			return word;
		builder__add_part(builder, text, word);
		array.value.offset += (s64)size;
	}
	text->is_cut = length;
	return text;
}

/* C gives a flexible array no length, and neither does DWARF tell it from an empty one. */
static struct display *show_unsized(struct builder *builder, struct value *array,
				    struct type *element)
{
	if (language_of(&element->die) == DW_LANG_Rust || language_of(&element->die) == DW_LANG_Go)
		return builder__node(builder, (struct display){ DISPLAY_SEQUENCE });
	if (holds_text(array->name, element))
		return builder__string(builder, value__address(array));
	if (!builder->depth)
		return builder__absent(builder, ABSENT_NO_LENGTH);
	return builder__node(builder, (struct display){ DISPLAY_RECORD, .is_cut = true });
}

static struct display *show_array(struct builder *builder, struct object array)
{
	struct display node = { DISPLAY_SEQUENCE, .length = type__length(&array.value.type) };
	struct object first = array;
	struct display *sequence;
	u64 size;

	if (!value__follow(&first.value) || !(size = type__size(&first.value.type)))
		return builder__absent(builder, ABSENT_NO_SIZE);
	if (!node.length)
		return show_unsized(builder, &array.value, &first.value.type);
	if (holds_text(array.value.name, &first.value.type) && !builder->letter)
		return value__address(&array.value)->kind == EXPR_ABSENT ?
			       show_packed_characters(builder, array, node.length) :
			       show_characters(builder, &array, node.length);
	node.is_tight = !builder->depth && type__class(&first.value.type) != TYPE_RECORD &&
			type__class(&first.value.type) != TYPE_ARRAY;
	sequence = builder__open_block(builder, &array, node);
	first.block = array.block;
	if (array.block != NO_DATUM && size <= MAX_BLOCK_SIZE - array.offset &&
	    add_flat_element(builder, sequence, first.value, array.block)) {
		sequence->capacity = MIN(MIN(node.length, (u64)MAX_FLAT_ELEMENTS),
					 (MAX_BLOCK_SIZE - array.offset) / size);
		return builder__slice(builder, array.block, array.offset, sequence->capacity * size,
				      *sequence);
	}
	first.offset = array.offset;
	add_elements(builder, sequence, first, NULL);
	return sequence;
}

static struct display *show_sequence(struct builder *builder, struct value first,
				     const struct expr *count)
{
	struct display node = { DISPLAY_SEQUENCE }, *sequence, *counter;
	u64 size = type__size(&first.type);
	struct expr_pool *pool = builder->pool;
	const struct expr *shown;

	counter = builder__number(builder, count, (struct display){ DISPLAY_NUMBER, .bits = 64 });
	node.counter = counter;
	if (counter->kind == DISPLAY_ABSENT)
		return counter;
	if (size && size <= MAX_BLOCK_SIZE) {
		node.capacity = MIN((u64)MAX_FLAT_ELEMENTS, MAX_BLOCK_SIZE / size);
		shown = expr__select(pool,
				     expr__with_constant(pool, EXPR_LESS, count, node.capacity),
				     count, expr__constant(pool, node.capacity));
		sequence = builder__bytes(builder, value__address(&first),
					  expr__with_constant(pool, EXPR_MULTIPLY, shown, size),
					  node.capacity * size, node);
		if (sequence->kind == DISPLAY_ABSENT ||
		    add_flat_element(builder, sequence, first, sequence->datum))
			return sequence;
		builder->data.count--;
	}
	sequence = builder__node(builder, node);
	add_elements(builder, sequence, object_of(first), count);
	return sequence;
}

struct display *show_counted(struct builder *builder, struct value first, const struct expr *count)
{
	if (is_character(&first.type) && !builder->letter)
		return builder__text(builder, value__address(&first), count);
	return show_sequence(builder, first, count);
}

/* @value, which is read only where @test holds. */
static struct display *show_if(struct builder *builder, const struct expr *test, struct value value)
{
	const struct expr *before = builder__assume(builder, test);
	size_t reserved = builder->reserved_data;
	struct display *display;

	/* Half of the reads that are left are for the members behind it. */
	if (builder->depth && builder__has_room(builder))
		builder->reserved_data += (MAX_SHOWN_DATA - reserved - builder->data.count) / 2;
	builder->pointers++;
	display = show_object(builder, object_of(value));
	builder->pointers--;
	builder->reserved_data = reserved;
	builder->condition = before;
	return display;
}

static struct display *show_if_any(struct builder *builder, struct library_contents *contents)
{
	bool is_pointer = contents->kind == CONTENTS_POINTEE;
	struct display *choice =
		builder__number(builder, contents->count,
				(struct display){ DISPLAY_CHOICE, .style = STYLE_HEX, .bits = 64 });
	struct display none = { DISPLAY_NOTHING, .label = is_pointer ? "nullptr" : "nullopt" };
	struct display *some;

	if (choice->kind == DISPLAY_ABSENT)
		return choice;
	builder__add_part(builder, choice, builder__node(builder, none));
	if (contents->is_array || (is_pointer && builder->pointers >= MAX_FOLLOWED_POINTERS))
		return choice;
	some = show_if(builder, contents->count, contents->first);
	some->is_default = true;
	/* Of a type that is only declared, the address says more. */
	if (!is_pointer || some->kind != DISPLAY_ABSENT)
		builder__add_part(builder, choice, some);
	return choice;
}

static struct display *show_contents(struct builder *builder, struct library_contents *contents)
{
	if (contents->kind == CONTENTS_TEXT)
		return builder__text(builder, value__address(&contents->first), contents->count);
	if (contents->kind != CONTENTS_SEQUENCE)
		return show_if_any(builder, contents);
	if (is_character(&contents->first.type) && !type__is_signed(&contents->first.type) &&
	    value__has_implicit_arrows(&contents->first))
		return show_counted(builder, contents->first, contents->count);
	return show_sequence(builder, contents->first, contents->count);
}

/* A struct of C that has bytes and no members is a transparent union. */
static bool is_opaque_word(struct type *type)
{
	Dwarf_Die child;

	return is_word_size(type__size(type)) && is_written_in_c(&type->die) &&
	       !die__first_child(&type->die, &child);
}

static struct display *show_opaque_word(struct builder *builder, struct object object)
{
	struct display *word = builder__read(builder, &object, number_node(builder, &object.value));

	if (word->kind == DISPLAY_ABSENT || builder->letter ||
	    !is_socket_argument(&object.value.type))
		return word;
	word->kind = DISPLAY_POINTER;
	word->is_scalar = true;
	builder__add_part(builder, word, show_socket_address(builder, value__read(&object.value)));
	return word;
}

static struct display *show_record(struct builder *builder, struct object object)
{
	struct library_contents contents;
	struct display *display;

	if (is_opaque_word(&object.value.type))
		return show_opaque_word(builder, object);
	if (builder->letter)
		return show_members(builder, object);
	if (open_contents(&object.value, &contents))
		return show_contents(builder, &contents);
	if (is_network_address(&object.value.type))
		display = show_network_address(builder, &object);
	else
		display = show_go_error(builder, object.value, show_object);
	if (display)
		return display;
	die_for_each_child(child, &object.value.type.die) {
		if (dwarf_tag(&child) == DW_TAG_variant_part)
			return show_variants(builder, object, &child, show_members);
	}
	return show_members(builder, object);
}

/* A reference of Rust's always leads to a value. Structs are left to be asked for, as in C. */
static bool stands_for_pointee(struct value *pointer, struct value *pointee)
{
	const char *name = dwarf_diename(&pointer->type.die) ?: "";
	struct library_contents contents;

	if (is_network_address(&pointee->type))
		return true;
	if (language_of(&pointer->type.die) != DW_LANG_Rust ||
	    (*name != '&' &&
	     (!starts_with(name, "alloc::boxed::Box<") || value__is_recalled(pointer))))
		return false;
	return type__class(&pointee->type) != TYPE_RECORD || type__has_variants(&pointee->type) ||
	       open_contents(pointee, &contents);
}

/* The text if it lies in the program, and otherwise the address. */
static struct display *show_user_text(struct builder *builder, const struct expr *address)
{
	struct expr_pool *pool = builder->pool;
	const struct expr *zero = expr__constant(pool, 0), *before;
	const struct expr *is_user = expr__binary(pool, EXPR_AT_LEAST, address, zero, true);
	struct display *choice =
		builder__number(builder, expr__select(pool, is_user, zero, address),
				(struct display){ DISPLAY_CHOICE, .style = STYLE_HEX, .bits = 64 });

	if (choice->kind == DISPLAY_ABSENT)
		return choice;
	before = builder__assume(builder, is_user);
	builder__add_part(builder, choice, builder__string(builder, address));
	builder->condition = before;
	return choice;
}

static struct display *show_pointer(struct builder *builder, struct object object)
{
	struct display *pointer =
		builder__read(builder, &object, number_node(builder, &object.value));
	struct value pointee = object.value;
	struct display *part;
	bool is_text;

	if (pointer->kind == DISPLAY_ABSENT || !value__follow(&pointee))
		return pointer;
	is_text = holds_text(object.value.name, &pointee.type);
	if (is_text && !may_be_device_memory(builder, object.value.name ?: "", &pointee.type))
		part = builder__string(builder, value__address(&pointee));
	else if (is_text && builder__is_in_kernel(builder))
		part = show_user_text(builder, value__address(&pointee));
	else if (!is_text && builder->pointers < MAX_FOLLOWED_POINTERS &&
		 stands_for_pointee(&object.value, &pointee))
		part = show_if(builder, value__read(&object.value), pointee);
	else
		return pointer;
	pointer->kind = DISPLAY_POINTER;
	pointer->is_scalar = true;
	builder__add_part(builder, pointer, part);
	return pointer;
}

static struct display *show_wide(struct builder *builder, struct object object)
{
	struct display *wide = builder__node(
		builder,
		(struct display){ DISPLAY_WIDE, .is_signed = type__is_signed(&object.value.type) });

	object.value.bit_size = 64;
	for (int half = 0; half < 2; half++) {
		builder__add_part(builder, wide,
				  builder__read(builder, &object,
						(struct display){ DISPLAY_NUMBER, .bits = 64 }));
		object.value.offset += 8;
		object.offset += 8;
	}
	return wide;
}

static struct display *show_object(struct builder *builder, struct object object)
{
	enum type_class class = type__class(&object.value.type);
	u64 size = type__size(&object.value.type), bits = object.value.bit_size;

	if (class == TYPE_RECORD)
		return show_record(builder, object);
	if (class == TYPE_ARRAY)
		return show_array(builder, object);
	if (class == TYPE_INTEGER && !size && die__has_name(&object.value.type.die, "()"))
		return builder__node(builder, (struct display){ DISPLAY_TUPLE });
	if (class == TYPE_INTEGER && size == 16 && !bits)
		return show_wide(builder, object);
	if (bits ? bits > 64 : !is_word_size(size))
		return builder__absent(builder, bits ? ABSENT_WIDE_BITFIELD : ABSENT_ODD_SIZE);
	if (class == TYPE_POINTER && !builder->letter)
		return show_pointer(builder, object);
	return builder__read(builder, &object, number_node(builder, &object.value));
}

struct display *show_value(struct builder *builder, struct value value)
{
	const struct expr *count = value.count, *zero = expr__constant(builder->pool, 0);

	if (!count || !value__follow(&value))
		return show_object(builder, object_of(value));
	/* The count is often a result, which may be an error. */
	count = expr__select(builder->pool,
			     expr__binary(builder->pool, EXPR_LESS, count, zero, true), zero,
			     count);
	return show_counted(builder, value, count);
}
