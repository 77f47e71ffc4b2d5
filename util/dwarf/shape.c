// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/shape.h"

#include "util/dwarf/die.h"

/* Far more members than a structure that is passed by value has. */
#define MAX_TYPES_VISITED 1000

/* BTF does not record an alignment that was asked for, but the padding at the end shows it. */
static bool has_word_of_padding(Dwarf_Die *record, const struct argument_shape *shape)
{
	u64 end = 0;

	die_for_each_child(member, record) {
		u64 start = 0, bit = 0;
		Dwarf_Word size = 0;
		Dwarf_Die type;

		die__number(&member, DW_AT_data_member_location, &start);
		die__number(&member, DW_AT_data_bit_offset, &bit);
		if (die__reference(&member, DW_AT_type, &type) &&
		    !dwarf_aggregate_size(&type, &size) && start + bit / 8 + size > end)
			end = start + bit / 8 + size;
	}
	return end + shape->alignment <= shape->size && end + sizeof(u64) <= shape->size;
}

/* Adds what @type, at @offset in the argument, means for its alignment and regularity. */
static void survey(Dwarf_Die *declared, u64 offset, int *budget, struct argument_shape *shape)
{
	u64 encoding = 0, size = shape->size;
	Dwarf_Die type, inner;

	if (--*budget < 0 || !die__peel_type(declared, &type)) {
		shape->is_irregular = true;
		return;
	}
	switch (dwarf_tag(&type)) {
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		die_for_each_child(member, &type) {
			u64 start = 0;

			die__number(&member, DW_AT_data_member_location, &start);
			if (dwarf_tag(&member) == DW_TAG_member &&
			    die__reference(&member, DW_AT_type, &inner))
				survey(&inner,
				       dwarf_hasattr(&member, DW_AT_bit_size) ? 0 : offset + start,
				       budget, shape);
		}
		return;
	case DW_TAG_array_type:
		if (die__reference(&type, DW_AT_type, &inner))
			survey(&inner, offset, budget, shape);
		return;
	default:
		die__number(&type, DW_AT_encoding, &encoding);
		die__number(&type, DW_AT_byte_size, &size);
		shape->is_irregular |= encoding == DW_ATE_float || !size || offset % size;
		if (size > shape->alignment)
			shape->alignment = size;
	}
}

struct argument_shape shape_of(Dwarf_Die *declared)
{
	struct argument_shape shape = {};
	int budget = MAX_TYPES_VISITED;
	Dwarf_Word size = 0;
	Dwarf_Die type;

	if (!declared->addr || !die__peel_type(declared, &type))
		return shape;
	shape.is_record =
		dwarf_tag(&type) == DW_TAG_structure_type || dwarf_tag(&type) == DW_TAG_union_type;
	shape.is_irregular = dwarf_aggregate_size(&type, &size);
	shape.size = size;
	survey(&type, 0, &budget, &shape);
	shape.is_irregular |= shape.is_record && has_word_of_padding(&type, &shape);
	return shape;
}
