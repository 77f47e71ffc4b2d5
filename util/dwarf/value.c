// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/value.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/variable.h"

/* More than any address space, and little enough to be counted in bits. */
#define MAX_OFFSET (1LL << 56)

#define MAX_IMPLICIT_ARROWS 14

static struct arena *arena_of(const struct value *value)
{
	return value->frame->debuginfo->arena;
}

static enum absence locate_fragment(const struct fragments *fragments, struct bit_range bits,
				    struct piece *piece)
{
	vec_for_each(fragment, fragments) {
		*piece = (struct piece){ { LOCATION_VALUE, fragment->expr },
					 bits.start - fragment->offset * 8,
					 fragment->size * 8 };
		if (piece->offset < piece->size)
			return bits.size > piece->size - piece->offset ? ABSENT_SPLIT : PRESENT;
	}
	return ABSENT_OUTSIDE_VARIABLE;
}

static enum absence locate(struct value *value, u64 bit_count, struct piece *piece)
{
	struct bit_range bits = { (u64)value->offset * 8 + value->bit_offset, bit_count };

	if (value->reason)
		return value->reason;
	if (value->variable.addr)
		return locate_variable(value->frame, &value->variable, bits, piece);
	if (value->fragments.count)
		return locate_fragment(&value->fragments, bits, piece);
	*piece = (struct piece){ value->location, bits.start, value->location_size * 8 };
	return PRESENT;
}

/* The smallest aligned unit, of at least @size bytes, that holds the bits; else any that does. */
static bool find_container(s64 start, u64 width, u64 *size, s64 *first_byte)
{
	for (; *size <= 8; *size *= 2) {
		*first_byte = (start >> 3) & -(s64)*size;
		if (start - *first_byte * 8 + width <= *size * 8)
			return true;
	}
	*size = 8;
	*first_byte = start >> 3;
	return (start & 7) + width <= 64;
}

static const struct expr *refuse(struct value *value, const struct piece *piece,
				 enum absence reason)
{
	return expr__absent(value->frame->pool, reason, piece->location.expr);
}

static const struct expr *read_memory(struct value *value, const struct piece *piece, u64 width)
{
	s64 start = (s64)(piece->offset + piece->shift), first_byte = start >> 3;
	struct expr_pool *pool = value->frame->pool;
	u64 size = type__size(&value->type), shift;
	const struct expr *container;

	if (!size || size & (size - 1))
		size = 1;
	if ((value->bit_size || start & 7) && !find_container(start, width, &size, &first_byte))
		return refuse(value, piece, ABSENT_WIDE_BITFIELD);
	shift = start - first_byte * 8;
	if (value->frame->is_big_endian)
		shift = size * 8 - shift - width;
	container = expr__load(pool, expr__add(pool, piece->location.expr, first_byte), size);
	return expr__bits(pool, container, shift, width, type__is_signed(&value->type));
}

static const struct expr *read_bytes(struct value *value, const struct piece *piece, u64 width)
{
	const Dwarf_Block *block = &piece->location.bytes;
	bool is_big_endian = value->frame->is_big_endian;
	struct expr_pool *pool = value->frame->pool;
	u64 number = 0;

	if (piece->offset / 8 >= block->length || width > block->length * 8 - piece->offset)
		return refuse(value, piece, ABSENT_OUTSIDE_VARIABLE);
	for (u64 i = 0; i < width; i++) {
		u64 at = piece->offset + i;
		u64 bit = block->data[at / 8] >> (is_big_endian ? 7 - at % 8 : at % 8) & 1;

		number |= bit << (is_big_endian ? width - 1 - i : i);
	}
	return expr__bits(pool, expr__constant(pool, number), 0, width,
			  type__is_signed(&value->type));
}

static const struct expr *read_piece(struct value *value, const struct piece *piece, u64 width)
{
	u64 shift = piece->offset;

	if (!width || width > 64)
		return refuse(value, piece, ABSENT_NO_SIZE);
	if (piece->location.kind == LOCATION_MEMORY)
		return read_memory(value, piece, width);
	if (piece->location.kind == LOCATION_BYTES)
		return read_bytes(value, piece, width);
	if (piece->location.kind == LOCATION_POINTER)
		return refuse(value, piece, ABSENT_IMPLICIT_POINTER);
	if (shift >= piece->size || width > piece->size - shift)
		return refuse(value, piece, ABSENT_OUTSIDE_VARIABLE);
	if (value->frame->is_big_endian)
		shift = piece->size - shift - width;
	return expr__bits(value->frame->pool, piece->location.expr, shift + piece->shift, width,
			  type__is_signed(&value->type));
}

/* A number of which only the first @held bits are in one piece. */
static const struct expr *join_pieces(struct value *value, u64 held, u64 width)
{
	struct value low = *value, high = *value;

	low.bit_size = held;
	high.bit_offset += held;
	high.bit_size = width - held;
	return expr__make(value->frame->pool,
			  (struct expr){ EXPR_JOIN, .width = held,
					 .operands = { value__read(&low), value__read(&high) } });
}

bool value__is_recalled(const struct value *value)
{
	Dwarf_Die variable = value->variable;

	return value->frame->is_recalled && variable.addr &&
	       dwarf_tag(&variable) == DW_TAG_formal_parameter;
}

/* The function may change a parameter that is in memory, so only its entry can read that. */
static const struct expr *read_as_passed(struct value *value, const struct piece *piece, u64 width)
{
	const struct expr *expr = read_piece(value, piece, width);

	if (piece->location.kind != LOCATION_MEMORY || !value__is_recalled(value))
		return expr;
	if (value->frame->pool->computes)
		return expr__at_entry(value->frame->pool, frame__resolve_cfa(value->frame, expr));
	return value->frame->keeps_parameters ? expr : refuse(value, piece, ABSENT_GONE_AT_RETURN);
}

static const struct expr *read_with_padding(struct value *value)
{
	u64 width = value->bit_size ?: type__size(&value->type) * 8;
	struct piece piece = {};
	enum absence reason = locate(value, width, &piece);
	u64 held = piece.size - piece.offset;

	if (reason == ABSENT_SPLIT && held && held < width && width <= 64 &&
	    !value->frame->is_big_endian)
		return join_pieces(value, held, width);
	if (reason)
		return expr__absent(value->frame->pool, reason, NULL);
	return frame__resolve_cfa(value->frame, read_as_passed(value, &piece, width));
}

const struct expr *value__read(struct value *value)
{
	const struct expr *expr = read_with_padding(value);
	u64 precision = type__precision(&value->type);

	if (value->bit_size || precision >= type__size(&value->type) * 8)
		return expr;
	return precision ? expr__bits(value->frame->pool, expr, 0, precision,
				      type__is_signed(&value->type)) :
			   expr__absent(value->frame->pool, ABSENT_NO_PRECISION, NULL);
}

const struct expr *value__address(struct value *value)
{
	struct expr_pool *pool = value->frame->pool;
	struct piece piece;
	enum absence reason = locate(value, type__size(&value->type) * 8, &piece);

	if (reason)
		return expr__absent(pool, reason, NULL);
	if (piece.location.kind != LOCATION_MEMORY || (piece.offset | piece.shift) % 8)
		return refuse(value, &piece, ABSENT_NOT_IN_MEMORY);
	if (value__is_recalled(value))
		return refuse(value, &piece, ABSENT_GONE_AT_RETURN);
	return frame__resolve_cfa(value->frame, expr__add(pool, piece.location.expr,
							  (s64)(piece.offset + piece.shift) >> 3));
}

void value__lose(struct value *value, enum absence reason)
{
	if (value->reason || value->variable.addr || value->fragments.count)
		value->reason = value->reason ?: reason;
	else
		value->location.expr =
			expr__absent(value->frame->pool, reason, value->location.expr);
}

static void move_to_pointee(struct value *value)
{
	u64 width = value->frame->arch->pointer_size * 8ULL;
	struct piece piece = {};
	struct value pointer = *value;

	value->reason = locate(value, width, &piece);
	value->variable = piece.location.target;
	value->fragments.count = 0;
	value->location = (struct location){ LOCATION_MEMORY };
	value->offset = 0;
	if (value->reason)
		return;
	if (piece.location.kind == LOCATION_POINTER)
		value->offset = (s64)piece.location.expr->number;
	else
		value->location.expr = read_as_passed(&pointer, &piece, width);
}

static void follow_reference(struct value *value)
{
	struct type object;

	if (type__class(&value->type) == TYPE_REFERENCE && type__inner(&value->type, &object)) {
		move_to_pointee(value);
		value->type = object;
	}
}

bool value__follow(struct value *value)
{
	value->count = NULL;
	value->is_result = false;
	if (type__class(&value->type) == TYPE_POINTER)
		move_to_pointee(value);
	return type__inner(&value->type, &value->type);
}

static struct error *take_type(struct value *value, Dwarf_Die *die)
{
	if (!type__of(die, &value->type))
		return error__new(
			ELOOP,
			"Failed to get the type of %s: it is missing, refers to itself or nests more than %d deep.",
			value->name, MAX_TYPE_DEPTH);
	follow_reference(value);
	return NULL;
}

struct error *value__of_variable(struct value *value, struct frame *frame, Dwarf_Die *variable)
{
	*value = (struct value){ frame, dwarf_diename(variable) ?: "", .variable = *variable };
	TRY(take_type(value, variable));
	/* Go describes a variable that it has moved to the heap by the pointer "&name". */
	if (*value->name == '&' && value__follow(value))
		value->name++;
	return NULL;
}

void value__of_expr(struct value *value, struct frame *frame, const char *name, struct type *type,
		    const struct expr *expr)
{
	*value = (struct value){ frame, name, *type, .location = { LOCATION_VALUE, expr },
				 .location_size = type__size(type) };
	follow_reference(value);
}

void value__of_memory(struct value *value, struct frame *frame, const char *name, struct type *type,
		      const struct expr *address)
{
	*value = (struct value){ frame, name, *type, .location = { LOCATION_MEMORY, address } };
}

void value__of_fragments(struct value *value, struct frame *frame, const char *name,
			 struct type *type, struct fragments fragments)
{
	*value = (struct value){ frame, name, *type, .fragments = fragments,
				 .location.expr = expr__constant(frame->pool, 0) };
}

struct error *value__members(struct value *value, struct members *members)
{
	if (type__class(&value->type) != TYPE_RECORD)
		return error__new(EINVAL, "%s is not a data structure nor a union.", value->name);
	if (!type__complete(value->frame->debuginfo, &value->type))
		return error__hint(
			error__new(
				EINVAL,
				"The members of %s are unknown: the debug info has no single definition of %s.",
				value->name, type__name(arena_of(value), &value->type)),
			"With clang, -fstandalone-debug adds those of library types.");
	return type__members(arena_of(value), &value->type, members);
}

/* Moves on by @count times @size bytes. False if that leads too far. */
static bool advance(struct value *value, s64 count, u64 size)
{
	s64 bytes;

	return !__builtin_mul_overflow(count, size, &bytes) &&
	       !__builtin_add_overflow(value->offset, bytes, &value->offset) &&
	       value->offset > -MAX_OFFSET && value->offset < MAX_OFFSET;
}

struct error *value__enter(struct value *value, struct member *member)
{
	if (member->is_static) {
		Dwarf_Die definition = find_definition_of(value->frame, &member->die);

		return value__of_variable(value, value->frame, &definition);
	}
	if (member->is_in_virtual_base)
		value__lose(value, ABSENT_VIRTUAL_BASE);
	value->name = member->name;
	value->is_result = false;
	if (!advance(value, (s64)member->offset, 1))
		return error__new(ERANGE, "The offset of %s is too large for any memory.",
				  value->name);
	value->bit_offset = member->bit_offset;
	value->bit_size = member->bit_size;
	return take_type(value, &member->die);
}

bool value__has_implicit_arrows(const struct value *value)
{
	int language = language_of(&value->frame->scope);

	return language == DW_LANG_Go || language == DW_LANG_Rust;
}

/* A class hides the names in its bases. */
static struct error *choose_member(struct value *value, struct members *members, const char *name)
{
	struct suggestions suggestions = suggestions_for(name);
	struct member *best = NULL;
	bool is_ambiguous = false;

	vec_for_each(member, members) {
		suggestions__consider(&suggestions, member->name);
		if (!streq(member->name, name) || (best && best->inheritance < member->inheritance))
			continue;
		is_ambiguous = best && best->inheritance == member->inheritance &&
			       best->inheritance && best->offset != member->offset;
		best = member;
	}
	if (!best)
		return error__suggest(
			error__new(ENOENT, "%s(type:%s) has no member %s.", value->name,
				   dwarf_diename(&value->type.die) ?: "(unnamed)", name),
			&suggestions);
	if (is_ambiguous)
		return error__new(EINVAL,
				  "%s inherits several members called %s. Name the base: BASE.%s",
				  value->name, name, name);
	return value__enter(value, best);
}

struct error *value__member(struct value *value, const char *name, bool through_pointer)
{
	bool is_lenient = value__has_implicit_arrows(value);
	bool is_pointer = type__class(&value->type) == TYPE_POINTER;
	bool is_array = type__class(&value->type) == TYPE_ARRAY;
	struct members members = {};

	if (is_pointer && !through_pointer && !is_lenient)
		return error__new(EINVAL, "Semantic error: %s must be referred by '->'", name);
	if ((is_pointer || (is_array && through_pointer)) && !value__follow(value))
		return error__new(EINVAL, "%s points to void.", value->name);
	for (int i = 0;
	     is_lenient && i < MAX_IMPLICIT_ARROWS && type__class(&value->type) == TYPE_POINTER;
	     i++)
		value__follow(value);
	TRY(value__members(value, &members));
	if (type__has_variants(&value->type))
		return error__new(EINVAL, "Failed to find %s in %s: %s.", name, value->name,
				  absence__text(ABSENT_VARIANTS));
	if (!is_pointer && !is_array && through_pointer && !is_lenient)
		return error__new(EINVAL, "Semantic error: %s must be referred by '.'", name);
	return choose_member(value, &members, name);
}

static bool enter_named(struct value *value, const char *name)
{
	struct members members = {};

	if (type__class(&value->type) != TYPE_RECORD ||
	    error__ignore(value__members(value, &members)))
		return false;
	vec_for_each(member, &members) {
		if (streq(member->name, name))
			return !error__ignore(value__enter(value, member));
	}
	return false;
}

/* Rust wraps the pointer of a Vec anew in each release, and may strip it of its type. */
static bool enter_vector(struct value *value, struct type *element)
{
	static const char *const wrappers[] = { "buf", "inner", "ptr", "pointer", "pointer" };
	const char *name = dwarf_diename(&value->type.die) ?: "";
	Dwarf_Die parameter;

	if (streq(name, "String") && enter_named(value, "vec"))
		name = dwarf_diename(&value->type.die) ?: "";
	if (!starts_with(name, "Vec<") || !die__first_child(&value->type.die, &parameter) ||
	    dwarf_tag(&parameter) != DW_TAG_template_type_parameter ||
	    !type__of(&parameter, element))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(wrappers); i++)
		enter_named(value, wrappers[i]);
	return true;
}

/* Moves from a string, a slice or a Vec of Go or Rust to its first element. */
static bool enter_sequence(struct value *value)
{
	struct value pointer = *value;
	struct type element;

	if (!enter_vector(&pointer, &element) &&
	    !((enter_named(&pointer, "array") || enter_named(&pointer, "str") ||
	       enter_named(&pointer, "data_ptr")) &&
	      type__inner(&pointer.type, &element)))
		return false;
	if (type__class(&pointer.type) != TYPE_POINTER)
		return false;
	move_to_pointee(&pointer);
	pointer.name = value->name;
	pointer.type = element;
	*value = pointer;
	return true;
}

static struct error *enter_first_element(struct value *value)
{
	enum type_class class = type__class(&value->type);

	if (class == TYPE_RECORD && value__has_implicit_arrows(value) && enter_sequence(value))
		return NULL;
	if (class != TYPE_POINTER && class != TYPE_ARRAY)
		return error__new(EINVAL, "%s is not an array nor a pointer.", value->name);
	return value__follow(value) ? NULL : error__new(EINVAL, "%s points to void.", value->name);
}

struct error *value__element(struct value *value, s64 index)
{
	TRY(enter_first_element(value));
	if (index && type__class(&value->type) == TYPE_RECORD)
		type__complete(value->frame->debuginfo, &value->type);
	if (index && !type__size(&value->type))
		return error__new(EINVAL, "The elements of %s have no fixed size.", value->name);
	if (!advance(value, index, type__size(&value->type)))
		return error__new(ERANGE, "The index %lld of %s is too large for any memory.",
				  index, value->name);
	return NULL;
}
