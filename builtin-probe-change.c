// SPDX-License-Identifier: GPL-2.0
/* The actions of perf probe that change the kernel, and -D, which shows what -a would write. */
#include <errno.h>

#include "builtin-probe.h"
#include "util/probe-transaction.h"
#include "util/ui/print.h"
#include "util/ui/probe-print.h"

static struct error *plan_specs(struct probe_command *command, struct probe_plan *plan)
{
	vec_for_each(spec, &command->specs)
		TRY(probe_plan__add(plan, &command->targets, &command->options, spec));
	print_notes(&command->context);
	return NULL;
}

struct error *probe_command__add(struct probe_command *command)
{
	struct probe_plan plan = {};
	struct probe_files *files;

	TRY(probe_files__open(&command->context, &files));
	TRY(reserve_existing_events(files, &plan));
	TRY(plan_specs(command, &plan));
	if (!command->dry_run)
		TRY(add_probes(files, &plan));
	print_added(&plan);
	return NULL;
}

struct error *probe_command__define(struct probe_command *command)
{
	struct probe_plan plan = {};

	/* Two events of one name would merge or clash when the lines are written. */
	command->options.force = true;
	TRY(plan_specs(command, &plan));
	print_definitions(&plan);
	return NULL;
}

struct error *probe_command__delete(struct probe_command *command)
{
	struct arena *arena = command->context.arena;
	const char *pattern = strings__join(arena, &command->deletions, "|");
	struct listed_probes probes = {}, events = {};
	struct error *failures = NULL;
	struct probe_files *files;
	struct filter *filter;

	TRY(filter__parse(arena, pattern, &filter));
	TRY(probe_files__open(&command->context, &files));
	TRY(probe_files__read(files, &probes));
	select_events(arena, &probes, filter, &events);
	/* "-d X -a X" replaces X, whether or not it exists. */
	if (!events.count && !command->specs.count)
		return error__new(ENOENT, "\"%s\" does not hit any event.", pattern);
	vec_for_each(event, &events) {
		struct error *error =
			command->dry_run ? NULL : probe_files__remove(files, &event->definition);

		if (!error) {
			print_message("Removed event: %s:%s", event->definition.group,
				      event->definition.event);
		} else if (failures) {
			error__append(failures, "\n%s", error->message);
			error__free(error);
		} else {
			failures = error;
		}
	}
	return failures;
}
