// SPDX-License-Identifier: GPL-2.0
#include "util/base/spans.h"

#include <sys/param.h>

void spans__add(struct arena *arena, struct spans *spans, u64 first, u64 last, size_t number)
{
	vec__push(arena, &spans->all, (struct span){ first, last, .number = number });
	spans->is_sorted = false;
}

static int compare_spans(const void *a, const void *b)
{
	return COMPARE(((const struct span *)a)->first, ((const struct span *)b)->first);
}

static void spans__sort(struct spans *spans)
{
	u64 reach = 0;

	vec__sort(&spans->all, compare_spans);
	vec_for_each(span, &spans->all) {
		reach = MAX(reach, span->last);
		span->reach = reach;
	}
	spans->is_sorted = true;
}

/* How many start at or before @position. */
static size_t spans__count_up_to(struct spans *spans, u64 position)
{
	size_t low = 0, high = spans->all.count;

	if (!spans->is_sorted)
		spans__sort(spans);
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (spans->all.items[middle].first <= position)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

u64 spans__distance(struct spans *spans, u64 position)
{
	size_t count = spans__count_up_to(spans, position);
	u64 distance = UINT64_MAX;

	if (count)
		distance = position - MIN(position, spans->all.items[count - 1].reach);
	if (count < spans->all.count)
		distance = MIN(distance, spans->all.items[count].first - position);
	return distance;
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

void spans__near(struct spans *spans, u64 position, u64 distance, struct arena *arena,
		 struct span_numbers *numbers)
{
	u64 low = position - MIN(position, distance);
	size_t i = spans__count_up_to(spans, position + MIN(UINT64_MAX - position, distance));
	size_t kept = 0;

	while (i-- && spans->all.items[i].reach >= low) {
		if (spans->all.items[i].last >= low)
			vec__push(arena, numbers, spans->all.items[i].number);
	}
	vec__sort(numbers, compare_numbers);
	vec_for_each(number, numbers) {
		if (!kept || numbers->items[kept - 1] != *number)
			numbers->items[kept++] = *number;
	}
	numbers->count = kept;
}
