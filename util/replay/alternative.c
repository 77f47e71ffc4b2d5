// SPDX-License-Identifier: GPL-2.0
#include "util/replay/alternative.h"

#include <sys/param.h>

#define ERROR_POINTER_BITS (~0xfffULL)

/* So many of the branches before an error was made are tried as ways around it. */
#define MAX_PARTINGS 4

struct scales {
	const struct cause_inquiry *inquiry;
	enum outcome outcome; /* the weightiest so far */
};

static bool is_failure(const struct cause_inquiry *inquiry, const struct word *word)
{
	unsigned int size = inquiry->result_size;
	struct word zero = word__exact(0);

	if (inquiry->class == RESULT_POINTER)
		return word__compare(TEST_EQUAL, word, &zero, size) > 0 ||
		       (word->bits & ERROR_POINTER_BITS) == ERROR_POINTER_BITS;
	return inquiry->class == RESULT_NUMBER &&
	       (word__compare(TEST_NEGATIVE, word, &zero, MIN(size, 4U)) > 0 ||
		(word->from.source == FROM_UNSEEN_CALLEE && word__is_nonzero(word, size)));
}

static bool weigh_end(void *state, const struct fork *end)
{
	struct scales *scales = state;
	const struct cause_inquiry *inquiry = scales->inquiry;
	const struct word *word = fork__result(end);
	enum outcome outcome = OUTCOME_SUCCESS;

	if (word__is_known(word, inquiry->result_size) &&
	    word__admits(word, end->coded.setting->result, inquiry->result_size))
		outcome = OUTCOME_SAME;
	else if (inquiry->call->has_failed && is_failure(inquiry, word))
		outcome = OUTCOME_OTHER_FAILURE;
	scales->outcome = MAX(scales->outcome, outcome);
	return outcome == OUTCOME_SUCCESS;
}

static enum outcome weigh(const struct alternatives *alternatives,
			  void (*explore)(struct paths *, const struct fork *, struct way),
			  struct arrival_at_fork at, const bool *is_barred)
{
	struct scales scales = { alternatives->inquiry };
	ARENA(scratch);
	struct paths paths = { &scratch, at.from->coded.setting, .is_barred = is_barred,
			       .suffices = weigh_end, .state = &scales };

	explore(&paths, at.from, at.way);
	return MAX(scales.outcome, paths.is_cut ? OUTCOME_UNSURE : OUTCOME_SAME);
}

static bool *make_marks(struct arena *arena, const struct alternatives *alternatives)
{
	return arena__alloc(arena, alternatives->inquiry->body->lines.count, sizeof(bool));
}

/* Those that were passed only before the error was made. */
static const bool *forks_before_error(struct alternatives *alternatives)
{
	bool *is_behind;
	ARENA(scratch);

	if (alternatives->is_before_error)
		return alternatives->is_before_error;
	alternatives->is_before_error = make_marks(alternatives->arena, alternatives);
	is_behind = make_marks(&scratch, alternatives);
	for (const struct fork *fork = alternatives->end; fork->arrivals.count;) {
		fork = fork->arrivals.items->from;
		is_behind[fork->line] |= alternatives__has_error_at(alternatives, fork);
		alternatives->is_before_error[fork->line] = !is_behind[fork->line];
	}
	return alternatives->is_before_error;
}

/* Whether a call that goes another way at @parting can still go the way @taken, and succeed. */
static bool is_way_of_success_too(struct alternatives *alternatives, struct arrival_at_fork taken,
				  struct arrival_at_fork parting)
{
	ARENA(scratch);
	struct paths paths = { &scratch, taken.from->coded.setting };

	paths__imagine(&paths, parting.from, parting.way);
	vec_for_each(again, &paths.pending) {
		struct arrival_at_fork later = { *again, taken.way };

		if ((*again)->line == taken.from->line &&
		    !fork__is_decided(*again, !taken.way.holds) &&
		    weigh(alternatives, paths__force, later, forks_before_error(alternatives)) ==
			    OUTCOME_SUCCESS)
			return true;
	}
	return false;
}

/*
 *	out:
 *		if (is_stale)	    this could have led to success, but has not made the error
 *			goto retry;
 *		return error;
 */
static bool only_declines_retry(struct alternatives *alternatives, struct arrival_at_fork taken)
{
	return weigh(alternatives, paths__imagine, taken, forks_before_error(alternatives)) <
		       OUTCOME_UNSURE &&
	       is_way_of_success_too(alternatives, taken, taken);
}

/*
 *	if (has_hole)
 *		error = -ENOMEM;
 *	if (is_done)		    this returns what there is, which may be a success
 *		return error;
 */
static bool only_delivers(struct alternatives *alternatives, struct arrival_at_fork taken)
{
	struct arrival_at_fork parting = taken;

	if (alternatives__error_leads_straight(alternatives, taken.from))
		return false;
	while (parting.from->kind == FORK_BRANCH &&
	       alternatives__has_error_at(alternatives, parting.from))
		parting = *parting.from->arrivals.items;
	for (int left = MAX_PARTINGS; left && parting.from->kind == FORK_BRANCH; left--) {
		if (is_way_of_success_too(alternatives, taken, parting))
			return true;
		parting = *parting.from->arrivals.items;
	}
	return false;
}

static u64 key_of(struct arrival_at_fork taken)
{
	return machine__hash_errors(&taken.from->coded) +
	       ((u64)taken.way.line << 33 | (u64)taken.from->line << 1 | taken.way.holds);
}

static bool is_decided(struct arrival_at_fork taken)
{
	return taken.way.line == NO_LINE && fork__is_decided(taken.from, taken.way.holds);
}

static enum outcome weigh_once(struct alternatives *alternatives, struct arrival_at_fork taken)
{
	u64 key = ~key_of(taken) * (is_decided(taken) ? 1 : 3);
	enum outcome *outcome = idmap__get(&alternatives->known, key);

	if (outcome)
		return *outcome;
	outcome = arena__new(alternatives->arena, enum outcome);
	idmap__set(&alternatives->known, key, outcome);
	if (is_decided(taken)) {
		taken.way.holds = !taken.way.holds;
		return *outcome = weigh(alternatives, paths__force, taken, NULL);
	}
	*outcome = weigh(alternatives, paths__imagine, taken, NULL);
	if (*outcome != OUTCOME_SUCCESS || !alternatives__has_error_at(alternatives, taken.from))
		return *outcome;
	if (only_declines_retry(alternatives, taken))
		*outcome = OUTCOME_SAME;
	else if (only_delivers(alternatives, taken))
		*outcome = OUTCOME_UNSURE;
	return *outcome;
}

enum outcome alternatives__weigh(struct alternatives *alternatives, struct arrival_at_fork taken)
{
	return is_decided(taken) ? OUTCOME_SAME : weigh_once(alternatives, taken);
}

enum outcome alternatives__weigh_forced(struct alternatives *alternatives,
					struct arrival_at_fork taken)
{
	return is_decided(taken) ? weigh_once(alternatives, taken) : OUTCOME_SAME;
}

bool alternatives__could_succeed(const struct alternatives *alternatives,
				 struct arrival_at_fork taken)
{
	struct scales scales = { alternatives->inquiry };
	ARENA(scratch);
	bool *is_passed = make_marks(&scratch, alternatives);
	struct paths paths = { &scratch, taken.from->coded.setting, .heeds_flag = is_passed,
			       .suffices = weigh_end, .state = &scales };

	for (const struct fork *fork = alternatives->end;
	     fork != taken.from && fork->arrivals.count; fork = fork->arrivals.items->from)
		is_passed[fork->line] = true;
	paths__imagine(&paths, taken.from, taken.way);
	return scales.outcome == OUTCOME_SUCCESS;
}

bool alternatives__reach(const struct alternatives *alternatives, struct arrival_at_fork taken,
			 u32 line)
{
	ARENA(scratch);
	bool *is_barred = make_marks(&scratch, alternatives);
	struct paths paths = { &scratch, taken.from->coded.setting, .is_barred = is_barred };

	is_barred[taken.from->line] = true;
	paths__imagine(&paths, taken.from, taken.way);
	vec_for_each(fork, &paths.pending) {
		if ((*fork)->line == line)
			return true;
	}
	return false;
}

static bool returns_word(void *from, const struct fork *end)
{
	return provenance__equal(fork__result(end)->from, *(struct provenance *)from);
}

static bool returns_another_word(void *from, const struct fork *end)
{
	return !returns_word(from, end);
}

const struct word *find_equal_result(struct arrival_at_fork taken)
{
	const struct fork *fork = taken.from;
	const struct machine_setting *setting = fork->coded.setting;

	for (unsigned int i = 0; i < REPLAYED_REGISTERS; i++) {
		const struct word *word = &fork->coded.registers[i],
				  *seen = &fork->seen.registers[i];
		struct provenance from = word->from;
		ARENA(scratch);
		struct paths paths = { &scratch, setting, .suffices = returns_another_word,
				       .state = &from };

		if (from.source < FROM_CALLEE || word__is_known(word, setting->result_size) ||
		    provenance__equal(from, fork->coded.flags.left.from) ||
		    !word__is_known(seen, setting->result_size) ||
		    !word__admits(seen, setting->result, setting->result_size))
			continue;
		paths__imagine(&paths, fork, taken.way);
		if (paths.ends.count && !paths.is_done && !paths.is_cut)
			return word;
	}
	return NULL;
}

bool is_returned_either_way(const struct fork *end)
{
	struct provenance from = fork__result(end)->from;
	struct arrival_at_fork test = *end->arrivals.items;
	ARENA(scratch);
	struct paths paths = { &scratch, end->coded.setting, .suffices = returns_word,
			       .state = &from };

	while (test.from->kind == FORK_BRANCH &&
	       !provenance__equal(test.from->coded.flags.left.from, from))
		test = *test.from->arrivals.items;
	if (test.from->kind == FORK_BRANCH)
		paths__imagine(&paths, test.from, test.way);
	return paths.is_done;
}
