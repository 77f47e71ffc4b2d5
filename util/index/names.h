/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_INDEX_NAMES_H
#define PERF_INDEX_NAMES_H

#include "util/base/name-pattern.h"
#include "util/index/index.h"
#include "util/index/numbers.h"

/* The content of an index that leads from names to numbers, such as those of units. */

/* Hashed by whoever finds it, which may be another thread than the one that adds it. */
struct hashed_name {
	const char *text;
	u32 length;
	u32 hash;
};

struct hashed_name hashed_name(const char *text);

/* All zeros is an empty one. */
struct name_index_builder {
	struct arena arena;
	VEC(struct name_key) keys;
	VEC(struct name_link) links;
	struct name_slot *slots;
	size_t slot_count;
	size_t text_size;
};

/* Numbers must come in rising order. Repeats are dropped. */
void name_index_builder__add(struct name_index_builder *builder, struct hashed_name name,
			     u32 number);

/* Also releases the builder. */
void name_index_builder__finish(struct name_index_builder *builder, struct strbuf *content);

/* Appends the numbers of the names that match, then sorts @found and drops its repeats. */
void name_index__find(struct index *index, struct arena *arena, struct name_pattern pattern,
		      struct numbers *found);

/* Appends the names that match, each once. */
void name_index__list(struct index *index, struct arena *arena, struct name_pattern pattern,
		      struct strings *found);

#endif
