/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SCAN_ABBREV_H
#define PERF_DWARF_SCAN_ABBREV_H

#include "util/base/vec.h"
#include "util/dwarf/scan/form.h"

/*
 * An abbreviation gives the tag and the attributes' forms for DIEs that carry its code. Most DIEs
 * are of no interest, so each abbreviation is compiled to the quickest way past them:
 *
 *	strp, data1, udata, ref4  ->  skip 5 bytes, skip a LEB128 number, skip 4 bytes
 */

enum abbrev_role {
	ROLE_UNDEFINED,
	ROLE_OTHER,
	ROLE_FUNCTION, /* a subprogram or inlined copy with code */
	ROLE_NO_CODE,  /* ends with the offset of its sibling, and in C has no function below it */
};

#define MAX_STEPS 3

struct abbrev {
	/* Each step is some bytes of known size, then a shape; @tail bytes follow the last. */
	u8 tail;
	u8 step_count; /* past MAX_STEPS, the attributes must be read one by one */
	u8 role;
	bool is_inlined;
	struct {
		u8 size;
		u8 shape;
	} steps[MAX_STEPS];

	/* Where its name is, if that is at a fixed distance in a form of four bytes. */
	u8 name_form; /* 0, DW_FORM_strp for the name itself, or DW_FORM_ref4 for its origin */
	u8 name_distance;

	u32 attributes; /* their offset from the start of the table */
};

struct abbrev_table {
	struct cursor bytes;
	struct encoding encoding;
	VEC(struct abbrev) by_code;
	bool refers_outside; /* some form leads to another unit or file */
};

/* Reuses the table's memory. Leaves @bytes at the end of the table. */
bool abbrev_table__parse(struct abbrev_table *table, struct arena *arena, struct cursor *bytes,
			 struct encoding encoding);

/* Moves to the attributes of one abbreviation, without compiling any. */
bool abbrev__seek(struct cursor *bytes, u64 code);

/* Reads the code that opens a DIE. NULL if it is 0 or unknown. */
static inline const struct abbrev *abbrev_table__read(const struct abbrev_table *table,
						      struct cursor *die)
{
	u64 code = cursor__uleb(die);

	if (!code || code >= table->by_code.count ||
	    table->by_code.items[code].role == ROLE_UNDEFINED)
		return NULL;
	return &table->by_code.items[code];
}

static inline struct cursor abbrev_table__attributes(const struct abbrev_table *table,
						     const struct abbrev *abbrev)
{
	return (struct cursor){ table->bytes.at + abbrev->attributes, table->bytes.end };
}

struct attribute {
	u64 name;
	u64 form;
	u64 constant; /* of DW_FORM_implicit_const; right only if not negative */
};

/* False after the last. */
static inline bool cursor__attribute(struct cursor *attributes, struct attribute *attribute)
{
	const u8 *at = attributes->at;

	/* A kernel has millions, nearly all of two bytes. */
	if (cursor__left(attributes) >= 3 && !((at[0] | at[1] | at[2]) & 0x80)) {
		bool has_constant = at[1] == DW_FORM_implicit_const;

		*attribute = (struct attribute){ at[0], at[1], at[2] * has_constant };
		attributes->at += 2 + has_constant;
		return at[0] | at[1];
	}
	attribute->name = cursor__uleb(attributes);
	attribute->form = cursor__uleb(attributes);
	attribute->constant =
		attribute->form == DW_FORM_implicit_const ? cursor__uleb(attributes) : 0;
	return attribute->name || attribute->form;
}

#endif
