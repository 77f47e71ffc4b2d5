// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tally-plan.h"

#include "arch/idioms.h"
#include "util/syntax/facts.h"

#define FLAG_BITS 32
#define COMM_SIZE 16

/* The one flag that decides whether a conditional return is taken; -1 if it takes more. */
static int deciding_flag(const struct pairing *pairing)
{
	bool (*is_taken)(u32, u64, u64) = pairing->idioms->is_return_taken;
	u32 condition = pairing->condition;

	for (int bit = 0; bit < FLAG_BITS; bit++) {
		u64 flags = 1ULL << bit;

		if (is_taken(condition, flags, 1) != is_taken(condition, 0, 1) &&
		    is_taken(condition, flags, 2) != is_taken(condition, 0, 2))
			return bit;
	}
	return -1;
}

static bool has_shared_exits(const struct traced_event *event)
{
	for_each_event_of(other, event->point) {
		if (other->pairing.departure.is_shared)
			return true;
	}
	return false;
}

/* NULL if there is none, or more than one. */
static struct traced_event *entry_of(const struct traced_event *end)
{
	struct traced_event *entry = NULL;

	for_each_event_of(other, end->point) {
		if (!traced_event__is_entry(other) || !traced_event__ends(end, other))
			continue;
		if (entry)
			return NULL;
		entry = other;
	}
	return entry;
}

static bool can_open_frames(const struct tracer_plan *plan, const struct traced_event *entry)
{
	if (traced_event__shares_frames(entry))
		return false;
	/* Without its return address, or after an exception, a call can pass for another. */
	if (has_shared_exits(entry) &&
	    (entry->probe->place.kind != PLACE_ENTRY || plan->unwinders.count))
		return false;
	return frames__open_at(&(struct frames){ plan->context->arena }, entry->probe,
			       &(struct handler){}, false);
}

static bool can_tally(const struct tracer_plan *plan, const struct traced_event *event,
		      const struct handler *handler)
{
	const struct pairing *pairing = &event->pairing;
	const struct traced_event *entry;

	if (question__has(plan->question, COLUMN_STACK) &&
	    (!event->point->is_in_kernel || plan->question->with_user_stacks))
		return false;
	if (pairing->condition && deciding_flag(pairing) < 0)
		return false;
	if (event->point->shows_returns)
		return pairing->role != ROLE_TAIL_CALL && !pairing->departure.is_shared;
	if (pairing->role <= ROLE_ENTRY && !traced_event__is_entry(event))
		return true;
	entry = pairing->role == ROLE_ENTRY ? event : entry_of(event);
	if (!entry ||
	    (entry->probe->place.kind != PLACE_ENTRY && handler__uses(handler, EXPR_ENTRY)))
		return false;
	return entry != event || can_open_frames(plan, entry);
}

void choose_tallied_points(struct tracer_plan *plan, const struct handler *handlers)
{
	vec_for_each(point, &plan->points)
		(*point)->is_tallied = !plan->counts_lines;
	vec_for_each(event, &plan->meanings) {
		if (event->point && event->point->is_tallied)
			event->point->is_tallied =
				can_tally(plan, event, &handlers[event - plan->meanings.items]);
	}
}

static void add_fact(struct handler *handler, struct expr_pool *pool, enum hit_fact fact)
{
	struct datum datum = { DATUM_NUMBER, expr__context(pool, fact) };

	if (fact == HIT_COMM)
		datum = (struct datum){ DATUM_BYTES, datum.value, .limit = COMM_SIZE };
	vec__push(pool->arena, &handler->data, datum);
}

/* An address means something else in each process. */
static bool names_addresses(const struct tracer_plan *plan, const struct traced_event *event)
{
	if (event->point->is_in_kernel)
		return false;
	for_each_event_of(other, event->point) {
		vec_for_each(argument, &other->definition->arguments) {
			if (argument->facts && argument->facts->needs_mappings)
				return true;
		}
	}
	return question__has(plan->question, COLUMN_CALLER);
}

/* The record's head has these too, but is no part of the digest. */
static void add_facts(const struct tracer_plan *plan, struct traced_event *event,
		      struct handler *handler, struct expr_pool *pool)
{
	const struct table_question *question = plan->question;
	bool is_private = names_addresses(plan, event);

	event->columns->is_of_one_process = is_private || question__has(question, COLUMN_PID) ||
					    question__has(question, COLUMN_TID);
	if (handler->tally.follows_entry)
		return;
	if (event->columns->is_of_one_process)
		add_fact(handler, pool, HIT_PID);
	if (is_private || question__has(question, COLUMN_COMM))
		add_fact(handler, pool, HIT_COMM);
	if (question__has(question, COLUMN_TID))
		add_fact(handler, pool, HIT_TID);
	if (question__has(question, COLUMN_CPU))
		add_fact(handler, pool, HIT_CPU);
}

/* Takes it out of the data that are digested. NULL if the probe does not read it. */
static const struct expr *take_measure(const struct traced_event *event, struct handler *handler,
				       enum measure measure, struct expr_pool *pool)
{
	size_t source = event->columns->measures[measure];
	const struct expr *number;

	if (source == NO_SOURCE)
		return NULL;
	number = handler->data.items[source].value;
	handler->data.items[source].value = expr__constant(pool, 0);
	return number;
}

/* @measures has those that the call's entry reads, if there is one, and gets the handler's own. */
static void make_tally(const struct tracer_plan *plan, struct traced_event *event,
		       struct handler *handler, const struct expr **measures)
{
	struct column *const *columns = plan->question->measures;
	struct expr_pool *pool = computing_pool(plan->context->arena, handler->arch);
	const struct expr *time = expr__context(pool, HIT_TIME);
	struct tally_rule *rule = &handler->tally;
	bool awaits_end = event->columns->awaits_end;

	handler->action = ACTION_TALLY;
	add_facts(plan, event, handler, pool);
	rule->measures = event->columns->tallied_measures = handler->data.count;
	for (enum measure i = 0; i < MEASURE_COUNT; i++) {
		const struct expr *number = take_measure(event, handler, i, pool);

		if (rule->follows_entry && columns[i] && columns[i]->kind == COLUMN_DURATION)
			number = expr__binary(pool, EXPR_SUBTRACT, time, expr__at_entry(pool, time),
					      false);
		else if (rule->follows_entry && measures[i])
			number = expr__at_entry(pool, measures[i]);
		else if (awaits_end)
			measures[i] = number;
		if (!number || awaits_end)
			number = expr__absent(pool, ABSENT_NOT_HERE, NULL);
		vec__push(pool->arena, &handler->data, (struct datum){ DATUM_NUMBER, number });
	}
	rule->has_sum = columns[MEASURE_SUM] && !awaits_end;
	rule->has_signed_sum = rule->has_sum && columns[MEASURE_SUM]->is_signed;
	rule->has_spread = columns[MEASURE_SPREAD] && !awaits_end;
	rule->is_signed = rule->has_spread && columns[MEASURE_SPREAD]->is_signed;
}

/* Where a frame that is lost would hide the call, the kernel must keep it or count the loss. */
static void tally_calls(struct tracer_plan *plan, struct frames *frames, struct handler *handlers,
			struct filter_role *roles, struct traced_event *entry)
{
	struct handler *opens = &handlers[entry - plan->meanings.items];
	const struct expr *measures[MEASURE_COUNT] = {};
	struct frame_opener *opener =
		frames__open_at(frames, entry->probe, opens, entry->point->filters_results);

	entry->columns->awaits_end = true;
	make_tally(plan, entry, opens, measures);
	for_each_event_of(end, entry->point) {
		size_t index = end - plan->meanings.items;

		if (!traced_event__ends(end, entry))
			continue;
		roles[index] = (struct filter_role){ opener, !end->pairing.departure.is_uncertain };
		handlers[index].action = ACTION_NONE;
		if (end->pairing.role != ROLE_RETURN)
			continue;
		handlers[index].tally.follows_entry = true;
		make_tally(plan, end, &handlers[index], measures);
	}
}

void give_tallies(struct tracer_plan *plan, struct frames *frames, struct handler *handlers,
		  struct filter_role *roles)
{
	vec_for_each(event, &plan->meanings) {
		struct handler *handler = &handlers[event - plan->meanings.items];
		const struct traced_point *point = event->point;
		enum event_role role = event->pairing.role;

		if (!point || !point->is_tallied)
			continue;
		if (!point->shows_returns && traced_event__is_entry(event))
			tally_calls(plan, frames, handlers, roles, event);
		else if (point->shows_returns ? role != ROLE_ENTRY :
						role <= ROLE_ENTRY && !point->filters_results)
			make_tally(plan, event, handler, (const struct expr *[MEASURE_COUNT]){});
		else if (role <= ROLE_ENTRY)
			handler->action = ACTION_NONE;
	}
}

/* Other calls pass a shared exit with the same stack pointer, but return elsewhere. */
static struct error *key_by_caller(const struct traced_event *event, struct handler *handler,
				   struct expr_pool *pool)
{
	const struct function_exit *exit = event->probe->exit;
	const struct expr *caller = expr__context(pool, HIT_ADDRESS);

	if (!exit || exit->kind != EXIT_RESUMED)
		TRY(read_raw_number(event->probe, pool, pool->arch->return_address, &caller));
	caller = expr__binary(pool, EXPR_SHIFT_LEFT, caller, expr__constant(pool, 32), false);
	handler->frame.position =
		expr__binary(pool, EXPR_XOR, handler->frame.position, caller, false);
	return NULL;
}

/* A return that is not taken finds no frame. */
static struct error *heed_condition(const struct traced_event *event, struct handler *handler,
				    struct expr_pool *pool)
{
	const struct pairing *pairing = &event->pairing;
	const struct expr *taken, **position = &handler->frame.position;

	TRY(read_raw_number(event->probe, pool, pairing->idioms->flags_operand, &taken));
	taken = expr__binary(
		pool, EXPR_XOR, expr__bits(pool, taken, deciding_flag(pairing), 1, false),
		expr__constant(pool, pairing->idioms->is_return_taken(pairing->condition, 0, 1)),
		false);
	handler->filter = expr__binary(pool, EXPR_BOTH, taken, handler->filter ?: taken, false);
	if (*position)
		*position = expr__provided(pool, taken, *position, ABSENT_NOT_HERE);
	return NULL;
}

struct error *finish_tallies(struct tracer_plan *plan, struct handler *handlers)
{
	vec_for_each(event, &plan->meanings) {
		struct handler *handler = &handlers[event - plan->meanings.items];

		if (!event->point || !event->point->is_tallied)
			continue;
		if ((event->columns->awaits_end || event->pairing.role > ROLE_ENTRY) &&
		    handler->frame.position && has_shared_exits(event))
			TRY(key_by_caller(event, handler,
					  computing_pool(plan->context->arena, handler->arch)));
		if (event->pairing.condition)
			TRY(heed_condition(event, handler,
					   computing_pool(plan->context->arena, handler->arch)));
	}
	return NULL;
}
