// SPDX-License-Identifier: GPL-2.0
/* BTF's types as one unit of DWARF. The label of a DIE is the ID of its type. */
#include <errno.h>

#include "util/btf/types.h"
#include "util/dwarf/writer.h"

#define MAX_TAG_CHAIN 32

struct btf_converter {
	const struct btf_types *types;
	struct dwarf_writer writer;
};

/* Tags such as __user have no DIE. */
static u32 label_of(const struct btf_converter *converter, u32 id)
{
	for (int i = 0; i < MAX_TAG_CHAIN && id < converter->types->count; i++) {
		const struct btf_type *type = btf_types__get(converter->types, id);

		if (!btf_is_type_tag(type))
			return id;
		id = type->type;
	}
	return 0;
}

static void add_number_type(struct btf_converter *converter, const struct btf_type *type,
			    const char *name)
{
	unsigned int encoding;

	if (btf_is_float(type))
		encoding = DW_ATE_float;
	else if (btf_int_encoding(type) & BTF_INT_BOOL)
		encoding = DW_ATE_boolean;
	else if (btf_int_encoding(type) & BTF_INT_SIGNED)
		encoding = type->size == 1 ? DW_ATE_signed_char : DW_ATE_signed;
	else
		encoding = type->size == 1 ? DW_ATE_unsigned_char : DW_ATE_unsigned;
	dwarf_writer__add(&converter->writer, DW_TAG_base_type, false, ATTRIBUTE_NAME(name),
			  ATTRIBUTE_NUMBER(DW_AT_byte_size, type->size),
			  ATTRIBUTE_NUMBER(DW_AT_encoding, encoding));
}

static void add_member(struct btf_converter *converter, const struct btf_type *record, u32 index)
{
	const struct btf_member *member = btf_members(record) + index;
	const struct btf_type *type = btf_types__get(converter->types, member->type);
	const char *name = btf_types__name(converter->types, member->name_off);
	u32 offset = btf_member_bit_offset(record, index);
	u32 bits = btf_member_bitfield_size(record, index);
	u32 label = label_of(converter, member->type);

	/* The older way to describe a bitfield is an integer type of that many bits. */
	if (!btf_kflag(record) && btf_is_int(type) && btf_int_bits(type) != type->size * 8) {
		bits = btf_int_bits(type);
		offset += btf_int_offset(type);
	}
	dwarf_writer__add(
		&converter->writer, DW_TAG_member, false, ATTRIBUTE_NAME(name),
		ATTRIBUTE_TYPE(label), ATTRIBUTE_NUMBER(bits ? DW_AT_bit_size : 0, bits),
		ATTRIBUTE_NUMBER(bits ? DW_AT_data_bit_offset : DW_AT_data_member_location,
				 bits ? offset : offset / 8));
}

static void add_record(struct btf_converter *converter, const struct btf_type *type,
		       const char *name)
{
	dwarf_writer__add(&converter->writer,
			  btf_is_union(type) ? DW_TAG_union_type : DW_TAG_structure_type, true,
			  ATTRIBUTE_NAME(name), ATTRIBUTE_NUMBER(DW_AT_byte_size, type->size));
	for (u32 i = 0; i < btf_vlen(type); i++)
		add_member(converter, type, i);
	dwarf_writer__end_children(&converter->writer);
}

static void add_enumeration(struct btf_converter *converter, const struct btf_type *type,
			    const char *name)
{
	bool is_signed = btf_kflag(type);

	dwarf_writer__add(
		&converter->writer, DW_TAG_enumeration_type, true, ATTRIBUTE_NAME(name),
		ATTRIBUTE_NUMBER(DW_AT_byte_size, type->size),
		ATTRIBUTE_NUMBER(DW_AT_encoding, is_signed ? DW_ATE_signed : DW_ATE_unsigned));
	for (u32 i = 0; i < btf_vlen(type); i++) {
		bool is_wide = btf_is_enum64(type);
		const char *constant =
			btf_types__name(converter->types, is_wide ? btf_enum64(type)[i].name_off :
								    btf_enum(type)[i].name_off);
		u64 value;

		if (is_wide)
			value = btf_enum64_value(&btf_enum64(type)[i]);
		else
			value = is_signed ? (u64)btf_enum(type)[i].val : (u32)btf_enum(type)[i].val;
		dwarf_writer__add(
			&converter->writer, DW_TAG_enumerator, false, ATTRIBUTE_NAME(constant),
			{ DW_AT_const_value, is_signed ? DW_FORM_sdata : DW_FORM_udata, value });
	}
	dwarf_writer__end_children(&converter->writer);
}

static void add_array(struct btf_converter *converter, const struct btf_array *array)
{
	u32 element = label_of(converter, array->type);

	dwarf_writer__add(&converter->writer, DW_TAG_array_type, true, ATTRIBUTE_TYPE(element));
	dwarf_writer__add(&converter->writer, DW_TAG_subrange_type, false,
			  ATTRIBUTE_NUMBER(array->nelems ? DW_AT_count : 0, array->nelems));
	dwarf_writer__end_children(&converter->writer);
}

static void add_derived(struct btf_converter *converter, unsigned int tag,
			const struct btf_type *type, const char *name)
{
	u32 base = label_of(converter, type->type);

	dwarf_writer__add(&converter->writer, tag, false, ATTRIBUTE_NAME(name),
			  ATTRIBUTE_TYPE(base),
			  ATTRIBUTE_NUMBER(tag == DW_TAG_pointer_type ? DW_AT_byte_size : 0,
					   converter->types->arch->pointer_size));
}

static void add_type(struct btf_converter *converter, u32 id)
{
	static const unsigned int derived_tags[] = {
		[BTF_KIND_PTR] = DW_TAG_pointer_type,
		[BTF_KIND_TYPEDEF] = DW_TAG_typedef,
		[BTF_KIND_VOLATILE] = DW_TAG_volatile_type,
		[BTF_KIND_CONST] = DW_TAG_const_type,
		[BTF_KIND_RESTRICT] = DW_TAG_restrict_type,
		[BTF_KIND_FUNC_PROTO] = DW_TAG_subroutine_type,
	};
	const struct btf_type *type = btf_types__get(converter->types, id);
	const char *name = btf_types__name(converter->types, type->name_off);
	size_t kind = btf_kind(type);

	if (btf_is_func(type))
		return;
	dwarf_writer__label(&converter->writer, id);
	if (kind < ARRAY_SIZE(derived_tags) && derived_tags[kind])
		add_derived(converter, derived_tags[kind], type, name);
	else if (btf_is_int(type) || btf_is_float(type))
		add_number_type(converter, type, name);
	else if (btf_is_composite(type))
		add_record(converter, type, name);
	else if (btf_is_any_enum(type))
		add_enumeration(converter, type, name);
	else if (btf_is_array(type))
		add_array(converter, btf_array(type));
	else if (btf_is_fwd(type))
		dwarf_writer__add(&converter->writer,
				  btf_kflag(type) ? DW_TAG_union_type : DW_TAG_structure_type,
				  false, ATTRIBUTE_NAME(name),
				  { DW_AT_declaration, DW_FORM_flag_present });
	else
		dwarf_writer__add(&converter->writer, DW_TAG_unspecified_type, false,
				  ATTRIBUTE_NAME(name));
}

struct error *btf_types__die(struct btf_types *types, u32 id, Dwarf_Die *die)
{
	struct btf_converter converter = { types };

	if (!types->dwarf) {
		dwarf_writer__init(&converter.writer, types->arena, types->arch,
				   types->is_big_endian, types->count);
		for (u32 each = 1; each < types->count; each++)
			add_type(&converter, each);
		TRY(dwarf_writer__finish(&converter.writer, &types->dwarf));
		types->die_offsets = converter.writer.labels;
	}
	*die = (Dwarf_Die){};
	if (id && (!types->die_offsets[label_of(&converter, id)] ||
		   !dwarf_offdie(types->dwarf, types->die_offsets[label_of(&converter, id)], die)))
		return error__new(EBADMSG, "%s is damaged: it has no type %u.", types->path, id);
	return NULL;
}
