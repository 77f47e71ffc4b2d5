/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_INDEX_STORE_H
#define PERF_INDEX_STORE_H

#include <stdbool.h>
#include <sys/uio.h>

/*
 * The folder of index files, $XDG_CACHE_HOME/perf-probe. Only what the effective user owns and
 * nobody else may write is used. Nothing here fails: without the folder, work is done again.
 */

/* A descriptor to read the file from, or -1. */
int index_store__open(const char *name);

/* Replaces the file atomically, and evicts the least recently used to stay within the limits. */
void index_store__save(const char *name, const struct iovec *parts, int count);

/*
 * A seal says that a file has been checked. It lies in the mtime and depends on the boot,
 * so a write breaks it, and so does a crash that may have lost some of the file.
 */
void index_store__seal(int fd);
bool index_store__is_sealed(int fd);

#endif
