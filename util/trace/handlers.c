// SPDX-License-Identifier: GPL-2.0
#include "util/trace/handlers.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/operand/raw-tree.h"
#include "util/trace/frames.h"

/* The kernel's default for kernel.perf_event_max_stack. */
#define MAX_FRAMES 127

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
		struct raw_operand operand;

		if (!is_hidden(argument))
			continue;
		TRY(express_raw(&(struct operand_request){ &probe->place, pool }, argument->fetch,
				&operand));
		vec__push(pool->arena, &handler->data,
			  (struct datum){ DATUM_NUMBER, operand.value });
	}
	return NULL;
}

/* A call is shown with the chain of its entry. */
static void add_chains(struct handler *handler, const struct traced_event *event,
		       struct arena *arena)
{
	if (!event->point || (event->pairing.role > ROLE_ENTRY && !event->point->shows_returns))
		return;
	if (event->definition->kind == KPROBE)
		vec__push(arena, &handler->data,
			  (struct datum){ DATUM_KERNEL_CHAIN, .limit = MAX_FRAMES * sizeof(u64) });
	vec__push(arena, &handler->data,
		  (struct datum){ DATUM_USER_CHAIN, .limit = MAX_FRAMES * sizeof(u64) });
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

struct error *plan_handlers__make(struct plan_handlers *handlers, struct tracer_plan *plan,
				  bool with_chains)
{
	struct arena *arena = plan->context->arena;
	struct frames frames = { arena };

	tracer_plan__settle(plan);
	*handlers = (struct plan_handlers){
		arena__alloc(arena, plan->meanings.count, sizeof(struct handler)),
		.needs_symbols = with_chains,
	};
	if (plan->filter)
		return error__new(ENOTSUP, "The BPF engine takes no filter.");
	for (size_t i = 0; i < plan->meanings.count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];
		const struct arch *arch = event->probe->place.target->arch;
		struct expr_pool *pool = expr_pool__new(arena, arch);
		struct handler *handler = &handlers->by_meaning[i];

		*handler = (struct handler){ arch, expr__constant(pool, i), .action = ACTION_SEND };
		if (event->probe->place.is_cached && event->probe->place.preset->arguments.count)
			return error__new(
				ENOTSUP,
				"%s is in the probe cache, which keeps values as tracefs reads them.",
				event->point->label);
		add_shown_data(handlers, handler, event->probe, arena);
		frames__lower(&frames, event->probe, NULL, handler);
		TRY(add_pairing_data(handler, event->probe, pool));
		if (with_chains)
			add_chains(handler, event, arena);
		vec__push(arena, &handlers->placed,
			  (struct placed_handler){ event->probe, handler, &plan->events.items[i] });
	}
	put_openers_first(handlers, &frames);
	return NULL;
}
