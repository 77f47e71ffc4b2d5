// SPDX-License-Identifier: GPL-2.0
/* -a and -d, and what goes around every change to the kernel. */
#include <errno.h>

#include "util/base/interrupt.h"
#include "util/cmd/command.h"
#include "util/plan/cache.h"
#include "util/probe/advice.h"
#include "util/tracefs/transaction.h"
#include "util/ui/print.h"
#include "util/ui/probe-json.h"
#include "util/ui/probe-print.h"

/*
 * A signal ends the process only after the kernel is whole again and the user has been told. Once
 * an add is done, none does: a caller that sees a failure may count on an unchanged kernel.
 */
void probe_command__begin_change(struct probe_command *command, struct probe_files *files)
{
	if (!command->dry_run && probe_files__are_locked(files))
		print_message("Waiting for another perf probe to finish...");
	interrupts__hold(&command->interrupts);
}

struct error *probe_command__end_change(struct probe_command *command, struct error *error)
{
	print_notes(&command->context);
	if (error && error->code == EINTR)
		print_message("%-s", error__text(error));
	if (error)
		interrupts__release(&command->interrupts);
	return error;
}

void probe_command__report_deletions(struct probe_command *command,
				     const struct deletions *deletions)
{
	if (command->json)
		report_deletions(command->report, deletions);
	else
		print_deletions(deletions);
}

static struct error *delete_named_events(struct probe_command *command, struct probe_files *files)
{
	struct arena *arena = command->context.arena;
	const char *pattern = strings__join(arena, &command->deletions, "|");
	struct deletions deletions = {};
	struct filter *filter;
	struct error *error;

	TRY(filter__parse(arena, pattern, &filter));
	error = delete_events(files, filter, command->dry_run, &deletions);
	probe_command__report_deletions(command, &deletions);
	/* "-d X -a X" replaces X, whether or not it exists. */
	if (!error && !deletions.count && !command->specs.count)
		return advise_on_pattern(
			error__new(ENOENT, "\"%s\" does not hit any event.", pattern), files,
			pattern);
	return error ?: deletions__failure(&deletions);
}

struct error *probe_command__delete(struct probe_command *command)
{
	struct probe_files *files;

	if (command->cache)
		return probe_command__delete_cached(command);
	TRY(probe_files__open(&command->context, &files));
	probe_command__begin_change(command, files);
	return probe_command__end_change(command, delete_named_events(command, files));
}

static struct error *delete_and_add(struct probe_command *command, struct probe_files *files,
				    struct probe_plan *plan)
{
	struct arena *arena = command->context.arena;
	struct deletions deletions = {};
	struct filter *filter;
	struct error *error;

	TRY(filter__parse(arena, strings__join(arena, &command->deletions, "|"), &filter));
	error = replace_probes(files, filter, plan, &deletions);
	probe_command__report_deletions(command, &deletions);
	return error;
}

static struct error *replace_events(struct probe_command *command, struct probe_files *files,
				    struct probe_plan *plan)
{
	if (command->deletions.count && !command->cache && !command->dry_run)
		return delete_and_add(command, files, plan);
	if (command->deletions.count)
		TRY(command->cache ? probe_command__delete_cached(command) :
				     delete_named_events(command, files));
	if (!command->dry_run)
		return add_probes(files, plan);
	/* What would have been deleted is still there, so its names say nothing. */
	return command->deletions.count ? NULL : rehearse_probes(files, plan);
}

/* With -d too, nothing is deleted until all that replaces it has been resolved. */
struct error *probe_command__add(struct probe_command *command)
{
	struct probe_plan plan = {};
	struct probe_files *files;

	TRY(probe_files__open(&command->context, &files));
	command->context.is_rehearsal = command->dry_run;
	command->options.bans = command->dry_run ? BANS_EVERYWHERE : BANS_IN_TABLES;
	TRY(probe_command__plan(command, &plan));
	if (command->cache && !command->dry_run)
		TRY(probe_cache__prepare(&command->context, &plan));
	probe_command__begin_change(command, files);
	TRY(probe_command__end_change(command, replace_events(command, files, &plan)));
	if (command->cache && !command->dry_run)
		probe_cache__save(&command->context, &plan);
	if (command->json)
		report_plan(command->report, &plan);
	else
		print_added(&plan);
	return NULL;
}
