// SPDX-License-Identifier: GPL-2.0
/* -D and --explain, which show what -a would do. */
#include <errno.h>

#include "util/cmd/trace-plan.h"
#include "util/tracefs/global.h"
#include "util/tracefs/limits.h"
#include "util/ui/bootconfig.h"
#include "util/ui/explain-print.h"
#include "util/ui/probe-json.h"
#include "util/ui/probe-print.h"

struct error *probe_command__define(struct probe_command *command)
{
	struct probe_plan plan = {};

	command->options.bans = command->options.force ? BANS_IGNORED : BANS_EVERYWHERE;
	/* Two events of one name would merge or clash when the lines are written. */
	command->options.force = true;
	TRY(probe_command__plan(command, &plan));
	vec_for_each(probe, &plan.probes) {
		if (is_for_this_kernel(probe->place.target))
			TRY(check_features(&command->context, &probe->definition));
		if (command->options.bans != BANS_IGNORED &&
		    reads_at_file_offset(&probe->definition))
			return error__hint(
				error__new(
					ENOTSUP,
					"%s can read its global only as @+OFFSET, which many kernels get wrong.",
					probe->definition.event),
				"-a and --apply test the kernel first. -f -D prints the line anyway.");
	}
	if (command->json)
		report_plan(command->report, &plan);
	else if (command->bootconfig)
		return print_bootconfig(&command->context, &plan);
	else
		print_definitions(&plan);
	return NULL;
}

/* Shows the names that the events would get, where this machine's tracefs can be read. */
static void rehearse_if_possible(struct probe_command *command, struct probe_plan *plan)
{
	struct probe_files *files;
	struct error *error;

	if (!is_for_this_kernel(plan->probes.items[0].place.target) ||
	    error__ignore(probe_files__open(&command->context, &files)))
		return;
	error = rehearse_probes(files, plan);
	if (error && (error->code == EEXIST || error->code == ENOTSUP))
		context__warn(&command->context, "Adding this would fail now: %s",
			      error__headline(error, command->context.arena));
	error__ignore(error);
}

/* What pairs the calls is no value to the user. */
static struct error *plan_trace(struct probe_command *command, struct engine_choice *choice,
				struct probe_plan *plan)
{
	struct tracer_plan traced;

	TRY(probe_command__plan_trace(command, choice, &traced));
	*plan = traced.probes;
	for (size_t i = 0; choice->engine == ENGINE_BPF && i < plan->probes.count; i++) {
		struct definition *definition = &plan->probes.items[i].definition;

		while (definition->arguments.count &&
		       !definition->arguments.items[definition->arguments.count - 1].facts)
			definition->arguments.count--;
	}
	return NULL;
}

struct error *probe_command__explain(struct probe_command *command)
{
	struct engine_request request = { command->trace.engine, command->filter, true };
	struct explanation explanation = {};
	struct engine_choice choice;
	struct probe_plan plan = {};

	command->context.is_rehearsal = true;
	command->options.bans = BANS_EVERYWHERE;
	TRY(choose_engine(&command->context, &request, &choice));
	TRY(command->trace.is_wanted ? plan_trace(command, &choice, &plan) :
				       probe_command__plan(command, &plan));
	if (plan.probes.count && !command->trace.is_wanted)
		rehearse_if_possible(command, &plan);
	probe_plan__explain(&plan, command->context.arena, &explanation);
	if (plan.probes.count && is_for_this_kernel(plan.probes.items[0].place.target)) {
		explanation.engine = engine__name(choice.engine);
		explanation.engine_reason = choice.reason;
	}
	if (command->json)
		report_explanation(command->report, &explanation);
	else
		print_explanation(&explanation);
	return NULL;
}
