// SPDX-License-Identifier: GPL-2.0
#include "util/base/intervals.h"

#include <sys/param.h>

void intervals__add(struct arena *arena, struct intervals *intervals, u64 first, u64 last,
		    size_t number)
{
	vec__push(arena, &intervals->all, (struct interval){ first, last, .number = number });
	intervals->is_sorted = false;
}

static int compare_intervals(const void *a, const void *b)
{
	return COMPARE(((const struct interval *)a)->first, ((const struct interval *)b)->first);
}

static void intervals__sort(struct intervals *intervals)
{
	u64 reach = 0;

	vec__sort(&intervals->all, compare_intervals);
	vec_for_each(interval, &intervals->all) {
		reach = MAX(reach, interval->last);
		interval->reach = reach;
	}
	intervals->is_sorted = true;
}

/* How many start at or before @position. */
static size_t intervals__count_up_to(struct intervals *intervals, u64 position)
{
	size_t low = 0, high = intervals->all.count;

	if (!intervals->is_sorted)
		intervals__sort(intervals);
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (intervals->all.items[middle].first <= position)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

u64 intervals__distance(struct intervals *intervals, u64 position)
{
	size_t count = intervals__count_up_to(intervals, position);
	u64 distance = UINT64_MAX;

	if (count)
		distance = position - MIN(position, intervals->all.items[count - 1].reach);
	if (count < intervals->all.count)
		distance = MIN(distance, intervals->all.items[count].first - position);
	return distance;
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

void intervals__near(struct intervals *intervals, u64 position, u64 distance, struct arena *arena,
		     struct interval_numbers *numbers)
{
	u64 low = position - MIN(position, distance);
	size_t i =
		intervals__count_up_to(intervals, position + MIN(UINT64_MAX - position, distance));
	size_t kept = 0;

	while (i-- && intervals->all.items[i].reach >= low) {
		if (intervals->all.items[i].last >= low)
			vec__push(arena, numbers, intervals->all.items[i].number);
	}
	vec__sort(numbers, compare_numbers);
	vec_for_each(number, numbers) {
		if (!kept || numbers->items[kept - 1] != *number)
			numbers->items[kept++] = *number;
	}
	numbers->count = kept;
}
