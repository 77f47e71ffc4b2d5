// SPDX-License-Identifier: GPL-2.0
/* perf probe: runs the action that the command line selects, and reports how it ended. */
#include "util/cmd/command.h"

#include <unistd.h>

#include "util/base/log.h"
#include "util/ui/print.h"
#include "util/ui/probe-json.h"
#include "util/ui/terminal.h"

static const struct action {
	struct error *(*run)(struct probe_command *command);
	const char *failure; /* completes "Error: Failed to" */
	bool pages;
	bool changes; /* the kernel, unless -n is given */
	bool streams; /* with --json it prints its own objects, and fills no command->report */
} actions[] = {
	[ACTION_ADD] = { probe_command__add, "add events", .changes = true },
	[ACTION_DEFINITION] = { probe_command__define, "add events" },
	[ACTION_EXPLAIN] = { probe_command__explain, "explain events", .pages = true },
	[ACTION_DEL] = { probe_command__delete, "delete events", .changes = true },
	[ACTION_LIST] = { probe_command__list, "show event list", .pages = true },
	[ACTION_FUNCS] = { probe_command__functions, "show functions", .pages = true },
	[ACTION_LINE] = { probe_command__lines, "show lines", .pages = true },
	[ACTION_VARS] = { probe_command__variables, "show vars", .pages = true },
	[ACTION_TUI] = { probe_command__browse, "browse" },
	[ACTION_TRACE] = { probe_command__trace, "trace events", .streams = true },
	[ACTION_EXPORT] = { probe_command__export, "export events" },
	[ACTION_APPLY] = { probe_command__apply, "add events", .changes = true },
	[ACTION_UNDO] = { probe_command__undo, "delete events", .changes = true },
};

int probe_command__run(struct probe_command *command)
{
	const struct action *action = &actions[command->action];
	struct error *error = NULL;

	if (command->json && !action->streams)
		error = report__begin(command->context.arena, &command->report);
	if (action->pages && !command->json)
		start_pager();
	error = error ?: probe_command__read_specs(command) ?: action->run(command);
	print_notes(&command->context);
	if (command->report.node)
		report__print(command->report, &command->context, error);
	/* -n reports as perf does, as if it had acted. Scripts get those words alone. */
	if (!error && action->changes && command->dry_run && isatty(STDERR_FILENO))
		print_message("That was a dry run: nothing was changed.");
	if (!error)
		return 0;
	if (log_level < 0) {
		error__free(error);
		return 1;
	}
	print_error(error);
	print_colored(stderr, COLOR_RED, "  Error: Failed to %s.", action->failure);
	return 1;
}
