// SPDX-License-Identifier: GPL-2.0
#include "util/replay/cause.h"

#include <sys/param.h>

#define ERROR_POINTER_BITS (~0xfffULL)

/* In order of how much it says against the way that was taken. */
enum outcome {
	OUTCOME_SAME,
	OUTCOME_OTHER_FAILURE,
	OUTCOME_UNSURE,
	OUTCOME_SUCCESS, /* possibly */
};

struct detective {
	struct arena *arena, *scratch;
	const struct cause_inquiry *inquiry;
	const struct machine_setting *setting;
	struct causes *causes;
	enum outcome outcome; /* the weightiest so far, while other ways are tried */
};

static const struct word *result_at(const struct detective *detective, const struct fork *end)
{
	return &end->coded.registers[detective->inquiry->body->target->arch->result_register];
}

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
	struct detective *detective = state;
	const struct cause_inquiry *inquiry = detective->inquiry;
	const struct word *word = result_at(detective, end);
	enum outcome outcome = OUTCOME_SUCCESS;

	if (word__is_known(word, inquiry->result_size) &&
	    word__admits(word, detective->setting->result, inquiry->result_size))
		outcome = OUTCOME_SAME;
	else if (inquiry->call->has_failed && is_failure(inquiry, word))
		outcome = OUTCOME_OTHER_FAILURE;
	detective->outcome = MAX(detective->outcome, outcome);
	return outcome == OUTCOME_SUCCESS;
}

static enum outcome try_other_ways(struct detective *detective, struct arrival_at_fork arrival)
{
	ARENA(scratch);
	struct paths paths = { &scratch, detective->setting, .suffices = weigh_end,
			       .state = detective };

	detective->outcome = OUTCOME_SAME;
	paths__imagine(&paths, arrival.from, arrival.way);
	return MAX(detective->outcome, paths.is_cut ? OUTCOME_UNSURE : OUTCOME_SAME);
}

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
	return (struct cause){ kind, line, NO_LINE, .unseen_call = NO_LINE };
}

static void add_test(struct detective *detective, const struct fork *fork)
{
	const struct machine_flags *flags = &fork->coded.flags;
	struct cause cause = cause_at(CAUSE_TEST, fork->line);

	if (detective->inquiry->body->lines.items[fork->line].operation.test) {
		cause.compared_at = flags->line;
		cause.callee = callee_of(detective, flags->left.from) ?:
				       callee_of(detective, flags->right.from);
		if (flags->left.from.source == FROM_UNSEEN_CALLEE)
			cause.unseen_call = flags->left.from.line;
	}
	add_cause(detective, cause, &fork->seen);
}

/*
 * A branch whose other side only fails otherwise has chosen the error, if that was made after it.
 * If the error was there already, the branch may as well belong to a clean-up: both are kept.
 */
static bool settles(struct detective *detective, struct arrival_at_fork arrival,
		    const struct fork *end)
{
	const struct fork *fork = arrival.from;
	struct provenance error = result_at(detective, end)->from;
	struct cause cause = cause_at(CAUSE_EXCEPTION, fork->line);
	enum outcome outcome;

	if (fork->kind == FORK_THROW) {
		cause.callee = detective->inquiry->call->steps.items[fork->step].callee;
		add_cause(detective, cause, NULL);
		return true;
	}
	if (fork->kind == FORK_ENTRY) {
		add_cause(detective, cause_at(CAUSE_ALWAYS, error.line), NULL);
		return true;
	}
	outcome = try_other_ways(detective, arrival);
	if (outcome != OUTCOME_SAME)
		add_test(detective, fork);
	return outcome == OUTCOME_SUCCESS ||
	       (outcome == OUTCOME_OTHER_FAILURE && !machine__holds(&fork->coded, error));
}

static void find_tests(struct detective *detective, struct fork *end)
{
	VEC(struct fork *) pending = {};

	vec__push(detective->scratch, &pending, end);
	while (pending.count) {
		const struct fork *fork = pending.items[--pending.count];

		vec_for_each(arrival, &fork->arrivals) {
			const struct fork *earlier = arrival->from->walked_from;

			if (settles(detective, *arrival, end) ||
			    (earlier && provenance__equal(result_at(detective, earlier)->from,
							  result_at(detective, end)->from)))
				continue;
			arrival->from->walked_from = end;
			vec__push(detective->scratch, &pending, arrival->from);
		}
	}
}

static bool has_same_result(const struct detective *detective, const struct invocation *callee)
{
	unsigned int result = detective->inquiry->body->target->arch->result_register;

	return callee->exit && !((callee->exit->registers[result] ^ detective->setting->result) &
				 low_bytes(MIN(detective->inquiry->result_size, 4U)));
}

static void explain_end(struct detective *detective, struct fork *end)
{
	static const enum cause_kind kinds[] = {
		[FROM_ANYWHERE] = CAUSE_UNKNOWN,      [FROM_CALLER] = CAUSE_ARGUMENT,
		[FROM_CODE] = CAUSE_UNKNOWN,	      [FROM_CALLEE] = CAUSE_CALLEE,
		[FROM_MEMORY] = CAUSE_MEMORY,	      [FROM_UNSEEN_CALLEE] = CAUSE_UNSEEN_CALLEE,
		[FROM_ARITHMETIC] = CAUSE_ARITHMETIC,
	};
	const struct word *word = result_at(detective, end);
	unsigned int size = detective->inquiry->result_size;
	struct cause cause = cause_at(kinds[word->from.source], word->from.line);

	cause.callee = callee_of(detective, word->from);
	if (cause.callee && !has_same_result(detective, cause.callee))
		cause = cause_at(CAUSE_ARITHMETIC, cause.line);
	if (cause.kind == CAUSE_ARGUMENT)
		cause.argument = word->from.index;
	if (cause.kind == CAUSE_UNSEEN_CALLEE)
		cause.unseen_call = cause.line;
	if (!word__admits(word, detective->setting->result, size))
		add_cause(detective, cause_at(CAUSE_UNKNOWN, cause.line), NULL);
	else if (word__is_known(word, size) && !(cause.callee && cause.callee->has_failed))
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
		inquiry->body, call->position, call->bias,
		call->exit->registers[inquiry->body->target->arch->result_register],
		inquiry->result_size
	};
	if (replay(&detective, coverage) || !coverage.has_pointer_calls)
		return;
	/* Some pointer has led to a function that cannot be probed. */
	coverage.has_pointer_calls = false;
	replay(&detective, coverage);
}
