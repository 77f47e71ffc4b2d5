/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_SPANS_H
#define PERF_BASE_SPANS_H

#include "util/base/vec.h"

/* Numbered ranges that may overlap, searched by position. All zeros is the empty set. */
struct spans {
	VEC(struct span {
		u64 first;
		u64 last;
		u64 reach; /* the greatest @last up to here */
		size_t number;
	})
	all;
	bool is_sorted;
};

DEFINE_VEC(span_numbers, size_t);

/* Both @first and @last belong to the span. Several spans may have one @number. */
void spans__add(struct arena *arena, struct spans *spans, u64 first, u64 last, size_t number);

/* How far @position is from the nearest span: 0 inside one, UINT64_MAX if there is none. */
u64 spans__distance(struct spans *spans, u64 position);

/* Adds the numbers of those within @distance of @position. @numbers ends up sorted and unique. */
void spans__near(struct spans *spans, u64 position, u64 distance, struct arena *arena,
		 struct span_numbers *numbers);

#endif
