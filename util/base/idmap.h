/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_IDMAP_H
#define PERF_BASE_IDMAP_H

#include "util/base/compiler.h"

/* A hash table from numbers to pointers. Unlike a strmap it can forget. All zeros is empty. */
struct idmap {
	struct idmap_slot {
		u64 key;
		void *value; /* NULL in a free slot */
	} * slots;
	size_t count;
	size_t capacity;
};

/* Calls @release, if not NULL, on each value. */
void idmap__release(struct idmap *map, void (*release)(void *value));

/* NULL if absent. */
void *idmap__get(const struct idmap *map, u64 key);
void idmap__set(struct idmap *map, u64 key, void *value);
void idmap__remove(struct idmap *map, u64 key);

#endif
