// SPDX-License-Identifier: GPL-2.0
#include "util/value/show/scalar.h"

#include <errno.h>
#include <stdio.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"

bool is_character(struct type *type)
{
	return dwarf_tag(&type->die) == DW_TAG_base_type && type__size(type) == 1 &&
	       type__encoding(type) != DW_ATE_boolean;
}

/* Not "signed char" or "unsigned char", which are small numbers. */
static bool is_plain_char(struct type *type)
{
	return is_character(type) &&
	       (die__has_name(&type->die, "char") || die__has_name(&type->die, "char8_t"));
}

/* The name of a dentry is of unsigned char. */
bool holds_text(const char *name, struct type *element)
{
	return is_plain_char(element) ||
	       (name && is_character(element) && is_written_in_c_or_cxx(&element->die) &&
		(ends_with(name, "name") || ends_with(name, "path")));
}

bool is_big_endian_type(struct type *type)
{
	Dwarf_Die die = type->declared;

	for (int depth = 0; type__class(type) == TYPE_INTEGER && depth < MAX_TYPE_DEPTH; depth++) {
		if (die__has_name(&die, "__be16") || die__has_name(&die, "__be32") ||
		    die__has_name(&die, "__be64"))
			return true;
		if (!die__reference(&die, DW_AT_type, &die))
			break;
	}
	return false;
}

static enum source_kind kind_of(struct type *type)
{
	switch (type__class(type)) {
	case TYPE_INTEGER:
		if (dwarf_tag(&type->die) == DW_TAG_enumeration_type)
			return SOURCE_ENUM;
		if (type__encoding(type) == DW_ATE_boolean)
			return SOURCE_BOOL;
		return is_plain_char(type) ? SOURCE_CHAR : SOURCE_INTEGER;
	case TYPE_FLOAT:
		return SOURCE_FLOAT;
	case TYPE_POINTER:
	case TYPE_REFERENCE:
		return SOURCE_POINTER;
	default:
		return SOURCE_RECORD;
	}
}

static void list_enumerators(struct arena *arena, struct type *type, struct enumerators *list)
{
	die_for_each_child(child, &type->die) {
		u64 value;

		if (dwarf_diename(&child) && die__number(&child, DW_AT_const_value, &value))
			vec__push(arena, list,
				  (struct enumerator){ dwarf_diename(&child), (s64)value });
	}
}

void describe_type(struct arena *arena, struct type *type, struct argument_facts *facts)
{
	facts->kind = kind_of(type);
	facts->is_signed = type__is_signed(type);
	facts->bits = type__size(type) * 8;
	if (facts->kind == SOURCE_ENUM)
		list_enumerators(arena, type, &facts->enumerators);
}

/* Single bits, and perhaps a few masks. 0, 1, 2, 3, 4 merely counts. */
static bool are_flags(const struct enumerators *enumerators)
{
	size_t singles = 0, masks = 0;
	bool has_three = false;
	u64 all = 0;

	vec_for_each(enumerator, enumerators) {
		u64 value = enumerator->value;

		masks += (value & (value - 1)) != 0;
		singles += value && !(value & (value - 1));
		has_three |= value == 3;
		all |= value;
	}
	return singles >= 3 && masks * 2 < singles && (!has_three || all > 7);
}

void take_enumerators(struct arena *arena, struct type *type, struct display *node)
{
	list_enumerators(arena, type, &node->enumerators);
	node->style = are_flags(&node->enumerators) ? STYLE_FLAGS : STYLE_ENUM;
}

/* Whether a word of @name, between underscores, is among @words, which are between spaces. */
static bool has_word(const char *name, const char *words)
{
	char word[16];

	while (*name) {
		size_t length = strcspn(name, "_");

		if (length && length + 2 < sizeof(word) &&
		    snprintf(word, sizeof(word), " %.*s ", (int)length, name) > 0 &&
		    strstr(words, word))
			return true;
		name += length + (name[length] == '_');
	}
	return false;
}

/* The type __be32 also serves for sequence numbers and for fields on disks. */
static bool is_named_like_address(const char *name)
{
	return strstr(name, "addr") ||
	       has_word(name,
			" ip sip dip tip ipv4 gw gw4 gateway nh nexthop src dst mask netmask ");
}

/* __iomem leaves no trace in the debug info, so in the kernel only what looks like text is. */
bool may_be_device_memory(const struct builder *builder, const char *name, struct type *pointee)
{
	if (type__has_qualifier(pointee, DW_TAG_volatile_type))
		return true;
	if (!builder__is_in_kernel(builder) || ends_with(name, "name") || ends_with(name, "path"))
		return false;
	return !type__has_qualifier(pointee, DW_TAG_const_type) || strstr(name, "base") ||
	       strstr(name, "addr") || strstr(name, "mem") || strstr(name, "mmio") ||
	       has_word(name, " io reg regs bar bar0 csr doorbell virt va sram rom fb screen ");
}

static enum number_style style_of(struct value *value)
{
	struct type inner;

	switch (kind_of(&value->type)) {
	case SOURCE_BOOL:
		return STYLE_BOOL;
	case SOURCE_FLOAT:
		return STYLE_FLOAT;
	case SOURCE_POINTER:
		return type__inner(&value->type, &inner) &&
				       dwarf_tag(&inner.die) == DW_TAG_subroutine_type ?
			       STYLE_FUNCTION :
			       STYLE_POINTER;
	case SOURCE_RECORD:
		return STYLE_HEX;
	default:
		if (value->bit_size || !is_big_endian_type(&value->type))
			return STYLE_DECIMAL;
		return type__size(&value->type) == 4 && is_named_like_address(value->name ?: "") ?
			       STYLE_IPV4 :
			       STYLE_BIG_ENDIAN;
	}
}

struct display number_node(struct builder *builder, struct value *value)
{
	struct display node = { DISPLAY_NUMBER,
				.style = style_of(value),
				.bits = value->bit_size			      ?:
						type__precision(&value->type) ?:
						type__size(&value->type) * 8,
				.is_signed = type__is_signed(&value->type),
				.is_bitfield = value->bit_size,
				.is_in_kernel = builder__is_in_kernel(builder) };

	if (builder->letter) {
		node.style = builder->letter == 'x' ? STYLE_HEX : STYLE_DECIMAL;
		node.is_signed = builder->letter == 's';
	} else if (kind_of(&value->type) == SOURCE_ENUM) {
		take_enumerators(builder->pool->arena, &value->type, &node);
	}
	builder->needs_mappings |= node.style == STYLE_FUNCTION;
	return node;
}

struct error *move_to_characters(struct arena *arena, struct value *value)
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
