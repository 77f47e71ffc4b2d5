// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scan/abbrev.h"

/* Compilers number their abbreviations in order and give each a few dozen attributes at most. */
#define MAX_CODE_GAP 16
#define MAX_ATTRIBUTES 128

#define COMMON_FORMS (DW_FORM_addrx4 + 1)

static void abbrev__add_shape(struct abbrev *abbrev, u8 shape)
{
	if (shape < SHAPE_LEB && abbrev->tail + shape <= UINT8_MAX) {
		abbrev->tail += shape;
	} else if (abbrev->step_count < MAX_STEPS) {
		abbrev->steps[abbrev->step_count].size = abbrev->tail;
		abbrev->steps[abbrev->step_count++].shape = shape;
		abbrev->tail = 0;
	} else {
		abbrev->step_count = MAX_STEPS + 1;
	}
}

static bool leads_outside(u64 form)
{
	return form == DW_FORM_ref_addr || form == DW_FORM_ref_sig8 || form == DW_FORM_ref_sup4 ||
	       form == DW_FORM_ref_sup8 || form == DW_FORM_strp_sup || form >= COMMON_FORMS;
}

/* A name of its own goes before an origin's. @has_name says that one has been seen. */
static void abbrev__note_name(struct abbrev *abbrev, const struct attribute *attribute, u8 shape,
			      bool *has_name)
{
	u8 quick_form = attribute->name == DW_AT_name ? DW_FORM_strp : DW_FORM_ref4;

	if (*has_name)
		return;
	*has_name = attribute->name == DW_AT_name;
	abbrev->name_form =
		attribute->form == quick_form && shape == 4 && !abbrev->step_count ? quick_form : 0;
	abbrev->name_distance = abbrev->tail;
}

static bool is_type(u64 tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_enumeration_type || tag == DW_TAG_subroutine_type ||
	       tag == DW_TAG_array_type;
}

static bool compile(struct abbrev_table *table, const u8 *shapes, struct cursor *bytes,
		    struct abbrev *result)
{
	bool has_code = false, has_name = false, ends_with_sibling = false;
	u64 tag = cursor__uleb(bytes);
	struct abbrev abbrev = { .role = ROLE_OTHER,
				 .is_inlined = tag == DW_TAG_inlined_subroutine };
	bool is_function = abbrev.is_inlined || tag == DW_TAG_subprogram, is_declaration = false;
	struct attribute attribute;

	cursor__skip(bytes, 1);
	abbrev.attributes = bytes->at - table->bytes.at;
	for (int count = 0; cursor__attribute(bytes, &attribute); count++) {
		u8 shape = attribute.form < COMMON_FORMS ?
				   shapes[attribute.form] :
				   form_shape(attribute.form, table->encoding);

		if (shape == SHAPE_UNKNOWN || count == MAX_ATTRIBUTES)
			return false;
		if (is_function) {
			has_code |= attribute.name == DW_AT_low_pc ||
				    attribute.name == DW_AT_ranges ||
				    attribute.name == DW_AT_entry_pc;
			is_declaration |= attribute.name == DW_AT_declaration;
			if (attribute.name == DW_AT_name || attribute.name == DW_AT_abstract_origin)
				abbrev__note_name(&abbrev, &attribute, shape, &has_name);
		}
		ends_with_sibling =
			attribute.name == DW_AT_sibling && attribute.form == DW_FORM_ref4;
		table->refers_outside |= leads_outside(attribute.form);
		abbrev__add_shape(&abbrev, shape);
	}
	if (has_code)
		abbrev.role = ROLE_FUNCTION;
	else if (ends_with_sibling && (is_type(tag) || is_declaration))
		abbrev.role = ROLE_TYPE;
	*result = abbrev;
	return true;
}

bool abbrev_table__parse(struct abbrev_table *table, struct arena *arena, struct cursor *bytes,
			 struct encoding encoding)
{
	u8 shapes[COMMON_FORMS];
	u64 code;

	for (int form = 0; form < COMMON_FORMS; form++)
		shapes[form] = form_shape(form, encoding);
	if (cursor__left(bytes) > UINT32_MAX)
		cursor__limit(bytes, UINT32_MAX);
	*table = (struct abbrev_table){ *bytes, encoding, table->by_code };
	table->by_code.count = 0;
	while ((code = cursor__uleb(bytes))) {
		if (code - table->by_code.count > MAX_CODE_GAP)
			return false;
		while (table->by_code.count <= code)
			vec__push(arena, &table->by_code, (struct abbrev){});
		if (!compile(table, shapes, bytes, &table->by_code.items[code]))
			return false;
	}
	return !bytes->has_failed;
}

bool abbrev__seek(struct cursor *bytes, u64 code)
{
	struct attribute attribute;
	u64 seen;

	while ((seen = cursor__uleb(bytes))) {
		cursor__uleb(bytes);
		cursor__skip(bytes, 1);
		if (seen == code)
			return !bytes->has_failed;
		while (cursor__attribute(bytes, &attribute))
			continue;
	}
	return false;
}
