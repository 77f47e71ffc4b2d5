/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_INTERVALS_H
#define PERF_BASE_INTERVALS_H

#include "util/base/vec.h"

/* Numbered ranges that may overlap, searched by position. All zeros is the empty set. */
struct intervals {
	VEC(struct interval {
		u64 first;
		u64 last;
		u64 reach; /* the greatest @last up to here */
		size_t number;
	})
	all;
	bool is_sorted;
};

DEFINE_VEC(interval_numbers, size_t);

/* Both @first and @last belong to the interval. Several intervals may have one @number. */
void intervals__add(struct arena *arena, struct intervals *intervals, u64 first, u64 last,
		    size_t number);

/* How far @position is from the nearest interval: 0 inside one, UINT64_MAX if there is none. */
u64 intervals__distance(struct intervals *intervals, u64 position);

/* Adds the numbers of those within @distance of @position. @numbers ends up sorted and unique. */
void intervals__near(struct intervals *intervals, u64 position, u64 distance, struct arena *arena,
		     struct interval_numbers *numbers);

#endif
