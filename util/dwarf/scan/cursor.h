/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SCAN_CURSOR_H
#define PERF_DWARF_SCAN_CURSOR_H

#include "util/base/bytes.h"

/* Reads untrusted bytes. Past the end it gives zeros and remembers that it has failed. */
struct cursor {
	const u8 *at;
	const u8 *end;
	bool is_big_endian;
	bool has_failed;
};

static inline size_t cursor__left(const struct cursor *cursor)
{
	return cursor->end - cursor->at;
}

static inline void cursor__fail(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->has_failed = true;
}

static inline bool cursor__skip(struct cursor *cursor, u64 size)
{
	if (size > cursor__left(cursor)) {
		cursor__fail(cursor);
		return false;
	}
	cursor->at += size;
	return true;
}

/* Moves the end to @size bytes ahead. */
static inline void cursor__limit(struct cursor *cursor, u64 size)
{
	if (size > cursor__left(cursor))
		cursor__fail(cursor);
	else
		cursor->end = cursor->at + size;
}

static inline u64 cursor__number(struct cursor *cursor, size_t size)
{
	const u8 *bytes = cursor->at;

	return cursor__skip(cursor, size) ? load_number(bytes, size, cursor->is_big_endian) : 0;
}

/* Also steps over a signed one. */
static inline u64 cursor__uleb(struct cursor *cursor)
{
	u64 value = 0;

	if (cursor->at < cursor->end && *cursor->at < 0x80)
		return *cursor->at++;
	for (unsigned int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
		u8 byte = *cursor->at++;

		value |= (u64)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor__fail(cursor);
	return 0;
}

static inline const char *cursor__string(struct cursor *cursor)
{
	const u8 *start = cursor->at, *nul = memchr(start, 0, cursor__left(cursor));

	if (!nul) {
		cursor__fail(cursor);
		return "";
	}
	cursor->at = nul + 1;
	return (const char *)start;
}

/* Reads the length that opens a unit or a table, and ends the cursor there. Gives 4 or 8. */
static inline u8 cursor__enter(struct cursor *cursor)
{
	u64 length = cursor__number(cursor, 4);
	u8 offset_size = length == 0xffffffff ? 8 : 4;

	cursor__limit(cursor, offset_size == 8 ? cursor__number(cursor, 8) : length);
	return offset_size;
}

#endif
