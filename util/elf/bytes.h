/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_BYTES_H
#define PERF_ELF_BYTES_H

#include "util/base/compiler.h"

/* Numbers of 1 to 8 bytes in a file's byte order, at any alignment. */

static inline u64 load_number(const u8 *bytes, size_t size, bool is_big_endian)
{
	u64 value = 0;

	for (size_t i = 0; i < size; i++)
		value |= (u64)bytes[is_big_endian ? size - 1 - i : i] << (8 * i);
	return value;
}

static inline void store_number(u8 *bytes, size_t size, bool is_big_endian, u64 value)
{
	for (size_t i = 0; i < size; i++)
		bytes[is_big_endian ? size - 1 - i : i] = (u8)(value >> (8 * i));
}

#endif
