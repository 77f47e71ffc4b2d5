// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/value.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/variable.h"

const char REASON_VARIANTS[] =
	"it is an enum that holds data, and a probe cannot tell which of its bytes count";

/* More than any address space, and little enough to be counted in bits. */
#define MAX_OFFSET (1LL << 56)

static const char outside[] = "it lies outside the variable";

static struct arena *arena_of(const struct value *value)
{
	return value->frame->debuginfo->arena;
}

static const char *locate_fragment(const struct fragments *fragments, struct bit_range bits,
				   struct piece *piece)
{
	vec_for_each(fragment, fragments) {
		*piece = (struct piece){ { LOCATION_VALUE, fragment->term },
					 bits.start - fragment->offset * 8,
					 fragment->size * 8 };
		if (piece->offset < piece->size)
			return bits.size > piece->size - piece->offset ? REASON_SPLIT :
									 fragment->reason;
	}
	return outside;
}

static const char *locate(struct value *value, u64 bit_count, struct piece *piece)
{
	struct bit_range bits = { (u64)value->offset * 8 + value->bit_offset, bit_count };

	if (value->reason)
		return value->reason;
	if (value->variable.addr)
		return locate_variable(value->frame, &value->variable, bits, piece);
	if (value->fragments.count)
		return locate_fragment(&value->fragments, bits, piece);
	*piece = (struct piece){ value->location, bits.start, value->location_size * 8 };
	return NULL;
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

static const char *read_memory(struct value *value, const struct piece *piece, u64 width,
			       struct term *term)
{
	unsigned int pointer_size = value->frame->arch->pointer_size;
	s64 start = (s64)(piece->offset + piece->shift), first_byte = start >> 3;
	u64 size = type__size(&value->type), shift;

	if (!size || size & (size - 1))
		size = 1;
	if ((value->bit_size || start & 7) && !find_container(start, width, &size, &first_byte))
		return "its bits span more than 8 bytes";
	shift = start - first_byte * 8;
	if (value->frame->is_big_endian)
		shift = size * 8 - shift - width;
	return term__add(term, first_byte)		    ?:
		       term__load(term, size, pointer_size) ?:
		       term__extract(term, shift, width, type__is_signed(&value->type),
				     pointer_size);
}

static const char *read_bytes(struct value *value, const struct piece *piece, u64 width,
			      struct term *term)
{
	const Dwarf_Block *block = &piece->location.bytes;
	bool is_big_endian = value->frame->is_big_endian;
	u64 number = 0;

	if (piece->offset / 8 >= block->length || width > block->length * 8 - piece->offset)
		return outside;
	for (u64 i = 0; i < width; i++) {
		u64 at = piece->offset + i;
		u64 bit = block->data[at / 8] >> (is_big_endian ? 7 - at % 8 : at % 8) & 1;

		number |= bit << (is_big_endian ? width - 1 - i : i);
	}
	*term = constant_term(number);
	return term__extract(term, 0, width, type__is_signed(&value->type), 8);
}

static const char *read_piece(struct value *value, const struct piece *piece, u64 width,
			      struct term *term)
{
	u64 shift = piece->offset;

	*term = piece->location.term;
	if (!width || width > 64)
		return "it has no size that a probe can read";
	if (piece->location.kind == LOCATION_MEMORY)
		return read_memory(value, piece, width, term);
	if (piece->location.kind == LOCATION_BYTES)
		return read_bytes(value, piece, width, term);
	if (piece->location.kind == LOCATION_POINTER)
		return "the pointer has been optimized out, though what it points at may be readable";
	if (shift >= piece->size || width > piece->size - shift)
		return outside;
	if (value->frame->is_big_endian)
		shift = piece->size - shift - width;
	return term__extract(term, shift + piece->shift, width, type__is_signed(&value->type),
			     value->frame->arch->pointer_size);
}

const char *value__read(struct value *value, struct term *term)
{
	u64 width = value->bit_size ?: type__size(&value->type) * 8;
	struct piece piece;

	return locate(value, width, &piece)		      ?:
		       read_piece(value, &piece, width, term) ?:
		       frame__resolve_cfa(value->frame, term);
}

const char *value__address(struct value *value, struct term *term)
{
	struct piece piece;
	const char *reason = locate(value, type__size(&value->type) * 8, &piece);

	if (reason)
		return reason;
	if (piece.location.kind != LOCATION_MEMORY || (piece.offset | piece.shift) % 8)
		return "it is not in memory";
	*term = piece.location.term;
	return term__add(term, (s64)(piece.offset + piece.shift) >> 3) ?:
		       frame__resolve_cfa(value->frame, term);
}

static void move_to_pointee(struct value *value)
{
	u64 width = value->frame->arch->pointer_size * 8ULL;
	struct piece piece = {};

	value->reason = locate(value, width, &piece);
	value->variable = piece.location.target;
	value->fragments.count = 0;
	value->location = (struct location){ LOCATION_MEMORY };
	value->offset = 0;
	if (value->reason)
		return;
	if (piece.location.kind == LOCATION_POINTER)
		value->offset = piece.location.term.addend;
	else
		value->reason = read_piece(value, &piece, width, &value->location.term);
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

void value__of_term(struct value *value, struct frame *frame, const char *name, struct type *type,
		    struct term term)
{
	*value = (struct value){ frame, name, *type, .location = { LOCATION_VALUE, term },
				 .location_size = type__size(type) };
	follow_reference(value);
}

void value__of_fragments(struct value *value, struct frame *frame, const char *name,
			 struct type *type, struct fragments fragments)
{
	*value = (struct value){ frame, name, *type, .fragments = fragments };
}

struct error *value__members(struct value *value, struct members *members)
{
	if (type__class(&value->type) != TYPE_RECORD)
		return error__new(EINVAL, "%s is not a data structure nor a union.", value->name);
	if (!type__complete(value->frame->debuginfo, &value->type))
		return error__new(
			EINVAL,
			"The members of %s are unknown: the debug info has no single definition of %s.\n With clang, -fstandalone-debug adds those of library types.",
			value->name, type__name(arena_of(value), &value->type));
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
	if (member->is_in_virtual_base && !value->reason)
		value->reason = "it is in a virtual base class, whose place a probe cannot compute";
	value->name = member->name;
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
	for (int i = 0; is_lenient && i < MAX_LOADS && type__class(&value->type) == TYPE_POINTER;
	     i++)
		value__follow(value);
	TRY(value__members(value, &members));
	if (type__has_variants(&value->type))
		return error__new(EINVAL, "Failed to find %s in %s: %s.", name, value->name,
				  REASON_VARIANTS);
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
