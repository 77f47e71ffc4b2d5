// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/type.h"

#include "util/base/strbuf.h"
#include "util/dwarf/die.h"

bool type__of(Dwarf_Die *die, struct type *type)
{
	Dwarf_Die declared, peeled;

	if (!die__reference(die, DW_AT_type, &declared) || !die__peel_type(&declared, &peeled))
		return false;
	*type = (struct type){ declared, peeled };
	return true;
}

static bool find_dimension(Dwarf_Die *array, unsigned int index, Dwarf_Die *dimension)
{
	if (index >= MAX_TYPE_DEPTH)
		return false;
	die_for_each_child(child, array) {
		if (dwarf_tag(&child) == DW_TAG_subrange_type && !index--) {
			*dimension = child;
			return true;
		}
	}
	return false;
}

bool type__inner(struct type *type, struct type *inner)
{
	Dwarf_Die dimension;

	if (type->inner) {
		*inner = *type->inner;
		return true;
	}
	if (type__class(type) != TYPE_ARRAY ||
	    !find_dimension(&type->die, type->dimension + 1, &dimension))
		return type__of(&type->die, inner);
	*inner = (struct type){ type->die, type->die, type->dimension + 1 };
	return true;
}

enum type_class type__class(struct type *type)
{
	switch (dwarf_tag(&type->die)) {
	case DW_TAG_pointer_type:
		return TYPE_POINTER;
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return TYPE_REFERENCE;
	case DW_TAG_array_type:
		return TYPE_ARRAY;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return TYPE_RECORD;
	case DW_TAG_base_type:
		if (type__encoding(type) == DW_ATE_float)
			return TYPE_FLOAT;
		return type__encoding(type) == DW_ATE_complex_float ? TYPE_OTHER : TYPE_INTEGER;
	case DW_TAG_enumeration_type:
		return TYPE_INTEGER;
	default:
		return TYPE_OTHER;
	}
}

u64 type__length(struct type *type)
{
	Dwarf_Die dimension;
	u64 bound;

	if (!find_dimension(&type->die, type->dimension, &dimension))
		return type->length;
	if (die__number(&dimension, DW_AT_count, &bound))
		return (s64)bound < 0 ? 0 : bound;
	return die__number(&dimension, DW_AT_upper_bound, &bound) ? bound + 1 : 0;
}

static u64 element_size(struct type *type)
{
	enum type_class class = type__class(type);
	u8 address_size;
	Dwarf_Die unit;
	u64 size;

	if (die__number(&type->die, DW_AT_byte_size, &size))
		return size;
	if ((class == TYPE_POINTER || class == TYPE_REFERENCE) &&
	    dwarf_diecu(&type->die, &unit, &address_size, NULL))
		return address_size;
	return 0;
}

u64 type__size(struct type *type)
{
	struct type element = *type;
	u64 count = 1;

	for (int depth = 0; type__class(&element) == TYPE_ARRAY; depth++) {
		if (depth == MAX_TYPE_DEPTH ||
		    __builtin_mul_overflow(count, type__length(&element), &count) ||
		    !type__inner(&element, &element))
			return 0;
	}
	return __builtin_mul_overflow(count, element_size(&element), &count) ? 0 : count;
}

u64 type__encoding(struct type *type)
{
	struct type base;
	u64 encoding = 0;

	if (die__number(&type->die, DW_AT_encoding, &encoding) ||
	    dwarf_tag(&type->die) != DW_TAG_enumeration_type)
		return encoding;
	if (type__of(&type->die, &base) && die__number(&base.die, DW_AT_encoding, &encoding))
		return encoding;
	return DW_ATE_signed;
}

bool type__is_signed(struct type *type)
{
	u64 encoding = type__encoding(type);

	return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

u64 type__precision(struct type *type)
{
	const char *name =
		dwarf_tag(&type->die) == DW_TAG_base_type ? dwarf_diename(&type->die) : NULL;
	u64 bits;

	if (!name || !strstr(name, "_BitInt"))
		return type__size(type) * 8;
	return die__number(&type->die, DW_AT_bit_size, &bits) ? bits : 0;
}

bool type__has_variants(struct type *type)
{
	die_for_each_child(child, &type->die) {
		if (dwarf_tag(&child) == DW_TAG_variant_part)
			return true;
	}
	return false;
}

int language_of(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

bool is_written_in_c(Dwarf_Die *die)
{
	int language = language_of(die);

	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11;
}

bool language_is_cxx(int language)
{
	return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

bool is_written_in_c_or_cxx(Dwarf_Die *die)
{
	return is_written_in_c(die) || language_is_cxx(language_of(die));
}

static const char *keyword_of(Dwarf_Die *die)
{
	if (language_of(die) == DW_LANG_Go || language_of(die) == DW_LANG_Rust)
		return "";
	switch (dwarf_tag(die)) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_union_type:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

static void format_type(Dwarf_Die die, unsigned int dimension, int depth, struct strbuf *text);

static void format_inner(Dwarf_Die *die, int depth, struct strbuf *text)
{
	Dwarf_Die inner;

	if (depth >= MAX_TYPE_DEPTH)
		strbuf__add(text, "...");
	else if (die__reference(die, DW_AT_type, &inner))
		format_type(inner, 0, depth + 1, text);
	else
		strbuf__add(text, "void");
}

static void format_lengths(struct type array, struct strbuf *text)
{
	for (Dwarf_Die found; find_dimension(&array.die, array.dimension, &found);
	     array.dimension++) {
		if (type__length(&array))
			strbuf__addf(text, "[%llu]", type__length(&array));
		else
			strbuf__add(text, "[]");
	}
}

static void format_type(Dwarf_Die die, unsigned int dimension, int depth, struct strbuf *text)
{
	struct type type = { die, die, dimension };
	enum type_class class = type__class(&type);
	const char *name = dwarf_diename(&die);

	if (name && !dimension) {
		strbuf__addf(text, "%s%s", keyword_of(&die), name);
	} else if (dwarf_tag(&die) == DW_TAG_subroutine_type) {
		strbuf__add(text, "(function_type)");
	} else if (class == TYPE_RECORD || class == TYPE_INTEGER) {
		strbuf__addf(text, "%s{...}", keyword_of(&die));
	} else {
		format_inner(&die, depth, text);
		if (class == TYPE_ARRAY)
			format_lengths(type, text);
		else if (class == TYPE_POINTER || class == TYPE_REFERENCE)
			strbuf__add_char(text, class == TYPE_POINTER ? '*' : '&');
	}
}

const char *type__name(struct arena *arena, struct type *type)
{
	STRBUF(text);

	if (type->inner && type__class(type) == TYPE_POINTER)
		return arena__printf(arena, "%s*", type__name(arena, type->inner));
	if (type->inner)
		return arena__printf(arena, "%s[%.0llu]", type__name(arena, type->inner),
				     type->length);
	format_type(type->declared, type->dimension, 0, &text);
	return arena__strdup(arena, strbuf__str(&text));
}

bool type__has_qualifier(struct type *type, int tag)
{
	Dwarf_Die die = type->declared;

	for (int depth = 0; depth < MAX_TYPE_DEPTH; depth++) {
		if (dwarf_tag(&die) == tag)
			return true;
		if (die__equal(&die, &type->die) || !die__reference(&die, DW_AT_type, &die))
			break;
	}
	return false;
}
