// SPDX-License-Identifier: GPL-2.0
#include "util/replay/cause.h"

#include <sys/param.h>

#include "util/replay/alternative.h"

/* In forks: how far back a second test is sought. */
#define MAX_LOOKBACK 256

/* Of one "if". */
#define MAX_CONDITIONS 4

struct detective {
	struct arena *arena, *scratch;
	const struct cause_inquiry *inquiry;
	const struct machine_setting *setting;
	struct causes *causes;
	struct alternatives alternatives;
};

static void add_cause(struct detective *detective, struct cause cause,
		      const struct replay_machine *state)
{
	vec_for_each(known, detective->causes) {
		if (known->kind != cause.kind || known->line != cause.line ||
		    known->callee != cause.callee || known->argument != cause.argument)
			continue;
		if (state)
			machine__join(known->state, state);
		return;
	}
	if (state) {
		cause.state = arena__new(detective->arena, struct replay_machine);
		*cause.state = *state;
	}
	vec__push(detective->arena, detective->causes, cause);
}

static struct invocation *callee_of(const struct detective *detective, struct provenance from)
{
	return from.source == FROM_CALLEE ?
		       detective->inquiry->call->steps.items[from.index].callee :
		       NULL;
}

static struct cause cause_at(enum cause_kind kind, u32 line)
{
	return (struct cause){
		kind, line, NO_LINE, NO_LINE, NO_LINE, .unseen_call = NO_LINE, .doomed_at = NO_LINE
	};
}

static const struct body_line *line_of(const struct detective *detective, const struct fork *fork)
{
	return &detective->inquiry->body->lines.items[fork->line];
}

/* What the caller has passed, if the word is @from there; else NULL. */
static const u64 *argument_of(const struct detective *detective, struct provenance from)
{
	return from.source == FROM_CALLER && from.index < REPLAYED_REGISTERS ?
		       &detective->inquiry->call->entry->registers[from.index] :
		       NULL;
}

static bool has_same_result(const struct detective *detective, const struct invocation *callee)
{
	unsigned int result = detective->inquiry->body->target->arch->result_register;

	return callee->exit && !((callee->exit->registers[result] ^ detective->setting->result) &
				 low_bytes(MIN(detective->inquiry->result_size, 4U)));
}

static struct cause origin_of(const struct detective *detective, const struct word *word)
{
	static const enum cause_kind kinds[] = {
		[FROM_ANYWHERE] = CAUSE_UNKNOWN,      [FROM_CALLER] = CAUSE_ARGUMENT,
		[FROM_CODE] = CAUSE_UNKNOWN,	      [FROM_CALLEE] = CAUSE_CALLEE,
		[FROM_MEMORY] = CAUSE_MEMORY,	      [FROM_UNSEEN_CALLEE] = CAUSE_UNSEEN_CALLEE,
		[FROM_ARITHMETIC] = CAUSE_ARITHMETIC,
	};
	struct cause cause = cause_at(kinds[word->from.source], word->from.line);

	cause.callee = callee_of(detective, word->from);
	if (cause.callee && !cause.callee->has_failed && !has_same_result(detective, cause.callee))
		cause = cause_at(CAUSE_ARITHMETIC, cause.line);
	if (cause.kind == CAUSE_ARGUMENT)
		cause.argument = word->from.index;
	if (cause.kind == CAUSE_UNSEEN_CALLEE)
		cause.unseen_call = cause.line;
	return cause;
}

/*
 * Behind a test for one error, a compiler may load that error anew:
 *
 *	if (error == -ENOENT && may_retry)   <- @fork, which returns a constant
 *		goto again;
 *	return error;
 */
static struct invocation *callee_with_same_error(const struct detective *detective,
						 const struct fork *fork)
{
	u32 line = fork->line;

	for (int left = MAX_CONDITIONS; left && fork->arrivals.items->from->kind == FORK_BRANCH;
	     left--) {
		struct arrival_at_fork earlier = *fork->arrivals.items;
		const struct machine_flags *flags = &earlier.from->coded.flags;
		struct invocation *callee = callee_of(detective, flags->left.from);

		if (callee && callee->has_failed && has_same_result(detective, callee) &&
		    word__is_nonzero(&flags->right, flags->size) &&
		    word__is_known(&flags->right, flags->size) &&
		    word__admits(&flags->right, detective->setting->result, MIN(flags->size, 4U)))
			return alternatives__reach(&detective->alternatives, earlier, line) ?
				       NULL :
				       callee;
		fork = earlier.from;
	}
	return NULL;
}

static void add_test(struct detective *detective, struct arrival_at_fork arrival,
		     const struct fork *earlier, bool tests_flag)
{
	const struct fork *fork = arrival.from;
	const struct machine_flags *flags = &fork->coded.flags;
	const u64 *argument = argument_of(detective, flags->left.from);
	struct cause cause = cause_at(CAUSE_TEST, fork->line);

	cause.way = arrival.way;
	cause.made_at = alternatives__error(&detective->alternatives).line;
	cause.doomed_at = earlier ? earlier->line : NO_LINE;
	cause.tests_flag = tests_flag;
	if (line_of(detective, fork)->operation.test) {
		cause.compared_at = flags->line;
		cause.callee = callee_of(detective, flags->left.from)	       ?:
				       callee_of(detective, flags->right.from) ?:
				       callee_with_same_error(detective, fork);
		if (flags->left.from.source == FROM_UNSEEN_CALLEE &&
		    (word__is_as_made(&flags->left) || word__is_known(&flags->right, flags->size)))
			cause.unseen_call = flags->left.from.line;
		cause.is_of_whole_result =
			flags->left.from.source == FROM_CALLEE && word__is_as_made(&flags->left);
		if (flags->left.from.source == FROM_ARITHMETIC)
			cause.worked_out_at = flags->left.from.line;
		cause.sorts_error = argument && (s32)*argument < 0 && flags->size == sizeof(s32);
		cause.is_relay = argument && detective->inquiry->class == RESULT_POINTER &&
				 *argument == detective->setting->result;
		cause.argument = cause.is_relay ? flags->left.from.index : 0;
	}
	add_cause(detective, cause, &fork->seen);
}

/* Whether the last fork that could have led to success has set neither the error nor that word. */
static bool tests_untouched_word(struct detective *detective, const struct fork *fork)
{
	struct provenance tested = fork->coded.flags.left.from;
	struct arrival_at_fork earlier = *fork->arrivals.items;

	for (int left = MAX_LOOKBACK;
	     left && earlier.from->kind == FORK_BRANCH &&
	     alternatives__weigh(&detective->alternatives, earlier) != OUTCOME_SUCCESS;
	     left--)
		earlier = *earlier.from->arrivals.items;
	return !provenance__equal(tested, alternatives__error(&detective->alternatives)) &&
	       machine__holds(&earlier.from->coded, tested) &&
	       alternatives__has_error_at(&detective->alternatives, earlier.from);
}

/*
 * A jump or a move that constants have decided, and without which the error would not have been
 * made.
 */
static bool is_guard(struct detective *detective, struct arrival_at_fork arrival)
{
	struct alternatives *alternatives = &detective->alternatives;
	const struct body_line *line = line_of(detective, arrival.from);

	return (line->role == LINE_JUMP || line->operation.kind == OPERATION_CHOOSE) &&
	       (!alternatives__has_error_at(alternatives, arrival.from) ||
		alternatives__error_leads_straight(alternatives, arrival.from) ||
		tests_untouched_word(detective, arrival.from)) &&
	       alternatives__weigh_forced(alternatives, arrival) == OUTCOME_SUCCESS;
}

/* The last test before @fork that stood between the call and success. It may have no fork. */
static struct arrival_at_fork previous_hurdle(struct detective *detective, const struct fork *fork)
{
	for (int left = MAX_LOOKBACK; left && fork->arrivals.items->from->kind == FORK_BRANCH;
	     left--) {
		struct arrival_at_fork arrival = *fork->arrivals.items;

		if (alternatives__weigh(&detective->alternatives, arrival) == OUTCOME_SUCCESS ||
		    is_guard(detective, arrival))
			return arrival;
		fork = arrival.from;
	}
	return (struct arrival_at_fork){};
}

/* Whether what @guard tests was set only behind the fork @earlier. */
static bool sets_flag(const struct fork *earlier, const struct fork *guard)
{
	return !machine__holds(&earlier->coded, guard->coded.flags.left.from);
}

/* Whether @guard merely tests a flag that a conditional move has set, or an inlined callee. */
static bool is_told_outcome(struct detective *detective, const struct fork *guard)
{
	const struct cause_inquiry *inquiry = detective->inquiry;
	struct arrival_at_fork earlier = previous_hurdle(detective, guard);

	if (!earlier.from)
		return false;
	if (line_of(detective, earlier.from)->role != LINE_JUMP)
		return true;
	return inquiry->is_in_callee(inquiry->call, earlier.from->line, guard->line) &&
	       (sets_flag(earlier.from, guard) ||
		alternatives__reach(&detective->alternatives, earlier, guard->line));
}

/* A result that is worked out from a flag is older than its instruction. */
static bool loads_constant(const struct operation *operation)
{
	if (operation->kind == OPERATION_XOR)
		return is_like_operand(&operation->left, &operation->right);
	return operation->kind == OPERATION_MOVE && operation->left.place == PLACED_IN_CODE;
}

/*
 * The branch that leads straight to where the error is made has chosen that error, even if
 * its other side has the same result on this way:
 *
 *	if (code > known)
 *		return -EINVAL;
 *	if (is_first)		    which is true so far
 *		return -EINVAL;
 */
static bool precedes_another_guard(struct detective *detective, struct arrival_at_fork arrival,
				   const struct fork *next)
{
	struct alternatives *alternatives = &detective->alternatives;
	u32 made = alternatives__error(alternatives).line;

	return made != NO_LINE &&
	       loads_constant(&detective->inquiry->body->lines.items[made].operation) &&
	       alternatives__has_error_at(alternatives, next) &&
	       !alternatives__has_error_at(alternatives, arrival.from) &&
	       line_of(detective, arrival.from)->operation.test &&
	       !fork__is_decided(arrival.from, arrival.way.holds) &&
	       alternatives__could_succeed(alternatives, arrival);
}

/*
 * A branch whose other side only fails otherwise has chosen the error, if that was made after it.
 * If the error was there already, the branch may as well belong to a clean-up: both are kept.
 */
static bool settles(struct detective *detective, struct arrival_at_fork arrival,
		    const struct fork *next)
{
	const struct fork *fork = arrival.from, *earlier = NULL;
	struct provenance error = alternatives__error(&detective->alternatives);
	struct cause cause = cause_at(CAUSE_EXCEPTION, fork->line);
	const struct word *equal;
	enum outcome outcome;
	bool has_chosen, tests_flag;

	if (fork->kind == FORK_THROW) {
		cause.callee = detective->inquiry->call->steps.items[fork->step].callee;
		add_cause(detective, cause, NULL);
		return true;
	}
	if (fork->kind == FORK_ENTRY) {
		add_cause(detective, cause_at(CAUSE_ALWAYS, error.line), NULL);
		return true;
	}
	tests_flag = is_guard(detective, arrival) && !is_told_outcome(detective, fork);
	outcome = tests_flag ? OUTCOME_SUCCESS :
			       alternatives__weigh(&detective->alternatives, arrival);
	if (outcome == OUTCOME_SAME && precedes_another_guard(detective, arrival, next))
		outcome = OUTCOME_OTHER_FAILURE;
	has_chosen = outcome == OUTCOME_OTHER_FAILURE &&
		     !alternatives__has_error_at(&detective->alternatives, fork);
	if (has_chosen || tests_flag)
		earlier = previous_hurdle(detective, fork).from;
	if (tests_flag && earlier && !sets_flag(earlier, fork))
		earlier = NULL;
	if (outcome != OUTCOME_SAME)
		add_test(detective, arrival, earlier, tests_flag);
	if (outcome == OUTCOME_SUCCESS && (equal = find_equal_result(arrival)))
		add_cause(detective, origin_of(detective, equal), NULL);
	return outcome == OUTCOME_SUCCESS || has_chosen;
}

static void find_tests(struct detective *detective, struct fork *end)
{
	VEC(struct fork *) pending = {};

	detective->alternatives =
		(struct alternatives){ detective->inquiry, detective->scratch, end };
	vec__push(detective->scratch, &pending, end);
	while (pending.count) {
		const struct fork *fork = pending.items[--pending.count];

		vec_for_each(arrival, &fork->arrivals) {
			const struct fork *earlier = arrival->from->walked_from;

			if (settles(detective, *arrival, fork) ||
			    (earlier && provenance__equal(fork__result(earlier)->from,
							  fork__result(end)->from)))
				continue;
			arrival->from->walked_from = end;
			vec__push(detective->scratch, &pending, arrival->from);
		}
	}
	idmap__release(&detective->alternatives.known, NULL);
}

/*
 * A word that a test has found equal to a constant may stand for that constant. Zero often does:
 *
 *	if (!item)		      if (status == FULL)
 *		return NULL;		      flush();
 *				      return status;
 */
static bool is_handed_on(const struct detective *detective, const struct fork *end,
			 const struct invocation *callee)
{
	const struct word *word = fork__result(end);

	if (callee && callee->has_failed)
		return true;
	return word->from.source != FROM_CODE &&
	       word__is_nonzero(word, detective->inquiry->result_size) &&
	       (callee || is_returned_either_way(end));
}

static void explain_end(struct detective *detective, struct fork *end)
{
	const struct word *word = fork__result(end);
	unsigned int size = detective->inquiry->result_size;
	struct cause cause = origin_of(detective, word);

	if (!word__admits(word, detective->setting->result, size))
		add_cause(detective, cause_at(CAUSE_UNKNOWN, cause.line), NULL);
	else if (word__is_known(word, size) && !is_handed_on(detective, end, cause.callee))
		find_tests(detective, end);
	else
		add_cause(detective, cause, NULL);
}

/* Where all functions are probed, a patched call that was not seen leads nowhere. */
static void drop_empty_calls(const struct cause_inquiry *inquiry, struct causes *causes)
{
	size_t kept = 0;

	vec_for_each(cause, causes) {
		if (cause->unseen_call == NO_LINE ||
		    inquiry->body->lines.items[cause->unseen_call].idiom != CALL_PATCHED)
			causes->items[kept++] = *cause;
	}
	causes->count = kept ?: causes->count;
}

static bool replay(struct detective *detective, struct coverage coverage)
{
	ARENA(scratch);
	struct paths paths = { &scratch, detective->setting, detective->inquiry->call, &coverage };

	detective->scratch = &scratch;
	paths__replay(&paths);
	for (size_t i = 0; !paths.is_cut && i < paths.ends.count; i++)
		explain_end(detective, paths.ends.items[i]);
	detective->scratch = NULL;
	if (coverage.has_pointer_calls)
		drop_empty_calls(detective->inquiry, detective->causes);
	return paths.ends.count || paths.is_cut;
}

void find_causes(struct arena *arena, const struct cause_inquiry *inquiry, struct causes *causes)
{
	const struct invocation *call = inquiry->call;
	struct machine_setting *setting = arena__new(arena, struct machine_setting);
	struct detective detective = { arena, NULL, inquiry, setting, causes };
	struct coverage coverage = inquiry->coverage;

	*setting = (struct machine_setting){
		inquiry->body,
		call->position,
		call->bias,
		call->exit->registers[inquiry->body->target->arch->result_register],
		inquiry->result_size,
		.call = call
	};
	vec_for_each(step, &call->steps) {
		if (step->callee && step->callee->result && step->callee->result != RESULT_RELAYED)
			vec__push(arena, &setting->helpers, step->callee);
	}
	if (replay(&detective, coverage) || !coverage.has_pointer_calls)
		return;
	/* Some pointer has led to a function that cannot be probed. */
	coverage.has_pointer_calls = false;
	replay(&detective, coverage);
}
