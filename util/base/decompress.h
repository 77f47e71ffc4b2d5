/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_DECOMPRESS_H
#define PERF_BASE_DECOMPRESS_H

#include "util/base/error.h"

enum compression {
	COMPRESSION_NONE,
	COMPRESSION_GZIP,
	COMPRESSION_XZ,
	COMPRESSION_ZSTD,
	COMPRESSION_ZLIB, /* has no magic number: only for decompress_into() */
};

/* Judged by the first bytes. */
enum compression compression_of(const void *data, size_t size);

/* Fails if @unpacked bytes are more than @packed ones may become. @name is for messages. */
struct error *check_unpacked_size(const char *name, u64 packed, u64 unpacked);

/* *@result is the caller's to free(). */
struct error *decompress(const char *name, const void *data, size_t size, void **result,
			 size_t *result_size);

/* For data that must unpack to exactly @result_size bytes. */
struct error *decompress_into(const char *name, enum compression compression, const void *data,
			      size_t size, void *result, size_t result_size);

#endif
