// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/value.h"

#include <errno.h>

#include "util/dwarf/die.h"

#define MAX_ANONYMOUS_DEPTH 32

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	return die__reference(die, DW_AT_type, type) && !dwarf_peel_type(type, type);
}

static const char *type_name(Dwarf_Die *type)
{
	return dwarf_diename(type) ?: "(unnamed)";
}

struct error *value__init(struct value *value, Dwarf_Die *variable, const struct location *location)
{
	*value = (struct value){ .name = dwarf_diename(variable), .location = *location };
	if (!type_of(variable, &value->type))
		return error__new(ENODATA, "Failed to get the type of %s.", value->name);
	return NULL;
}

enum value_class value__class(struct value *value)
{
	Dwarf_Die type = value->type;
	u64 encoding = 0;

	switch (dwarf_tag(&type)) {
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
		return VALUE_POINTER;
	case DW_TAG_array_type:
		return VALUE_ARRAY;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return VALUE_RECORD;
	case DW_TAG_enumeration_type:
		type_of(&value->type, &type);
		break;
	}
	die__number(&type, DW_AT_encoding, &encoding);
	return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? VALUE_SIGNED :
									     VALUE_UNSIGNED;
}

u64 value__size(struct value *value)
{
	Dwarf_Word size;

	return dwarf_aggregate_size(&value->type, &size) ? 0 : size;
}

/* From a pointer to what it points at, or from an array to its first element. */
static struct error *value__follow(struct value *value)
{
	if (value__class(value) == VALUE_POINTER) {
		if (value->location.in_memory)
			TRY(term__load(&value->location.term));
		value->location.in_memory = true;
	}
	if (!type_of(&value->type, &value->type))
		return error__new(EINVAL, "%s points to void.", value->name);
	return NULL;
}

static struct error *value__advance(struct value *value, u64 bytes)
{
	if (!value->location.in_memory)
		return error__new(ENOTSUP, "%s is not in memory, so its parts cannot be read.",
				  value->name);
	value->location.term.addend = (s64)(value->location.term.addend + bytes);
	return NULL;
}

static u64 member_offset(Dwarf_Die *member)
{
	Dwarf_Attribute attribute;
	u64 offset = 0;
	Dwarf_Op *ops;
	size_t count;

	/* DWARF 2 has an expression here. */
	if (!die__number(member, DW_AT_data_member_location, &offset) &&
	    !dwarf_getlocation(dwarf_attr(member, DW_AT_data_member_location, &attribute), &ops,
			       &count) &&
	    count == 1)
		offset = ops[0].number;
	return offset;
}

static bool find_member(Dwarf_Die *record, const char *name, int depth, Dwarf_Die *member,
			u64 *offset)
{
	die_for_each_child(child, record) {
		Dwarf_Die inner;

		if (dwarf_tag(&child) != DW_TAG_member)
			continue;
		if (die__has_name(&child, name))
			*member = child;
		else if (dwarf_diename(&child) || depth >= MAX_ANONYMOUS_DEPTH ||
			 !type_of(&child, &inner) ||
			 !find_member(&inner, name, depth + 1, member, offset))
			continue;
		*offset += member_offset(&child);
		return true;
	}
	return false;
}

struct error *value__member(struct value *value, const char *name, bool through_pointer)
{
	bool is_pointer = value__class(value) == VALUE_POINTER;
	Dwarf_Die member;
	u64 offset = 0;

	if (is_pointer && !through_pointer)
		return error__new(EINVAL, "Semantic error: %s must be referred by '->'", name);
	if (is_pointer)
		TRY(value__follow(value));
	if (value__class(value) != VALUE_RECORD)
		return error__new(EINVAL, "%s is not a data structure nor a union.", value->name);
	if (!is_pointer && through_pointer)
		return error__new(EINVAL, "Semantic error: %s must be referred by '.'", name);
	if (!find_member(&value->type, name, 0, &member, &offset))
		return error__new(EINVAL, "%s(type:%s) has no member %s.", value->name,
				  type_name(&value->type), name);
	if (dwarf_hasattr(&member, DW_AT_bit_size))
		return error__new(ENOTSUP, "%s is a bitfield, which is not supported.", name);
	TRY(value__advance(value, offset));
	return value__init(value, &member, &value->location);
}

struct error *value__element(struct value *value, s64 index)
{
	enum value_class class = value__class(value);
	Dwarf_Die dimension;

	if (class != VALUE_POINTER && class != VALUE_ARRAY)
		return error__new(EINVAL, "%s is not an array nor a pointer.", value->name);
	if (class == VALUE_ARRAY && die__first_child(&value->type, &dimension) &&
	    die__next_sibling(&dimension))
		return error__new(ENOTSUP, "%s has several dimensions, which is not supported.",
				  value->name);
	TRY(value__follow(value));
	return value__advance(value, index * value__size(value));
}

struct error *value__characters(struct value *value)
{
	enum value_class class = value__class(value);

	if (class != VALUE_POINTER && class != VALUE_ARRAY)
		return error__new(EINVAL,
				  "Failed to cast into string: %s(%s) is not a pointer nor array.",
				  value->name, type_name(&value->type));
	TRY(value__follow(value));
	if (dwarf_tag(&value->type) != DW_TAG_base_type || value__size(value) != 1)
		return error__new(EINVAL,
				  "Failed to cast into string: %s is not (unsigned) char *.",
				  value->name);
	return value__advance(value, 0);
}
