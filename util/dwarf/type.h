/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_TYPE_H
#define PERF_DWARF_TYPE_H

#include "util/dwarf/debuginfo.h"

/* No chain of typedefs, pointers, arrays or nested members is followed further. */
#define MAX_TYPE_DEPTH 64

struct type {
	Dwarf_Die declared;	/* as the source has it */
	Dwarf_Die die;		/* without typedefs and qualifiers */
	unsigned int dimension; /* how many of an array's have been indexed */

	/* Of a pointer or an array that no debug info has: see made-type.h. */
	struct type *inner;
	u64 length;
};

enum type_class {
	TYPE_INTEGER, /* also enums, bool and characters */
	TYPE_FLOAT,
	TYPE_POINTER,
	TYPE_REFERENCE,
	TYPE_ARRAY,
	TYPE_RECORD,
	TYPE_OTHER,
};

/* The type of a variable, a member or a function's result. False for void, and for a cycle. */
bool type__of(Dwarf_Die *die, struct type *type);

/* What a pointer or reference points at, or an array's element. @inner may be @type. */
bool type__inner(struct type *type, struct type *inner);

enum type_class type__class(struct type *type);

/* A pointer or a reference. */
static inline bool type__is_address(struct type *type)
{
	enum type_class class = type__class(type);

	return class == TYPE_POINTER || class == TYPE_REFERENCE;
}

/* In bytes; 0 if it is not known. */
u64 type__size(struct type *type);

/* Of an array; 0 if it is not known. */
u64 type__length(struct type *type);

/* A DW_ATE_ value, also for an enum; or 0. */
u64 type__encoding(struct type *type);
bool type__is_signed(struct type *type);

/* In bits. A _BitInt leaves the rest of its size undefined, and gives 0 if that is not recorded. */
u64 type__precision(struct type *type);

/* Whether its declaration leads through a @tag such as DW_TAG_const_type. */
bool type__has_qualifier(struct type *type, int tag);

/* Whether it is an enum of Rust's that holds data. */
bool type__has_variants(struct type *type);

/* As perf spells types, "struct file*", but an array as "int[2][3]". */
const char *type__name(struct arena *arena, struct type *type);

/* A DW_LANG_ value, or -1. */
int language_of(Dwarf_Die *die);
bool language_is_cxx(int language);
bool is_written_in_c(Dwarf_Die *die);
bool is_written_in_c_or_cxx(Dwarf_Die *die);

#endif
