/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_DECOMPRESS_H
#define PERF_BASE_DECOMPRESS_H

#include "util/base/error.h"

enum compression {
	COMPRESSION_NONE,
	COMPRESSION_GZIP,
	COMPRESSION_XZ,
	COMPRESSION_ZSTD
};

/* Judged by the first bytes. */
enum compression compression_of(const void *data, size_t size);

/* *@result is the caller's to free(). @name is for messages. */
struct error *decompress(const char *name, const void *data, size_t size, void **result,
			 size_t *result_size);

#endif
