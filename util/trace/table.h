/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TABLE_H
#define PERF_TRACE_TABLE_H

#include "util/base/json.h"
#include "util/trace/tracer-plan.h"

/* The answer to a question: hits in groups. Two hits are of one group if their keys print alike. */

/* One value of one key. */
struct cell {
	const char *text;
	struct json json;      /* with --json, an object whose member "" is the value */
	struct strings frames; /* of a stack, innermost first */
};

/* One for each key; NULL where the hit cannot tell. */
struct cells {
	const struct cell *of[MAX_KEYS];
};

struct group {
	struct cells cells;
	const char *name; /* their texts, joined */
	u64 count;
	u64 sum, summed;  /* the second is how many hits had a number */
	double rough_sum; /* is within 2^32 for each hit, and does not wrap around */
	struct distribution spread;
};

/* What some hits of one group add to it. */
struct group_share {
	u64 count;
	u64 sum, summed;
	double rough_sum;
	struct bucket spread; /* may be empty */
};

struct table {
	struct arena *arena;
	const struct tracer_plan *plan; /* with the question */
	struct stream *stream;
	bool wants_json;

	VEC(struct group *) groups;
	struct strmap groups_by_name;
	struct strmap cells[MAX_KEYS];
	u64 unplaced;		 /* hits that are in no group, because there was no room */
	bool has_overrun_buffer; /* for some, that was in the buffer for the first of their group */
};

/* Fills those of @cells that @hit tells, which is a plain hit, a call's entry or its end. */
void table__read_keys(struct table *table, const struct hit *hit, struct cells *cells);

void table__add(struct table *table, struct cells cells, struct group_share share);

/* One hit or call, as tracer.h hands it over. */
void table__add_line(struct table *table, const struct hit *hit, const struct call_end *end);

/* The sum, also where that does not fit @group->sum: then it is rough and *@is_exact is false. */
double group__sum(const struct group *group, bool is_signed, bool *is_exact);

/* Largest first, and those without a hit last. Returns how many have one. */
size_t table__sort(struct table *table);

/* Starts the counts again. */
void table__clear(struct table *table);

#endif
