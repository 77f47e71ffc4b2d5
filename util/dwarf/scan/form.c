// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scan/form.h"

/* DW_FORM_indirect stays unknown: no compiler writes it. */
u8 form_shape(u64 form, struct encoding encoding)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_data1:
	case DW_FORM_ref1:
	case DW_FORM_flag:
	case DW_FORM_strx1:
	case DW_FORM_addrx1:
		return 1;
	case DW_FORM_data2:
	case DW_FORM_ref2:
	case DW_FORM_strx2:
	case DW_FORM_addrx2:
		return 2;
	case DW_FORM_strx3:
	case DW_FORM_addrx3:
		return 3;
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
	case DW_FORM_strx4:
	case DW_FORM_addrx4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_addr:
		return encoding.address_size;
	case DW_FORM_ref_addr:
		return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_sec_offset:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		return encoding.offset_size;
	case DW_FORM_sdata:
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_strx:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		return SHAPE_LEB;
	case DW_FORM_string:
		return SHAPE_STRING;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		return SHAPE_BLOCK;
	case DW_FORM_block1:
		return SHAPE_BLOCK1;
	case DW_FORM_block2:
		return SHAPE_BLOCK2;
	case DW_FORM_block4:
		return SHAPE_BLOCK4;
	default:
		return SHAPE_UNKNOWN;
	}
}

struct form_value cursor__value(struct cursor *cursor, u64 form, struct encoding encoding)
{
	struct form_value value = { form };
	u8 shape = form_shape(form, encoding);

	if (shape <= sizeof(value.number))
		value.number = cursor__number(cursor, shape);
	else if (shape == SHAPE_LEB)
		value.number = cursor__uleb(cursor);
	else if (shape == SHAPE_STRING)
		value.text = cursor__string(cursor);
	else
		cursor__skip_shape(cursor, shape);
	return value;
}
