/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_MEMORY_H
#define PERF_BASE_MEMORY_H

#include "util/base/compiler.h"

/*
 * Allocation that cannot fail. Running out of memory is the one error that library code does not
 * return: it ends the process with a message. Sizes read from a file must be checked first.
 */
__noreturn void out_of_memory(void);
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);

void free_pointee(void *pointer_to_pointer);
#define __free __cleanup(free_pointee)

#endif
