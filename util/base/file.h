/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_FILE_H
#define PERF_BASE_FILE_H

#include "util/base/arena.h"
#include "util/base/error.h"

void close_descriptor(const int *fd);
#define __close __cleanup(close_descriptor)

/* Raises the limit on open files as far as it goes. */
void allow_many_descriptors(void);

/* Reads to the end, so it suits procfs too. The text is terminated; @size may be NULL. */
struct error *file__read(struct arena *arena, const char *path, char **text, size_t *size);
struct error *file__read_fd(struct arena *arena, int fd, const char *name, char **text,
			    size_t *size);

bool file__exists(const char *path);

/* Returns how many bytes were written. If that is not all, errno says why. */
size_t file__write_at(int fd, const void *bytes, size_t size, u64 offset);

#endif
