// SPDX-License-Identifier: GPL-2.0
#include "util/base/vec.h"

#include "util/base/strbuf.h"
#include "util/base/string.h"

void *vec__grow(struct arena *arena, const void *items, size_t *capacity, size_t item_size)
{
	size_t grown_capacity = *capacity ? *capacity * 2 : 4;
	void *grown = arena__alloc(arena, grown_capacity, item_size);

	if (items)
		memcpy(grown, items, *capacity * item_size);
	*capacity = grown_capacity;
	return grown;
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
