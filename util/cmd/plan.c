// SPDX-License-Identifier: GPL-2.0
/* --export, --apply and --undo: probes that are kept in a file. */
#include "util/base/missing-file.h"
#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/plan/file.h"
#include "util/plan/returns.h"
#include "util/plan/saved.h"
#include "util/tracefs/name.h"
#include "util/ui/print.h"
#include "util/ui/probe-json.h"

struct error *probe_command__export(struct probe_command *command)
{
	struct arena *arena = command->context.arena;
	const char *path = command->plan_file;
	struct probe_plan plan = {};
	STRBUF(text);

	if (!streq(path, "-"))
		TRY(plan_file__check_replaceable(arena, path));
	command->context.is_rehearsal = true;
	command->options.bans = BANS_AFTER_BOOT;
	TRY(probe_command__plan(command, &plan));
	TRY(probe_plan__export(&plan, arena, &text));
	if (streq(path, "-")) {
		/* The plan is the JSON that was asked for. */
		command->report.node = NULL;
		fputs(strbuf__str(&text), stdout);
		return NULL;
	}
	if (!command->dry_run)
		TRY(advise_on_path(plan_file__write(arena, path, strbuf__str(&text)), path));
	if (command->json)
		report_plan(command->report, &plan);
	else
		print_message("%s %zu probe%s to %s.",
			      command->dry_run ? "Would export" : "Exported", plan.probes.count,
			      plan.probes.count == 1 ? "" : "s", path);
	return NULL;
}

static struct error *read_plan(struct probe_command *command, struct saved_plan *saved)
{
	struct arena *arena = command->context.arena;
	size_t size;
	char *text;

	TRY(read_input(arena, command->plan_file, &text, &size));
	TRY(saved_plan__parse(arena, input_name(command->plan_file), text, size, saved));
	command->context.is_rehearsal = command->dry_run;
	if (!command->options.program && !command->targets.namespace_pid)
		return NULL;
	return saved_plan__move_program(saved, &command->context, command->options.program,
					command->targets.namespace_pid);
}

/* Each event once: as the array @key of the report, or as lines that start with @label. */
static void report_events(struct probe_command *command, const char *key, const char *label,
			  const struct probe_plan *plan)
{
	struct arena *arena = command->context.arena;
	struct strmap seen = {};
	struct json array = {};

	if (command->json)
		array = json__add_array(command->report, key);
	vec_for_each(probe, &plan->probes) {
		const char *name = full_event_name(arena, &probe->definition);

		if (strmap__get(&seen, name))
			continue;
		strmap__set(arena, &seen, name, name);
		if (command->json)
			json__add_string(array, NULL, name);
		else
			print_message("%s event: %s", label, name);
	}
}

struct error *probe_command__apply(struct probe_command *command)
{
	struct probe_plan plan = {}, present = {};
	struct probe_files *files;
	struct saved_plan saved;

	TRY(read_plan(command, &saved));
	TRY(probe_files__open(&command->context, &files));
	TRY(saved_plan__verify(&saved, &command->context));
	TRY(saved_plan__probes(&saved, &command->context, &plan));
	TRY(settle_saved_returns(&plan, &command->targets, files, command->options.returns));
	probe_command__begin_change(command, files);
	TRY(probe_command__end_change(
		command, add_missing_probes(files, &plan, command->dry_run, &present)));
	report_events(command, "unchanged", "Unchanged", &present);
	report_events(command, "added", "Added", &plan);
	return NULL;
}

/* No build ID is checked: the probes of a program that has been upgraded must go too. */
struct error *probe_command__undo(struct probe_command *command)
{
	struct deletions deletions = {};
	struct probe_plan plan = {};
	struct probe_files *files;
	struct saved_plan saved;
	struct error *error;

	TRY(read_plan(command, &saved));
	TRY(probe_files__open(&command->context, &files));
	TRY(saved_plan__probes(&saved, &command->context, &plan));
	TRY(find_moved_returns(&plan, files));
	probe_command__begin_change(command, files);
	error = withdraw_probes(files, &plan, command->dry_run, &deletions);
	probe_command__report_deletions(command, &deletions);
	if (!error && !deletions.count && !command->json)
		print_message("None of the plan's probes is there.");
	return probe_command__end_change(command, error ?: deletions__failure(&deletions));
}
