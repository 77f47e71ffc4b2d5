/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_ARENA_H
#define PERF_BASE_ARENA_H

#include "util/base/compiler.h"

/* Memory and resources that are all released together. All zeros is an empty arena. */
struct arena {
	struct arena_block *blocks;
	struct arena_cleanup *cleanups;
	char *next;
	size_t left;
};

void arena__release(struct arena *arena);

/* Declares one that is released at the end of its scope. */
#define ARENA(name) struct arena name __cleanup(arena__release) = {}

/* Zeroed, and never NULL: see memory.h. */
void *arena__alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define arena__new(arena, type) ((type *)arena__alloc(arena, 1, sizeof(type)))

char *arena__strdup(struct arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena__strndup(struct arena *arena, const char *text, size_t length)
	__attribute__((returns_nonnull));
__printf(2, 3) char *arena__printf(struct arena *arena, const char *format, ...)
	__attribute__((returns_nonnull));

/* Has @release called on @object when the arena goes; the last one registered runs first. */
void arena__on_release(struct arena *arena, void (*release)(void *object), void *object);

#endif
