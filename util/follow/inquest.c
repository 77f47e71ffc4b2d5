// SPDX-License-Identifier: GPL-2.0
#include "util/follow/inquest.h"

#include "util/base/log.h"
#include "util/follow/locate.h"
#include "util/follow/recall.h"

/* How often a call is replayed again with what its callees' replays have shown. */
#define MAX_ROUNDS 4

bool can_be_replayed(const struct invocation *call)
{
	return call && call->function && call->exit && followed_function__body(call->function);
}

void judge_result(struct invocation *call)
{
	call->has_failed = call->exit && is_failed_result(call->function, raw_result(call));
}

/* Only a call that may have failed is worth a look at its debug info. */
static void judge_callees(struct invocation *call)
{
	vec_for_each(step, &call->steps) {
		struct invocation *callee = step->callee;

		if (callee && callee->exit &&
		    (callee->called_at != NO_LINE || callee->is_tail_call) &&
		    ((s32)raw_result(callee) < 0 || !(u8)raw_result(callee) ||
		     (signed char)raw_result(callee) < 0))
			judge_result(callee);
	}
}

/* A helper that hands its argument back, or has only one result, leaves it to its caller. */
static bool learn_from_callee(struct inquest *inquest, const struct invocation *call,
			      const struct cause *cause)
{
	struct invocation *callee = cause->callee;
	const struct body_line *line;
	const struct causes *inner;

	if (cause->kind != CAUSE_CALLEE || !can_be_replayed(callee) || callee->result)
		return false;
	line = &call->function->body->lines.items[cause->line];
	inner = inquest__causes(inquest, callee);
	if (inner->count != 1)
		return false;
	if (inner->items->kind == CAUSE_ARGUMENT)
		callee->result = RESULT_PASSED;
	else if (inner->items->is_relay)
		callee->result = RESULT_RELAYED;
	else if (inner->items->kind == CAUSE_ALWAYS && line->idiom == CALL_PLAIN)
		callee->result = RESULT_ALWAYS;
	callee->passed = inner->items->argument;
	callee->called_as = line->idiom == CALL_PLAIN ? line->callee : NULL;
	return callee->result;
}

/* A jump without a line is the compiler's own, and so is never the one to name. */
static bool is_in_callee(const struct invocation *call, u32 earlier, u32 line)
{
	const struct located_line *located = locate_line(call->function, line);

	return !innermost(located)->line ||
	       inlined_callee(locate_line(call->function, earlier), located);
}

const struct causes *inquest__causes(struct inquest *inquest, struct invocation *call)
{
	struct causes *causes = idmap__get(&inquest->causes, (uintptr_t)call);
	struct cause_inquiry inquiry = { call, call->function->body, net__coverage(inquest->net),
					 followed_function__read_result(call->function),
					 .is_in_callee = is_in_callee };
	bool has_news = true;

	if (causes)
		return causes;
	inquiry.result_size = call->function->result_size;
	causes = arena__new(inquest->arena, struct causes);
	idmap__set(&inquest->causes, (uintptr_t)call, causes);
	judge_callees(call);
	for (int round = 0; has_news && round < MAX_ROUNDS; round++) {
		causes->count = 0;
		has_news = false;
		find_causes(inquest->arena, &inquiry, causes);
		vec_for_each(cause, causes) {
			pr_debug("%s: a cause of kind %d at 0x%llx\n", call->function->name,
				 cause->kind, code_body__address(inquiry.body, cause->line));
			has_news |= learn_from_callee(inquest, call, cause);
		}
	}
	return causes;
}

bool inquest__has_failed_with_zero(struct inquest *inquest, const struct invocation *call,
				   struct invocation *tested)
{
	if (raw_result(call) & low_bytes(call->function->result_size) || !can_be_replayed(tested) ||
	    followed_function__read_result(tested->function) != RESULT_NUMBER ||
	    raw_result(tested) & low_bytes(tested->function->result_size))
		return false;
	vec_for_each(cause, inquest__causes(inquest, tested)) {
		if (cause->kind == CAUSE_TEST || cause->kind == CAUSE_CALLEE)
			return true;
	}
	return false;
}

static bool has_chosen_status(struct inquest *inquest, struct invocation *call)
{
	const struct causes *causes;

	if (!can_be_replayed(call))
		return false;
	followed_function__read_result(call->function);
	if (!(raw_result(call) & low_bytes(call->function->result_size)))
		return false;
	causes = inquest__causes(inquest, call);
	return causes->count == 1 &&
	       ((causes->items->kind == CAUSE_TEST && !causes->items->sorts_error) ||
		(causes->items->kind == CAUSE_CALLEE &&
		 has_chosen_status(inquest, causes->items->callee)));
}

bool inquest__has_failed_with_status(struct inquest *inquest, const struct invocation *call,
				     const struct cause *test)
{
	const struct body_line *lines = call->function->body->lines.items;

	return test->compared_at != NO_LINE && test->is_of_whole_result &&
	       (lines[test->line].operation.test & ~1U) == TEST_EQUAL &&
	       compares_with_zero(&lines[test->compared_at].operation) &&
	       has_chosen_status(inquest, test->callee);
}

bool inquest__is_mere_number(struct inquest *inquest, struct invocation *tested)
{
	const struct causes *causes =
		can_be_replayed(tested) ? inquest__causes(inquest, tested) : NULL;

	return causes && causes->count == 1 && causes->items->kind == CAUSE_ARITHMETIC;
}
