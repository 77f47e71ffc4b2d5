/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_MADE_TYPE_H
#define PERF_DWARF_MADE_TYPE_H

#include "arch/arch.h"
#include "util/dwarf/type.h"

/* Types that an expression needs, whether any debug info has them or not. */

struct made_types {
	struct arena *arena;
	const struct arch *arch;
	Dwarf *dwarf;
	const u32 *offsets;
	Dwarf_Die unit; /* which is in C */
};

struct error *made_types__open(struct made_types *types, struct arena *arena,
			       const struct arch *arch, bool is_big_endian);

/* "unsigned long", "u32" or "uint32_t". False for void, and for any other name. */
bool made_types__named(const struct made_types *types, const char *name, struct type *type);

/* @size is 1, 2, 4 or 8. */
struct type made_types__integer(const struct made_types *types, u64 size, bool is_signed);

/* That of a register, which may as well hold an address. */
struct type made_types__word(const struct made_types *types);
bool made_types__is_word(const struct made_types *types, const struct type *type);

/* @inner is NULL for void. A @length of 0 is unknown. */
struct type made_types__pointer(const struct made_types *types, const struct type *inner);
struct type made_types__array(const struct made_types *types, const struct type *inner, u64 length);

#endif
