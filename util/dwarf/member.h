/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_MEMBER_H
#define PERF_DWARF_MEMBER_H

#include "util/dwarf/type.h"

/* A struct, with its unnamed members and base classes, has at most this many members. */
#define MAX_MEMBERS 65536

struct member {
	Dwarf_Die die;
	const char *name;
	u64 offset;	 /* in bytes, from the start of the outermost record */
	u64 bit_offset;	 /* of a bitfield, from @offset, in the order of memory */
	u64 bit_size;	 /* 0 unless it is a bitfield */
	int inheritance; /* how many base classes away it is */
	bool is_base;	 /* stands for a base class itself */
	bool is_static;
	bool is_in_virtual_base; /* so @offset means nothing */
};

DEFINE_VEC(members, struct member);

/* Appends all that can be named in @record, also inside unnamed members and base classes. */
struct error *type__members(struct arena *arena, struct type *record, struct members *members);

/* If this unit only declares @record, moves it to the definition in another. False if none. */
bool type__complete(struct debuginfo *debuginfo, struct type *record);

#endif
