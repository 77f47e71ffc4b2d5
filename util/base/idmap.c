// SPDX-License-Identifier: GPL-2.0
#include "util/base/idmap.h"

#include <stdlib.h>

#include "util/base/memory.h"

static size_t home_of(const struct idmap *map, u64 key)
{
	return (key * 0x9e3779b97f4a7c15ULL >> 32) & (map->capacity - 1);
}

static struct idmap_slot *find_slot(const struct idmap *map, u64 key)
{
	size_t at = home_of(map, key);

	while (map->slots[at].value && map->slots[at].key != key)
		at = (at + 1) & (map->capacity - 1);
	return &map->slots[at];
}

static void grow(struct idmap *map)
{
	struct idmap old = *map;

	map->capacity = old.capacity ? old.capacity * 2 : 64;
	map->slots = xcalloc(map->capacity, sizeof(*map->slots));
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.slots[i].value)
			*find_slot(map, old.slots[i].key) = old.slots[i];
	}
	free(old.slots);
}

void idmap__release(struct idmap *map, void (*release)(void *value))
{
	for (size_t i = 0; release && i < map->capacity; i++) {
		if (map->slots[i].value)
			release(map->slots[i].value);
	}
	free(map->slots);
	*map = (struct idmap){};
}

void *idmap__get(const struct idmap *map, u64 key)
{
	return map->count ? find_slot(map, key)->value : NULL;
}

void idmap__set(struct idmap *map, u64 key, void *value)
{
	struct idmap_slot *slot;

	if (map->count * 2 >= map->capacity)
		grow(map);
	slot = find_slot(map, key);
	map->count += !slot->value;
	*slot = (struct idmap_slot){ key, value };
}

void idmap__remove(struct idmap *map, u64 key)
{
	size_t at;

	if (!idmap__get(map, key))
		return;
	at = find_slot(map, key) - map->slots;
	map->slots[at].value = NULL;
	map->count--;
	/* The slots that follow may have been pushed past the one that is now free. */
	for (;;) {
		struct idmap_slot moved;

		at = (at + 1) & (map->capacity - 1);
		moved = map->slots[at];
		if (!moved.value)
			return;
		map->slots[at].value = NULL;
		*find_slot(map, moved.key) = moved;
	}
}
