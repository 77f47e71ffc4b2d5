// SPDX-License-Identifier: GPL-2.0
/* Which options of perf probe go with which action, so that none is ignored in silence. */
#include <errno.h>

#include "util/cmd/command.h"

/* Lists of actions, with a space on each side of each. */
#define RESOLVING " add definition explain export trace tui "
#define SEARCHING RESOLVING "vars line funcs list "

struct scope {
	bool is_given;
	const char *option;
	const char *actions;
	const char *advice; /* if there is any, going on without the option would mislead */
};

struct error *probe_command__check_scopes(struct probe_command *command, const char *action)
{
	const struct probe_options *options = &command->options;
	const char *word = arena__printf(command->context.arena, " %s ", action);
	bool has_plan = strstr(" apply undo ", word);
	const struct scope scopes[] = {
		{ command->filters.count, "--filter", " vars funcs list trace ",
		  "It is for --vars, --funcs and --trace. perf record has a --filter for hits." },
		{ command->bootconfig, "--bootconfig", " definition ", "It is for -D." },
		{ command->cache && has_plan, "--cache", "", "A plan does not use the cache." },
		{ command->cache, "--cache", " add del list " },
		{ command->targets.pid && has_plan, "-p", "",
		  "Name the program with -x, and its container with --target-ns." },
		{ command->targets.pid, "-p", SEARCHING },
		{ command->targets.pid && (options->module || command->targets.vmlinux),
		  "-p beside -m or -k", " trace tui " },
		{ command->targets.debug_file, "--debug-file", SEARCHING },
		{ command->listing.externs, "--externs", " vars " },
		{ command->listing.ranges, "--range", " vars " },
		{ command->trace.engine, "--engine", " trace tui explain " },
		{ options->max_string, "--max-string", " trace " },
		{ options->force && has_plan, "--force", "" },
		{ options->maxactive, "--maxactive", RESOLVING },
		{ options->returns, "--uretprobe", RESOLVING "apply " },
		{ options->partial, "--partial", RESOLVING },
		{ command->context.inexact, "--inexact", RESOLVING "vars " },
		{ command->context.unguarded, "--unguarded",
		  " add del apply undo list trace tui " },
		{ options->finder.no_inlines, "--no-inlines", SEARCHING },
		{ options->max_probes, "--max-probes", SEARCHING },
	};

	for (const struct scope *scope = scopes; scope < scopes + ARRAY_SIZE(scopes); scope++) {
		if (!scope->is_given || strstr(scope->actions, word))
			continue;
		if (scope->advice)
			return error__hint(error__new(EINVAL,
						      "  Error: %s cannot be used with --%s.",
						      scope->option, action),
					   "%s", scope->advice);
		context__warn(&command->context, "%s has no effect with --%s.", scope->option,
			      action);
	}
	return NULL;
}
