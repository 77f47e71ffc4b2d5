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

/* All zeros is an empty one. Its arrays are large, and realloc() moves those without copying. */
struct name_index_builder {
	struct name_key *keys; /* with room for one in each slot */
	size_t key_count;
	struct name_link *links;
	size_t link_count;
	size_t link_capacity;
	struct name_slot *slots;
	size_t slot_count;
	size_t text_size;
};

/* Numbers must come in rising order. Repeats are dropped. */
void name_index_builder__add(struct name_index_builder *builder, const struct hashed_name *names,
			     size_t count, u32 number);

/* Fills an empty @content, and releases the builder. */
void name_index_builder__finish(struct name_index_builder *builder, struct strbuf *content);

/* Appends the numbers of the names that match, then sorts @found and drops its repeats. */
void name_index__find(struct index *index, struct arena *arena, struct name_pattern pattern,
		      struct numbers *found);

/* Appends the names that match, each once. */
void name_index__list(struct index *index, struct arena *arena, struct name_pattern pattern,
		      struct strings *found);

#endif
