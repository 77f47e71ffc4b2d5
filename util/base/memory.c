// SPDX-License-Identifier: GPL-2.0
#include "util/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void out_of_memory(void)
{
	fputs("  Error: Out of memory.\n", stderr);
	_Exit(1);
}

void *xcalloc(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size ?: 1);

	if (!memory)
		out_of_memory();
	return memory;
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	void *memory = reallocarray(old, count ?: 1, size ?: 1);

	if (!memory)
		out_of_memory();
	return memory;
}

void free_pointee(void *pointer_to_pointer)
{
	free(*(void **)pointer_to_pointer);
}
