// SPDX-License-Identifier: GPL-2.0
#include "util/base/vec.h"

#include "util/base/strbuf.h"
#include "util/base/string.h"

void *vec__resize(struct arena *arena, const void *items, size_t count, size_t capacity,
		  size_t item_size)
{
	void *resized = arena__alloc(arena, capacity, item_size);

	return items ? memcpy(resized, items, count * item_size) : resized;
}

void *vec__grow(struct arena *arena, const void *items, size_t *capacity, size_t item_size)
{
	size_t count = *capacity;

	*capacity = count ? count * 2 : 4;
	return vec__resize(arena, items, count, *capacity, item_size);
}

bool strings__contains(const struct strings *strings, const char *text)
{
	vec_for_each(item, strings) {
		if (streq(*item, text))
			return true;
	}
	return false;
}

void strings__sort_unique(struct strings *strings)
{
	size_t kept = 0;

	vec__sort(strings, compare_strings);
	vec_for_each(item, strings) {
		if (!kept || !streq(strings->items[kept - 1], *item))
			strings->items[kept++] = *item;
	}
	strings->count = kept;
}

void strings__split(struct arena *arena, char *text, const char *separators, struct strings *pieces)
{
	char *state;

	for (char *piece = strtok_r(text, separators, &state); piece;
	     piece = strtok_r(NULL, separators, &state))
		vec__push(arena, pieces, piece);
}

const char *strings__join(struct arena *arena, const struct strings *strings, const char *separator)
{
	STRBUF(text);

	vec_for_each(item, strings)
		strbuf__addf(&text, "%s%s", item == strings->items ? "" : separator, *item);
	return arena__strdup(arena, strbuf__str(&text));
}
