// SPDX-License-Identifier: GPL-2.0
#include "util/base/strmap.h"

#include "util/base/string.h"

struct strmap_slot {
	const char *key;
	const void *value;
};

/* FNV-1a */
u32 hash_bytes(const char *bytes, size_t length)
{
	u32 hash = 2166136261U;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (u8)bytes[i]) * 16777619U;
	return hash;
}

static struct strmap_slot *strmap__slot(const struct strmap *map, const char *key)
{
	size_t mask = map->capacity - 1, index = hash_bytes(key, strlen(key)) & mask;

	while (map->slots[index].key && !streq(map->slots[index].key, key))
		index = (index + 1) & mask;
	return &map->slots[index];
}

void *strmap__get(const struct strmap *map, const char *key)
{
	return map->count ? (void *)strmap__slot(map, key)->value : NULL;
}

static void strmap__grow(struct arena *arena, struct strmap *map)
{
	struct strmap old = *map;

	map->capacity = old.capacity ? old.capacity * 2 : 16;
	map->slots = arena__alloc(arena, map->capacity, sizeof(*map->slots));
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.slots[i].key)
			*strmap__slot(map, old.slots[i].key) = old.slots[i];
	}
}

void strmap__set(struct arena *arena, struct strmap *map, const char *key, const void *value)
{
	struct strmap_slot *slot;

	if (map->count * 2 >= map->capacity)
		strmap__grow(arena, map);
	slot = strmap__slot(map, key);
	map->count += !slot->key;
	*slot = (struct strmap_slot){ key, value };
}
