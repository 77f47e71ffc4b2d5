/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_ALTERNATIVE_H
#define PERF_REPLAY_ALTERNATIVE_H

#include "util/replay/cause.h"

/* What would have come of a call if one of its branches had gone another way. */

/* In order of how much it says against the way that was taken. */
enum outcome {
	OUTCOME_SAME,
	OUTCOME_OTHER_FAILURE,
	OUTCOME_UNSURE,
	OUTCOME_SUCCESS, /* possibly */
};

/* Of the ways to one end of a replay. Set the first three, and release @known. */
struct alternatives {
	const struct cause_inquiry *inquiry;
	struct arena *arena;
	const struct fork *end;

	struct idmap known;    /* outcomes, since a loop meets a branch again and again */
	bool *is_before_error; /* for each line */
};

static inline const struct word *fork__result(const struct fork *end)
{
	return &end->coded.registers[end->coded.setting->body->target->arch->result_register];
}

/* Where the result was made. */
static inline struct provenance alternatives__error(const struct alternatives *alternatives)
{
	return fork__result(alternatives->end)->from;
}

static inline bool alternatives__has_error_at(const struct alternatives *alternatives,
					      const struct fork *fork)
{
	return machine__holds(&fork->coded, alternatives__error(alternatives));
}

/* Whether @fork can be reached only from where the result was made. */
static inline bool alternatives__error_leads_straight(const struct alternatives *alternatives,
						      const struct fork *fork)
{
	return code_body__leads_straight(alternatives->inquiry->body,
					 alternatives__error(alternatives).line, fork->line);
}

/*
 * Of all other ways that the code allows. A clean-up that starts the work again does not count, and
 * a branch that successes take too is no more than unsure.
 */
enum outcome alternatives__weigh(struct alternatives *alternatives, struct arrival_at_fork taken);

/* Of the other side of a test that constants decide. */
enum outcome alternatives__weigh_forced(struct alternatives *alternatives,
					struct arrival_at_fork taken);

/* Whether another way could end in success, but for a flag that only that way tests. */
bool alternatives__could_succeed(const struct alternatives *alternatives,
				 struct arrival_at_fork taken);

/* Whether the last test of the word that @end returns has another way that returns it too. */
bool is_returned_either_way(const struct fork *end);

/*
 * The word that all other ways return, if in this call it had the result's value already; or NULL.
 *
 *	if (close(fd) < 0 && !error)   a compiler drops the second condition if error is 0 or -1
 *		error = -1;
 */
const struct word *find_equal_result(struct arrival_at_fork taken);

/* Whether another way leads to the fork at @line, without coming round to @taken again. */
bool alternatives__reach(const struct alternatives *alternatives, struct arrival_at_fork taken,
			 u32 line);

#endif
