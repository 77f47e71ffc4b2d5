/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_BYTES_H
#define PERF_BASE_BYTES_H

#include <endian.h>
#include <string.h>

#include "util/base/compiler.h"

/* Numbers of 1 to 8 bytes in a file's byte order, at any alignment. */

static inline u64 load_number(const u8 *bytes, size_t size, bool is_big_endian)
{
	u64 value = 0;
	u32 word;

	if (size == sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		return is_big_endian ? be32toh(word) : le32toh(word);
	}
	if (size == sizeof(value)) {
		memcpy(&value, bytes, sizeof(value));
		return is_big_endian ? be64toh(value) : le64toh(value);
	}
	for (size_t i = 0; i < size; i++)
		value |= (u64)bytes[is_big_endian ? size - 1 - i : i] << (8 * i);
	return value;
}

static inline s64 sign_extend(u64 value, unsigned int bits)
{
	return (s64)(value << (64 - bits)) >> (64 - bits);
}

static inline void store_number(u8 *bytes, size_t size, bool is_big_endian, u64 value)
{
	if (size == sizeof(u32)) {
		u32 word = is_big_endian ? htobe32(value) : htole32(value);

		memcpy(bytes, &word, sizeof(word));
	} else if (size == sizeof(value)) {
		value = is_big_endian ? htobe64(value) : htole64(value);
		memcpy(bytes, &value, sizeof(value));
	} else {
		for (size_t i = 0; i < size; i++)
			bytes[is_big_endian ? size - 1 - i : i] = (u8)(value >> (8 * i));
	}
}

#endif
