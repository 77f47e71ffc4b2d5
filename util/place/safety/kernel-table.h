/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SAFETY_KERNEL_TABLE_H
#define PERF_PLACE_SAFETY_KERNEL_TABLE_H

#include "util/target/target.h"

/* A list of places in the code that the build leaves in a vmlinux or a module. */
struct kernel_table_kind {
	const char *start, *stop; /* the symbols around it in vmlinux */
	const char *section;	  /* in a module */

	/* Of an entry that starts with the 32-bit distance to its place. 0 for plain pointers. */
	unsigned int entry_size;
};

/* All zeros is the empty one. */
struct kernel_table {
	VEC(u64) addresses;
	unsigned int searches; /* sorting pays only after some */
};

/* Appends the places. A table that is absent, or not laid out as @kind says, has none. */
void kernel_table__read(struct kernel_table *table, struct target *target,
			const struct kernel_table_kind *kind);

/* The lowest place at or after @address. */
bool kernel_table__first_from(struct kernel_table *table, struct image_addr address,
			      struct image_addr *found);

static inline bool kernel_table__has(struct kernel_table *table, struct image_addr address)
{
	struct image_addr found;

	return kernel_table__first_from(table, address, &found) && found.value == address.value;
}

#endif
