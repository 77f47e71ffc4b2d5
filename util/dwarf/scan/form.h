/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SCAN_FORM_H
#define PERF_DWARF_SCAN_FORM_H

#include <dwarf.h>

#include "util/dwarf/scan/cursor.h"

/* What the sizes of a unit's or a line table's forms depend on. */
struct encoding {
	u8 version;
	u8 address_size;
	u8 offset_size;
};

/* A form's shape is its size in bytes, or one of these. */
enum {
	SHAPE_LEB = 32,
	SHAPE_STRING,
	SHAPE_BLOCK,
	SHAPE_BLOCK1,
	SHAPE_BLOCK2,
	SHAPE_BLOCK4,
	SHAPE_UNKNOWN,
};

u8 form_shape(u64 form, struct encoding encoding);

static inline void cursor__skip_shape(struct cursor *cursor, u8 shape)
{
	if (shape == SHAPE_BLOCK)
		cursor__skip(cursor, cursor__uleb(cursor));
	else if (shape == SHAPE_STRING)
		cursor__string(cursor);
	else if (shape == SHAPE_LEB)
		cursor__uleb(cursor);
	else if (shape < SHAPE_LEB)
		cursor__skip(cursor, shape);
	else if (shape < SHAPE_UNKNOWN)
		cursor__skip(cursor, cursor__number(cursor, 1U << (shape - SHAPE_BLOCK1)));
	else
		cursor__fail(cursor);
}

struct form_value {
	u32 form; /* 0 if the attribute is absent */
	u64 number;
	const char *text; /* of DW_FORM_string */
};

struct form_value cursor__value(struct cursor *cursor, u64 form, struct encoding encoding);

#endif
