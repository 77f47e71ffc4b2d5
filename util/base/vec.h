/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_VEC_H
#define PERF_BASE_VEC_H

#include <stdlib.h>

#include "util/base/arena.h"

/* A growing array in an arena. All zeros is the empty one. A push may move the items. */
#define VEC(type)                \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}

/* The same, as a type with a name. */
#define DEFINE_VEC(name, type)                                        \
	struct name {                                                 \
		type *items; /* NOLINT(bugprone-macro-parentheses) */ \
		size_t count;                                         \
		size_t capacity;                                      \
	}

DEFINE_VEC(strings, const char *);

void *vec__resize(struct arena *arena, const void *items, size_t count, size_t capacity,
		  size_t item_size) __attribute__((returns_nonnull));
void *vec__grow(struct arena *arena, const void *items, size_t *capacity, size_t item_size)
	__attribute__((returns_nonnull));

/* Appends a value and gives a pointer to the copy. */
#define vec__push(arena, vec, ...)                                                             \
	({                                                                                     \
		typeof(vec) vec_ = (vec);                                                      \
		typeof(*vec_->items) item_ = (__VA_ARGS__);                                    \
		if (!vec_->items || vec_->count == vec_->capacity)                             \
			vec_->items =                                                          \
				vec__grow(arena, vec_->items, &vec_->capacity, sizeof(item_)); \
		vec_->items[vec_->count] = item_;                                              \
		&vec_->items[vec_->count++];                                                   \
	})

/* Makes room for @extra more items at once. */
#define vec__reserve(arena, vec, extra)                         \
	((vec)->items =                                         \
		 vec__resize(arena, (vec)->items, (vec)->count, \
			     (vec)->capacity = (vec)->count + (extra) + 1, sizeof(*(vec)->items)))

#define vec__sort(vec, compare)                                                                 \
	((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), compare) : \
			    (void)0)

/* Declares @item, a pointer to each item in turn. */
#define vec_for_each(item, vec)                            \
	for (typeof(*(vec)->items) *(item) = (vec)->items; \
	     (item) && (item) < (vec)->items + (vec)->count; (item)++)

bool strings__contains(const struct strings *strings, const char *text);
void strings__sort_unique(struct strings *strings);

/* Cuts @text in place at runs of @separators and appends the pieces. */
void strings__split(struct arena *arena, char *text, const char *separators,
		    struct strings *pieces);
const char *strings__join(struct arena *arena, const struct strings *strings,
			  const char *separator);

#endif
