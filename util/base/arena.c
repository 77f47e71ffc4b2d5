// SPDX-License-Identifier: GPL-2.0
#include "util/base/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "util/base/memory.h"
#include "util/base/strbuf.h"

/* Under ASan every object gets a block of its own, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCK_SIZE 0
#else
#define BLOCK_SIZE 65536
#endif
/* Many arenas live for one call, and zeroing a whole block would cost more than the call. */
#define FIRST_BLOCK_SIZE 512

struct arena_block {
	struct arena_block *next;
	size_t size;
	max_align_t memory[];
};

struct arena_cleanup {
	struct arena_cleanup *next;
	void (*release)(void *object);
	void *object;
};

static void *arena__add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = xcalloc(1, sizeof(*block) + size);

	block->next = arena->blocks;
	block->size = size;
	arena->blocks = block;
	return block->memory;
}

void *arena__alloc(struct arena *arena, size_t count, size_t size)
{
	size_t bytes;
	void *memory;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
		out_of_memory();
	if (bytes + 1 > BLOCK_SIZE / 4)
		return arena__add_block(arena, bytes);
	bytes = (bytes + 15) & ~(size_t)15;
	if (!arena->next || bytes > arena->left) {
		size_t last = arena->blocks ? arena->blocks->size : 0;
		size_t grown = 2 * MAX(last, bytes) + FIRST_BLOCK_SIZE;

		arena->left = grown > BLOCK_SIZE ? BLOCK_SIZE : grown;
		arena->next = arena__add_block(arena, arena->left);
	}
	memory = arena->next;
	arena->next += bytes;
	arena->left -= bytes;
	return memory;
}

char *arena__strndup(struct arena *arena, const char *text, size_t length)
{
	length = strnlen(text, length);
	return memcpy(arena__alloc(arena, length + 1, 1), text, length);
}

char *arena__strdup(struct arena *arena, const char *text)
{
	return arena__strndup(arena, text, strlen(text));
}

char *arena__printf(struct arena *arena, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	return arena__strdup(arena, strbuf__str(&text));
}

void arena__on_release(struct arena *arena, void (*release)(void *object), void *object)
{
	struct arena_cleanup *cleanup = arena__new(arena, struct arena_cleanup);

	*cleanup = (struct arena_cleanup){ arena->cleanups, release, object };
	arena->cleanups = cleanup;
}

void arena__release(struct arena *arena)
{
	for (struct arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
		cleanup->release(cleanup->object);
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
	*arena = (struct arena){};
}
