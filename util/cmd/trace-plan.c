// SPDX-License-Identifier: GPL-2.0
/* The probes of --trace, for one engine or the other; and --trace -n, which only prints them. */
#include "util/cmd/trace-plan.h"

#include <errno.h>

#include "util/base/log.h"
#include "util/base/string.h"
#include "util/cmd/follow.h"
#include "util/syntax/term.h"
#include "util/trace/handlers.h"
#include "util/trace/tracer-filter.h"
#include "util/ui/print.h"
#include "util/ui/probe-print.h"

static bool is_recorded(const struct probe_command *command, const char *name)
{
	vec_for_each(spec, &command->specs) {
		vec_for_each(argument, &spec->arguments) {
			if (streq_or_null(argument->name ?: argument->label, name))
				return true;
		}
	}
	return false;
}

/* A filter on the result or the duration implies --calls, unless a value has that name. */
static bool tests_calls(const struct probe_command *command, const struct term *filter)
{
	vec_for_each(spec, &command->specs) {
		if (spec->point.is_return)
			return false;
	}
	return (term__uses(filter, RESULT_ARGUMENT) && !is_recorded(command, RESULT_ARGUMENT)) ||
	       (term__uses(filter, "duration") && !is_recorded(command, "duration"));
}

bool probe_command__shows_lines(const struct probe_command *command)
{
	return !table_options__are_given(&command->trace.table) &&
	       (!command->trace.summary || log_level >= 0);
}

/* Where no line is shown, the kernel does the counting. */
static struct error *plan_question(struct probe_command *command,
				   const struct engine_choice *choice, struct tracer_plan *plan)
{
	const struct trace_options *options = &command->trace;
	struct arena *arena = command->context.arena;

	if (!table_options__are_given(&options->table)) {
		if (plan->computes && !probe_command__shows_lines(command))
			plan->question = question__for_summary(arena);
		return NULL;
	}
	TRY(question__parse(arena, &options->table, options->call_chains, &plan->question));
	if (!plan->computes)
		return error__new(
			ENOTSUP,
			"A table needs the BPF engine. The events engine is used because %s.",
			choice->reason ?: "BPF has failed");
	plan->shows_results = question__needs_end(plan->question);
	plan->pairs_calls = plan->shows_results || options->summary;
	plan->counts_lines = options->summary;
	return NULL;
}

static struct error *plan_for(struct probe_command *command, struct engine_choice *choice,
			      struct tracer_plan *plan)
{
	bool is_rehearsal = command->context.is_rehearsal;
	bool takes_all_tasks =
		!is_rehearsal && !command->targets.pid && !command->trace.command.count;
	struct handler_options handling = { command->trace.call_chains, takes_all_tasks,
					    command->options.max_string };

	*plan = (struct tracer_plan){
		.context = &command->context,
		.computes = choice->engine == ENGINE_BPF,
		.filter = command->filter,
		.pairs_calls = command->trace.calls || command->trace.summary,
		.shows_results = command->trace.calls,
	};
	TRY(plan_question(command, choice, plan));
	vec_for_each(spec, &command->specs) {
		if (spec->late_count && !plan->question)
			plan->pairs_calls = plan->shows_results = true;
	}
	if (plan->computes && plan->filter)
		TRY(term__parse_filter(command->context.arena, plan->filter, &plan->test));
	if (plan->test && tests_calls(command, plan->test)) {
		plan->pairs_calls = true;
		plan->shows_results |= !command->trace.summary;
	}
	command->options.bans = is_rehearsal ? BANS_EVERYWHERE : BANS_IN_TABLES;
	command->options.may_be_in_kernel = true;
	if (command->trace.follower)
		return probe_command__plan_following(command, choice, plan, handling);
	vec_for_each(spec, &command->specs)
		TRY(tracer_plan__add(plan, &command->targets,
				     probe_command__options_for(command, spec), spec));
	if (takes_all_tasks && probe_command__shows_lines(command)) {
		find_output_readers(&command->context, &plan->readers);
		output_readers__note(&plan->readers, &command->context);
	}
	return engine__prepare(choice, plan, handling);
}

/* The events engine settles its plan only once the kernel has named the events. */
static struct error *rehearse_events(struct probe_command *command, struct tracer_plan *plan)
{
	TRY(plan_for(command, &(struct engine_choice){ ENGINE_EVENTS }, plan));
	tracer_plan__settle(plan);
	return apply_filter(plan);
}

struct error *probe_command__fall_back(struct probe_command *command, struct error *failure,
				       struct engine_choice *choice, struct tracer_plan *plan)
{
	struct context *context = &command->context;
	size_t notes = context->notes.count;
	struct tracer_plan trial;
	bool can_serve;

	if (!failure || choice->engine != ENGINE_BPF || command->trace.engine == ENGINE_BPF)
		return failure;
	can_serve = !error__ignore(rehearse_events(command, &trial));
	context__forget_notes(context, can_serve ? choice->first_note : notes);
	if (!can_serve)
		return failure;
	*choice = (struct engine_choice){ ENGINE_EVENTS,
					  arena__printf(context->arena, "BPF cannot do this: %s",
							error__headline(failure, context->arena)) };
	pr_debug("The engine is events, because %s\n", choice->reason);
	error__free(failure);
	return plan_for(command, choice, plan);
}

struct error *probe_command__plan_trace(struct probe_command *command, struct engine_choice *choice,
					struct tracer_plan *plan)
{
	choice->first_note = command->context.notes.count;
	return probe_command__fall_back(command, plan_for(command, choice, plan), choice, plan);
}

/* The lines for BPF show no values, so they come only on request or if nothing else will do. */
struct error *probe_command__rehearse_trace(struct probe_command *command,
					    struct engine_choice *choice)
{
	struct context *context = &command->context;
	size_t notes = context->notes.count;
	struct carriers carriers;
	struct tracer_plan plan;

	if (command->trace.engine != ENGINE_BPF) {
		struct error *error = rehearse_events(command, &plan);

		if (!error) {
			print_notes(context);
			print_definitions(&plan.probes);
		}
		if (!error || choice->engine == ENGINE_EVENTS)
			return error;
		error__free(error);
		context__forget_notes(context, notes);
	}
	TRY(plan_for(command, choice, &plan));
	carriers__plan(&carriers, context, &choice->handlers->placed);
	print_notes(context);
	print_definitions(&carriers.lines);
	return NULL;
}
