// SPDX-License-Identifier: GPL-2.0
#include "util/code/ppc-registers.h"

#define IS_ONE_OF(value, ...) \
	is_one_of(value, (const u16[]){ __VA_ARGS__ }, sizeof((u16[]){ __VA_ARGS__ }) / sizeof(u16))

static bool is_one_of(u32 value, const u16 *set, size_t count)
{
	while (count && set[count - 1] != value)
		count--;
	return count;
}

/* Arithmetic, loads and moves from special registers put their result in the first field. */
static bool sets_first_field(u32 word)
{
	u32 extended = word >> 1 & 0x3ff;

	if (word >> 26 == 4) /* maddhd, maddhdu, maddld */
		return IS_ONE_OF(word & 0x3f, 48, 49, 51);
	if (word >> 26 == 19) /* addpcis */
		return (extended & 31) == 2;
	if (word >> 26 != 31)
		return IS_ONE_OF(word >> 26, 7, 8, 12, 13, 14, 15, 32, 33, 34, 35, 40, 41, 42, 43,
				 58);
	return (extended & 31) == 15 ||
	       IS_ONE_OF(extended & 0x1ff, 8, 9, 10, 11, 40, 73, 75, 104, 136, 138, 200, 202, 232,
			 233, 234, 235, 265, 266, 267, 393, 425, 457, 459, 489, 491) ||
	       IS_ONE_OF(extended, 19, 21, 23, 53, 55, 87, 119, 128, 279, 311, 339, 341, 343, 373,
			 375, 532, 534, 755, 790);
}

/* Logic, shifts, and the loads and stores that update their base put it in the second. */
static bool sets_second_field(u32 word)
{
	if (word >> 26 == 58 || word >> 26 == 62)
		return (word & 3) == 1;
	if (word >> 26 != 31)
		return IS_ONE_OF(word >> 26, 20, 21, 23, 24, 25, 26, 27, 28, 29, 30, 33, 35, 37, 39,
				 41, 43, 45, 49, 51, 53, 55);
	return IS_ONE_OF(word >> 1 & 0x3ff, 24, 26, 27, 28, 53, 55, 58, 60, 119, 122, 124, 154, 181,
			 183, 186, 247, 252, 284, 311, 316, 373, 375, 378, 412, 439, 444, 476, 506,
			 508, 536, 538, 539, 567, 570, 631, 695, 759, 792, 794, 824, 826, 827, 890,
			 891, 922, 954, 986);
}

static u32 field_at(u32 word, unsigned int shift)
{
	return 1U << (word >> shift & 31);
}

u32 ppc_results(u32 word)
{
	return (sets_first_field(word) ? field_at(word, 21) : 0) |
	       (sets_second_field(word) ? field_at(word, 16) : 0);
}

/* Comparisons, branches, stores, floating point and moves to special registers. */
static bool sets_none(u32 word)
{
	if (word >> 26 == 31)
		return IS_ONE_OF(word >> 1 & 0x3ff, 0, 32, 144, 149, 151, 215, 407, 467);
	return IS_ONE_OF(word >> 26, 10, 11, 16, 18, 36, 38, 44, 48, 50, 52, 54, 59, 62, 63);
}

/* A prefix, a system call, or a load of several registers. */
static bool sets_unnamed(u32 word)
{
	if (word >> 26 == 31)
		return IS_ONE_OF(word >> 1 & 0x3ff, 276, 533, 597);
	return IS_ONE_OF(word >> 26, 1, 17, 46, 56);
}

u32 ppc_possible_results(u32 word)
{
	u32 results = ppc_results(word);

	if (results || sets_none(word))
		return results;
	return sets_unnamed(word) ? ~0U : field_at(word, 21) | field_at(word, 16);
}
