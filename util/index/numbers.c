// SPDX-License-Identifier: GPL-2.0
#include "util/index/numbers.h"

#include "util/base/memory.h"

/* Flags beat sorting when at least one number in so many is present. */
#define DENSE_RATIO 64

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

static void sort_by_flags(struct numbers *numbers, u32 highest)
{
	bool *is_present __free = xcalloc(highest + 1ULL, sizeof(bool));

	vec_for_each(number, numbers)
		is_present[*number] = true;
	numbers->count = 0;
	for (u64 number = 0; number <= highest; number++) {
		if (is_present[number])
			numbers->items[numbers->count++] = number;
	}
}

void numbers__sort_unique(struct numbers *numbers)
{
	size_t kept = 0;
	u32 highest = 0;

	vec_for_each(number, numbers)
		highest = *number > highest ? *number : highest;
	if (highest / DENSE_RATIO < numbers->count) {
		sort_by_flags(numbers, highest);
		return;
	}
	vec__sort(numbers, compare_numbers);
	vec_for_each(number, numbers) {
		if (!kept || numbers->items[kept - 1] != *number)
			numbers->items[kept++] = *number;
	}
	numbers->count = kept;
}
