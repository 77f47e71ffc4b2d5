// SPDX-License-Identifier: GPL-2.0
#include "util/trace/handlers.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/syntax/facts.h"
#include "util/trace/chains.h"
#include "util/trace/columns.h"
#include "util/trace/own-hits.h"
#include "util/trace/tally-plan.h"

static bool is_hidden(const struct definition_argument *argument)
{
	return argument->name && starts_with(argument->name, HIDDEN_ARGUMENT);
}

static void add_shown_data(struct plan_handlers *handlers, struct handler *handler,
			   const struct probe *probe, struct arena *arena)
{
	vec_for_each(argument, &probe->definition.arguments) {
		if (is_hidden(argument))
			continue;
		handlers->needs_symbols |= argument->facts->needs_mappings;
		vec_for_each(datum, &argument->facts->data)
			vec__push(arena, &handler->data, *datum);
	}
}

/* These are registers as the probe finds them, so they need no lowering. */
static struct error *add_pairing_data(struct handler *handler, const struct probe *probe,
				      struct expr_pool *pool)
{
	vec_for_each(argument, &probe->definition.arguments) {
		const struct expr *number;

		if (!is_hidden(argument))
			continue;
		TRY(read_raw_number(probe, pool, argument->fetch, &number));
		vec__push(pool->arena, &handler->data, (struct datum){ DATUM_NUMBER, number });
	}
	return NULL;
}

static void put_openers_first(struct plan_handlers *handlers, const struct frames *frames)
{
	typeof(handlers->placed) placed = {};

	vec_for_each(opener, &frames->openers) {
		if ((*opener)->is_hidden)
			vec__push(frames->arena, &placed,
				  (struct placed_handler){ (*opener)->probe, (*opener)->handler });
	}
	vec_for_each(other, &handlers->placed)
		vec__push(frames->arena, &placed, *other);
	handlers->placed = placed;
}

static struct error *begin_handlers(struct plan_handlers *handlers, struct tracer_plan *plan)
{
	struct arena *arena = plan->context->arena;

	for (size_t i = 0; i < plan->meanings.count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];
		struct handler *handler = &handlers->by_meaning[i];

		if (event->probe->place.is_cached && event->probe->place.preset->arguments.count)
			return error__new(
				ENOTSUP,
				"%s is in the probe cache, which keeps values as tracefs reads them.",
				event->point->label);
		*handler =
			(struct handler){ event->probe->place.target->arch, .action = ACTION_SEND };
		handler->id = expr__constant(computing_pool(arena, handler->arch), i);
		add_shown_data(handlers, handler, event->probe, arena);
		vec__push(arena, &handlers->placed,
			  (struct placed_handler){ event->probe, handler, &plan->events.items[i] });
	}
	return NULL;
}

static void exclude_own_hits(struct plan_handlers *handlers, const struct tracer_plan *plan)
{
	struct own_hits own = { &plan->readers };

	for (size_t i = 0; i < plan->meanings.count; i++) {
		struct handler *handler = &handlers->by_meaning[i];
		struct expr_pool *pool = computing_pool(plan->context->arena, handler->arch);
		const struct expr *test =
			own_hits__exclude(&own, plan->meanings.items[i].probe, pool);

		handler->filter = handler->filter ? expr__binary(pool, EXPR_BOTH, handler->filter,
								 test, false) :
						    test;
	}
}

static struct error *read_question(struct plan_handlers *handlers, struct tracer_plan *plan)
{
	for (size_t i = 0; i < plan->meanings.count; i++) {
		struct handler *handler = &handlers->by_meaning[i];

		if (plan->meanings.items[i].point)
			TRY(give_columns(plan, &plan->meanings.items[i], handler,
					 computing_pool(plan->context->arena, handler->arch)));
	}
	return NULL;
}

struct error *plan_handlers__make(struct plan_handlers *handlers, struct tracer_plan *plan,
				  struct handler_options options)
{
	struct arena *arena = plan->context->arena;
	struct frames frames = { arena };
	bool has_stacks =
		plan->question ? question__has(plan->question, COLUMN_STACK) : options.with_chains;
	struct filter_role *roles;

	tracer_plan__settle(plan);
	roles = arena__alloc(arena, plan->meanings.count, sizeof(*roles));
	*handlers = (struct plan_handlers){
		arena__alloc(arena, plan->meanings.count, sizeof(struct handler)),
		.needs_symbols = has_stacks ||
				 (plan->question && question__has(plan->question, COLUMN_CALLER)),
		.max_string = options.max_string,
	};
	TRY(begin_handlers(handlers, plan));
	if (plan->question)
		choose_tallied_points(plan, handlers->by_meaning);
	if (plan->test)
		TRY(give_filter(plan, &frames, handlers->by_meaning, roles));
	if (plan->question) {
		TRY(read_question(handlers, plan));
		give_tallies(plan, &frames, handlers->by_meaning, roles);
	}
	for (size_t i = 0; i < plan->meanings.count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];
		struct handler *handler = &handlers->by_meaning[i];

		frames__lower(&frames, event->probe, roles[i].opener, handler);
		filter_role__finish(&roles[i], handler);
		if (!event->point || !event->point->is_tallied)
			TRY(add_pairing_data(handler, event->probe,
					     computing_pool(arena, handler->arch)));
		if (has_stacks)
			add_chains(handler, event, options.with_chains,
				   computing_pool(arena, handler->arch));
	}
	TRY(finish_tallies(plan, handlers->by_meaning));
	if (options.takes_all_tasks)
		exclude_own_hits(handlers, plan);
	put_openers_first(handlers, &frames);
	return NULL;
}
