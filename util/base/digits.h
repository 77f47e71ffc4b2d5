/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_DIGITS_H
#define PERF_BASE_DIGITS_H

#include "util/base/strbuf.h"

/* Numbers for the lines that are printed by the million, at a fraction of the cost of printf(). */

static inline void strbuf__pad(struct strbuf *text, size_t length, size_t width)
{
	static const char spaces[] = "                                ";

	while (length < width) {
		size_t count =
			width - length < sizeof(spaces) ? width - length : sizeof(spaces) - 1;

		strbuf__add_bytes(text, spaces, count);
		length += count;
	}
}

/* Right-aligned in @width, which is at most 20. */
static inline void strbuf__add_digits(struct strbuf *text, u64 value, unsigned int base, int width,
				      char fill)
{
	char digits[24], *end = digits + sizeof(digits), *start = end;

	do {
		*--start = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);
	while (end - start < width)
		*--start = fill;
	strbuf__add_bytes(text, start, end - start);
}

static inline void strbuf__add_signed(struct strbuf *text, s64 value, int width)
{
	if (value < 0)
		strbuf__addf(text, "%*lld", width, value);
	else
		strbuf__add_digits(text, value, 10, width, ' ');
}

static inline void strbuf__add_hex(struct strbuf *text, u64 value)
{
	strbuf__add_bytes(text, "0x", 2);
	strbuf__add_digits(text, value, 16, 0, ' ');
}

#endif
