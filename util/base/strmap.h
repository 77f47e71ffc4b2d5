/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_STRMAP_H
#define PERF_BASE_STRMAP_H

#include "util/base/arena.h"

/* A hash table from strings to pointers, in an arena. All zeros is the empty one. */
struct strmap {
	struct strmap_slot *slots;
	size_t count;
	size_t capacity;
};

u32 hash_bytes(const char *bytes, size_t length);

/* NULL if absent. */
void *strmap__get(const struct strmap *map, const char *key);

/* @key is not copied. */
void strmap__set(struct arena *arena, struct strmap *map, const char *key, const void *value);

#endif
