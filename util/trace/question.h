/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_QUESTION_H
#define PERF_TRACE_QUESTION_H

#include "util/syntax/spec.h"

/* What --by, --sum and --hist ask for. */

#define MAX_KEYS 16

enum column_kind {
	COLUMN_VALUE, /* an expression, which becomes an argument of each probe */
	COLUMN_PROBE,
	COLUMN_COMM,
	COLUMN_PID,
	COLUMN_TID,
	COLUMN_CPU,
	COLUMN_CALLER,
	COLUMN_STACK,
	COLUMN_DURATION,
};

struct column {
	enum column_kind kind;
	const char *text; /* as typed */
	struct probe_argument argument;
	bool is_at_end; /* of a call */
	bool is_result;
	bool is_signed; /* a measure, at some probe */
};

enum measure {
	MEASURE_SUM,
	MEASURE_SPREAD,
	MEASURE_COUNT
};

struct table_question {
	VEC(struct column) keys;
	struct column *measures[MEASURE_COUNT]; /* each may be NULL */
	bool with_user_stacks;			/* also at a probe in the kernel */
	bool is_summary;			/* it only serves --summary -q */
};

#define NO_SOURCE ((size_t)-1)

/* Where the hits of one probe have the columns; each may be NO_SOURCE. */
struct column_sources {
	size_t keys[MAX_KEYS];		/* an argument, or the datum of a caller; else 0 */
	size_t measures[MEASURE_COUNT]; /* a datum */
	const char *inlined_function; /* whose copy the probe is in, as a frame is named; or NULL */

	/* If the kernel counts them */
	size_t tallied_measures; /* as struct tally_rule has them */
	bool awaits_end;	 /* they are the entries of calls, which count at their ends */
	bool is_of_one_process;	 /* each process has tallies of its own */
};

struct table_options {
	struct strings keys; /* each is a list with commas */
	struct strings measures[MEASURE_COUNT];
	u64 top; /* 0 for all */
	bool is_folded;
	u64 interval; /* in nanoseconds; 0 for none */
};

bool table_options__are_given(const struct table_options *options);

/* @with_chains is -g. */
struct error *question__parse(struct arena *arena, const struct table_options *options,
			      bool with_chains, struct table_question **result);

/* By probe, with the durations. */
struct table_question *question__for_summary(struct arena *arena);

bool question__has(const struct table_question *question, enum column_kind kind);

/* Whether it asks for something that only the end of a call tells. */
bool question__needs_end(const struct table_question *question);

/*
 * Appends the arguments that @spec must read. Those that need a call's end go to @at_end, unless
 * @spec is on the return itself.
 */
void question__extend(const struct table_question *question, struct arena *arena,
		      struct probe_spec *spec, struct probe_spec *at_end);

#endif
