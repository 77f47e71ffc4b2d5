// SPDX-License-Identifier: GPL-2.0
/* The command line of perf probe: its options, and the action that they select. */
#include <errno.h>

#include "builtin.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/cmd/follow.h"
#include "util/probe/advice.h"
#include "util/display/display.h"
#include "util/ui/print.h"
#include "util/ui/progress.h"
#include "util/ui/usage.h"

#define SPEC_SYNTAX "[EVENT=]FUNC[@SRC][+OFF|%return|:RL|;PT]|SRC:AL|SRC;PT [[NAME=]ARG ...]"
#define LINE_SYNTAX "FUNC[:RLN[+NUM|-RLN2]]|SRC:ALN[+NUM|-ALN2]"

static const char *const usage[] = {
	"perf probe [<options>] 'PROBEDEF' ['PROBEDEF' ...]",
	"perf probe [<options>] --add 'PROBEDEF' [--add 'PROBEDEF' ...]",
	"perf probe [<options>] --del '[GROUP:]EVENT' ...",
	"perf probe --list [GROUP:]EVENT ...",
	"perf probe [<options>] --line 'LINEDESC'",
	"perf probe [<options>] --vars 'PROBEPOINT'",
	"perf probe [<options>] --funcs",
	"perf probe [<options>] --tui [FUNC]",
	"perf probe [<options>] --trace 'PROBEDEF' ... [-p PID | -- COMMAND]",
	"perf probe [<options>] --explain|--export PLAN 'PROBEDEF'",
	"perf probe [<options>] --apply PLAN [--undo]",
	NULL,
};

static const char add_help[] = "probe point definition, where\n"
			       "\t\tGROUP:\tGroup name (optional)\n"
			       "\t\tEVENT:\tEvent name\n"
			       "\t\tFUNC:\tFunction name\n"
			       "\t\tOFF:\tOffset from function entry (in byte)\n"
			       "\t\t%return:\tPut the probe at function return\n"
			       "\t\tSRC:\tSource code path\n"
			       "\t\tRL:\tRelative line number from function entry.\n"
			       "\t\tAL:\tAbsolute line number in file.\n"
			       "\t\tPT:\tLazy expression of line code.\n"
			       "\t\tARG:\tProbe argument (local variable name or\n"
			       "\t\t\tkprobe-tracer argument format.)\n";

/* The long option that selects each. */
static const char *const action_options[] = {
	[ACTION_ADD] = "add",	      [ACTION_DEFINITION] = "definition",
	[ACTION_EXPLAIN] = "explain", [ACTION_DEL] = "del",
	[ACTION_LIST] = "list",	      [ACTION_FUNCS] = "funcs",
	[ACTION_LINE] = "line",	      [ACTION_VARS] = "vars",
	[ACTION_TUI] = "tui",	      [ACTION_TRACE] = "trace",
	[ACTION_EXPORT] = "export",   [ACTION_APPLY] = "apply",
	[ACTION_UNDO] = "undo",
};

/* What only the parsing needs. */
struct arguments {
	struct probe_command *command;
	enum probe_action action;
	int verbosity;
	bool quiet;
	bool explain, undo, uretprobe;
	const char *export;
	bool demangle;
};

static enum probe_action action_of(const struct option *option)
{
	enum probe_action action = ACTION_ADD;

	while (!streq(action_options[action], option->long_name))
		action++;
	return action;
}

static struct error *add_spec(struct probe_command *command, const char *text, bool is_for_vars)
{
	struct probe_spec spec;
	struct error *error =
		is_for_vars ? probe_spec__parse_traced(command->context.arena, text, &spec) :
			      probe_command__parse_spec(command, text, &spec);

	if (error)
		return advise_on_syntax(error, text);
	probe_command__push_spec(command, &spec);
	return NULL;
}

static struct error *on_spec(const struct option *option, const char *text)
{
	struct arguments *arguments = option->value;

	arguments->action = action_of(option);
	return add_spec(arguments->command, text, arguments->action == ACTION_VARS);
}

static struct error *on_lines(const struct option *option, const char *text)
{
	struct arguments *arguments = option->value;

	if (arguments->action == action_of(option)) {
		print_message(
			"Warning: more than one --line options are detected. Only the first one is valid.");
		return NULL;
	}
	arguments->action = action_of(option);
	return line_range__parse(arguments->command->context.arena, text,
				 &arguments->command->lines);
}

static struct error *on_vars(const struct option *option, const char *text)
{
	struct probe_command *command = ((struct arguments *)option->value)->command;

	TRY(on_spec(option, text));
	if (command->specs.items[command->specs.count - 1].arguments.count)
		return error__new(EINVAL, "  Error: '--vars' doesn't accept arguments.");
	return NULL;
}

static void widen_filter(struct probe_command *command, const char *filter)
{
	if (command->filter)
		filter = arena__printf(command->context.arena, "%s|%s", command->filter, filter);
	command->filter = filter;
}

static struct error *on_filtered_action(const struct option *option, const char *filter)
{
	struct arguments *arguments = option->value;
	struct filter *parsed;

	arguments->action = action_of(option);
	if (!*filter)
		return NULL;
	widen_filter(arguments->command, filter);
	if (arguments->action == ACTION_TUI)
		return NULL;
	return filter__parse(arguments->command->context.arena, filter, &parsed);
}

static struct error *on_apply(const struct option *option, const char *path)
{
	struct arguments *arguments = option->value;

	if (arguments->command->plan_file)
		return error__new(EINVAL, "  Error: --apply takes one plan.");
	arguments->action = ACTION_APPLY;
	arguments->command->plan_file = path;
	return NULL;
}

/* --from implies --add, and --explain, --export and --undo each turn an action into another. */
static struct error *settle_action(struct arguments *arguments)
{
	struct probe_command *command = arguments->command;
	bool has_specs = command->specs.count || command->spec_files.count;

	if (has_specs && !arguments->action)
		arguments->action = ACTION_ADD;
	if (command->deletions.count && !arguments->action)
		arguments->action = ACTION_DEL;
	if (command->plan_file &&
	    (has_specs || command->options.module || command->targets.vmlinux))
		return error__new(EINVAL,
				  "  Error: --apply takes its probes and targets from the plan.");
	if (command->spec_files.count && arguments->action != ACTION_ADD &&
	    arguments->action != ACTION_DEFINITION)
		return error__new(EINVAL, "  Error: --from cannot be used with --%s.",
				  action_options[arguments->action]);
	if (arguments->undo && !command->plan_file)
		return error__new(EINVAL, "  Error: --undo needs --apply PLAN.");
	if (arguments->undo)
		arguments->action = ACTION_UNDO;
	if (command->trace.is_wanted && arguments->action != ACTION_ADD)
		return error__new(EINVAL, "  Error: --trace needs a probe, and no other action.");
	if (command->trace.is_wanted)
		arguments->action = ACTION_TRACE;
	if (!arguments->explain && !arguments->export)
		return NULL;
	if (arguments->explain && arguments->export)
		return error__new(EINVAL, "  Error: --explain and --export are exclusive.");
	if (!has_specs ||
	    (arguments->action != ACTION_ADD && arguments->action != ACTION_DEFINITION &&
	     (arguments->action != ACTION_TRACE || arguments->export)))
		return error__new(EINVAL, "  Error: %s needs a probe to add.",
				  arguments->explain ? "--explain" : "--export PLAN");
	arguments->action = arguments->explain ? ACTION_EXPLAIN : ACTION_EXPORT;
	command->plan_file = arguments->export;
	return NULL;
}

/* Without -m or -x, a first word that is an absolute path names the target. */
static void take_target_word(struct probe_options *options, struct strings *words)
{
	const char *path = words->count ? words->items[0] : "";

	if (*path != '/' || options->module || options->program ||
	    (words->count == 1 && strpbrk(path, ":;")))
		return;
	if (ends_with(path, ".ko") || strstr(path_basename(path), ".ko."))
		options->module = path;
	else
		options->program = path;
	words->items++;
	words->count--;
}

/* The words after the options are one spec between them. */
static struct error *take_words(struct arguments *arguments, struct strings *words)
{
	struct probe_command *command = arguments->command;

	take_target_word(&command->options, words);
	if (!words->count)
		return NULL;
	if (arguments->action == ACTION_TUI && words->count == 1 && !command->filter) {
		command->filter = words->items[0];
		return NULL;
	}
	if (streq(words->items[0], "-"))
		return error__new(EINVAL, "  Error: '-' is not supported.");
	if (arguments->action ? arguments->action != ACTION_ADD : command->deletions.count)
		return error__hint(
			error__new(EINVAL, "  Error: another command except --add is set."),
			"'%s' is left over. Quote a value that has spaces, and repeat an option for a second one.",
			words->items[0]);
	vec_for_each(word, words) {
		if (glob_matches("-[a-zA-Z]", *word) || starts_with(*word, "--"))
			return error__new(
				EINVAL, "  Error: %s comes after the probe. Put the options first.",
				*word);
	}
	arguments->action = ACTION_ADD;
	return add_spec(command, strings__join(command->context.arena, words, " "), false);
}

static struct error *check_arguments(const struct arguments *arguments)
{
	const struct probe_command *command = arguments->command;

	if (arguments->quiet && arguments->verbosity)
		return error__new(EINVAL, "  Error: -v and -q are exclusive.");
	if (command->deletions.count && arguments->action != ACTION_DEL &&
	    arguments->action != ACTION_ADD)
		return error__new(EINVAL, " Error: option `%s' cannot be used with option `del'",
				  action_options[arguments->action]);
	if (command->options.module && command->options.program)
		return error__new(EINVAL,
				  "  Error: -m and -x are exclusive. Run one command for each.");
	if (command->targets.pid < 0 || command->targets.namespace_pid < 0)
		return error__new(EINVAL, "  Error: a process ID cannot be negative.");
	if (arguments->action == ACTION_TUI && (command->json || command->dry_run))
		return error__new(EINVAL, "  Error: --tui cannot be used with -n or --json.");
	if (command->bootconfig && command->options.program &&
	    arguments->action == ACTION_DEFINITION)
		return error__new(EINVAL, "  Error: --bootconfig doesn't support uprobes.");
	if (command->options.max_probes < 0)
		return error__new(EINVAL, "  Error: --max-probes cannot be negative.");
	if (command->options.max_string < 0 || command->options.max_string > MAX_STRING)
		return error__new(EINVAL, "  Error: --max-string must be from 1 to %d.",
				  MAX_STRING);
	if (command->trace.is_wanted && command->filters.count > 1)
		return error__new(EINVAL,
				  "  Error: --trace takes one --filter. Join them with && or ||.");
	if (command->json &&
	    (command->bootconfig || (command->trace.is_wanted && command->dry_run)))
		return error__new(
			EINVAL,
			"  Error: --bootconfig and --trace -n have no JSON. Try --json -D.");
	if (arguments->export && *arguments->export == '-' && arguments->export[1])
		return error__new(
			EINVAL, "  Error: --export needs a file name, and %s looks like an option.",
			arguments->export);
	if (!arguments->action)
		return NULL;
	arguments->command->options.returns =
		arguments->uretprobe ? RETURNS_BY_KERNEL : RETURNS_SAFELY;
	TRY(probe_command__settle_following(arguments->command));
	return probe_command__check_scopes(
		arguments->command,
		action_options[command->trace.is_wanted ? ACTION_TRACE : arguments->action]);
}

/* These never touch the kernel, so a file named by path need not be the one that runs. */
static bool is_offline(enum probe_action action)
{
	return action == ACTION_DEFINITION || action == ACTION_EXPLAIN || action == ACTION_EXPORT ||
	       action == ACTION_FUNCS || action == ACTION_LINE || action == ACTION_VARS;
}

/* The mark says what is wrong, and a list of all options would push it off the screen. */
static int print_syntax_error(struct error *error, enum probe_action action)
{
	print_error(error);
	print_line(stderr, " Usage: perf probe [<options>] %s",
		   action == ACTION_LINE ? "--line '" LINE_SYNTAX "'" : "'" SPEC_SYNTAX "'");
	return EXIT_USAGE;
}

/* Sets the action. If there is none to run, returns the exit status. */
static int parse_command(struct probe_command *command, int argc, const char **argv)
{
	struct arguments *arguments = &(struct arguments){ command, .demangle = true };
	struct probe_options *chosen = &command->options;
	/* In the groups of the manual. -h sorts them as perf does. */
	/* clang-format off */
	const struct option options[] = {
		/* Actions */
		{ OPTION_CALLBACK, 'a', "add", arguments, SPEC_SYNTAX, add_help, on_spec,
		  .exclusive = true },
		{ OPTION_CALLBACK, 'D', "definition", arguments, SPEC_SYNTAX,
		  "Show trace event definition of given traceevent for k/uprobe_events.", on_spec,
		  .exclusive = true },
		{ OPTION_FLAG, 0, "explain", &arguments->explain, NULL,
		  "Show where the probes would go and what they would read" },
		{ OPTION_STRINGS, 'd', "del", &command->deletions, "[GROUP:]EVENT",
		  "delete a probe event.", .exclusive = true, .companion = "add" },
		{ OPTION_CALLBACK, 'l', "list", arguments, "[GROUP:]EVENT", "list up probe events",
		  on_filtered_action, "", .exclusive = true },
		{ OPTION_CALLBACK, 'F', "funcs", arguments, "[FILTER]",
		  "Show potential probe-able functions.", on_filtered_action, "", .exclusive = true },
		{ OPTION_CALLBACK, 'L', "line", arguments, LINE_SYNTAX,
		  "Show source code lines.", on_lines, .exclusive = true },
		{ OPTION_CALLBACK, 'V', "vars", arguments,
		  "FUNC[@SRC][+OFF|%return|:RL|;PT]|SRC:AL|SRC;PT",
		  "Show accessible variables on PROBEDEF", on_vars, .exclusive = true },
		{ OPTION_CALLBACK, 0, "tui", arguments, "[FUNC]",
		  "Browse functions, source, variables and probes", on_filtered_action, "",
		  .exclusive = true },
		{ OPTION_FLAG, 0, "trace", &command->trace.is_wanted, NULL,
		  "Add the probes, print their hits, and remove them" },
		{ OPTION_STRING, 0, "export", &arguments->export, "plan",
		  "Save the probes for --apply instead of adding them" },
		{ OPTION_CALLBACK, 0, "apply", arguments, "plan", "Add the probes that --export saved",
		  on_apply, .exclusive = true },
		{ OPTION_FLAG, 0, "undo", &arguments->undo, NULL, "With --apply, remove them" },

		/* The target and its files */
		{ OPTION_STRING, 'k', "vmlinux", &command->targets.vmlinux, "file", "vmlinux pathname" },
		{ OPTION_STRING, 'm', "module", &chosen->module, "modname|path",
		  "target module name (for online) or path (for offline)" },
		{ OPTION_STRING, 'x', "exec", &chosen->program, "executable|path",
		  "target executable name or path" },
		{ OPTION_INTEGER, 'p', "pid", &command->targets.pid, "pid",
		  "use the program and libraries that this process has loaded" },
		{ OPTION_INTEGER, 0, "target-ns", &command->targets.namespace_pid, "pid",
		  "target pid for namespace contexts" },
		{ OPTION_STRING, 's', "source", &command->context.source_root, "directory",
		  "path to kernel source" },
		{ OPTION_STRING, 0, "debug-file", &command->targets.debug_file, "file",
		  "Read the target's debug info from this file" },
		{ OPTION_STRING, 0, "symfs", &command->context.symfs, "directory",
		  "Look for files with symbols relative to this directory" },
		{ OPTION_FLAG, 0, "no-index", &command->context.no_index, NULL,
		  "Neither use nor save an index of the debug info" },

		/* Adding */
		{ OPTION_STRINGS, 0, "from", &command->spec_files, "file",
		  "Read probe definitions from a file, one a line" },
		{ OPTION_FLAG, 'f', "force", &chosen->force, NULL,
		  "forcibly add events with existing name" },
		{ OPTION_FLAG, 'n', "dry-run", &command->dry_run, NULL, "dry run" },
		{ OPTION_FLAG, 0, "partial", &chosen->partial, NULL,
		  "Also probe the places that lack a value, as EVENT_partial" },
		{ OPTION_FLAG, 0, "inexact", &command->context.inexact, NULL,
		  "Add probes whose count or values are known to be unreliable" },
		{ OPTION_FLAG, 0, "unguarded", &command->context.unguarded, NULL,
		  "Go on without a journal, or a lease on a traced file" },
		{ OPTION_FLAG, 0, "no-inlines", &chosen->finder.no_inlines, NULL,
		  "Don't search inlined functions" },
		{ OPTION_INTEGER, 0, "max-probes", &chosen->max_probes, NULL,
		  "Set how many probe points can be found for a probe." },
		{ OPTION_INTEGER, 0, "maxactive", &chosen->maxactive, NULL,
		  "Set how many calls a kernel return probe can follow at once." },
		{ OPTION_FLAG, 0, "uretprobe", &arguments->uretprobe, NULL,
		  "Use the kernel's return probe in programs, although it can kill them" },
		{ OPTION_FLAG, 0, "cache", &command->cache, NULL, "Manipulate probe cache" },
		{ OPTION_FLAG, 0, "bootconfig", &command->bootconfig, NULL,
		  "Output probe definition with bootconfig format" },

		/* Listing */
		{ OPTION_STRINGS, 0, "filter", &command->filters, "[!]FILTER",
		  "Set a filter (with --vars/funcs/trace only)\n"
		  "\t\t\t(default: \"" DEFAULT_VARIABLE_FILTER "\" for --vars,\n"
		  "\t\t\t \"" DEFAULT_FUNCTION_FILTER "\" for --funcs)" },
		{ OPTION_FLAG, 0, "externs", &command->listing.externs, NULL,
		  "Show external variables too (with --vars only)" },
		{ OPTION_FLAG, 0, "range", &command->listing.ranges, NULL,
		  "Show variables location range in scope (with --vars only)" },
		{ OPTION_FLAG, 0, "demangle", &arguments->demangle, NULL, "Enable symbol demangling" },
		{ OPTION_FLAG, 0, "demangle-kernel", &command->targets.demangle_kernel, NULL,
		  "Enable kernel symbol demangling" },

		/* Tracing */
		{ OPTION_FLAG, 0, "calls", &command->trace.calls, NULL,
		  "With --trace, print whole calls with their result and duration" },
		{ OPTION_FLAG, 0, "why", &command->trace.follow.why, NULL,
		  "With --trace, follow each call that fails to the test that decided it" },
		{ OPTION_FLAG, 0, "tree", &command->trace.follow.tree, NULL,
		  "With --trace, print each call with the calls that it makes" },
		{ OPTION_FLAG, 0, "steps", &command->trace.follow.steps, NULL,
		  "With --trace, print each call with the lines that it passes" },
		{ OPTION_INTEGER, 0, "depth", &command->trace.follow.depth, NULL,
		  "With --why or --tree, how deep calls are followed" },
		{ OPTION_STRINGS, 0, "also", &command->trace.follow.also, "glob",
		  "With --why or --tree, follow these functions too" },
		{ OPTION_FLAG, 0, "summary", &command->trace.summary, NULL,
		  "With --trace, end with counts and latencies" },
		{ OPTION_FLAG, 0, "time", &command->trace.shows_time, NULL,
		  "With --trace, start each line with the time of day" },
		{ OPTION_STRINGS, 0, "by", &command->trace.table.keys, "key,...",
		  "With --trace, count the hits in a table, by these values" },
		{ OPTION_STRINGS, 0, "sum", &command->trace.table.measures[MEASURE_SUM], "expr",
		  "With --trace, add up this number in a table" },
		{ OPTION_STRINGS, 0, "hist", &command->trace.table.measures[MEASURE_SPREAD], "expr",
		  "With --trace, show how this number is spread" },
		{ OPTION_CALLBACK, 0, "top", &command->trace.table.top, "n",
		  "Print only this many rows of a table", on_top },
		{ OPTION_CALLBACK, 0, "interval", &command->trace.table.interval, "seconds",
		  "Print a table or a summary this often", on_duration },
		{ OPTION_FLAG, 0, "folded", &command->trace.table.is_folded, NULL,
		  "With --trace, count stacks and print them for a flame graph" },
		{ OPTION_FLAG, 'g', "call-graph", &command->trace.call_chains, NULL,
		  "With --trace, print the call chain of each hit" },
		{ OPTION_CALLBACK, 0, "duration", &command->trace.duration, "seconds",
		  "With --trace, stop after this time", on_duration },
		{ OPTION_CALLBACK, 0, "mmap-pages", &command->trace.pages, "pages",
		  "With --trace, the size of each ring buffer", on_buffer_size },
		{ OPTION_INTEGER, 0, "max-string", &chosen->max_string, NULL,
		  "With --trace, how many bytes of a string are read" },
		{ OPTION_CALLBACK, 0, "engine", &command->trace.engine, "bpf|events",
		  "With --trace or --tui, what reads the values", on_engine },

		/* Output */
		{ OPTION_FLAG, 0, "json", &command->json, NULL, "Print the result as JSON" },
		{ OPTION_COUNT, 'v', "verbose", &arguments->verbosity, NULL,
		  "be more verbose (show parsed arguments, etc)" },
		{ OPTION_FLAG, 'q', "quiet", &arguments->quiet, NULL,
		  "be quiet (do not show any warnings or messages)" },
		{ OPTION_STRING, 0, "complete", &command->line_to_complete, "line",
		  "For shells: list the ways to go on with a command line" },
		{},
	};
	/* clang-format on */
	struct option_parser parser = { command->context.arena, usage, options };
	struct error *error = option_parser__parse(&parser, argc, argv)			?:
				      probe_command__take_trace_words(command, &parser) ?:
				      take_words(arguments, &parser.words)		?:
				      settle_action(arguments)				?:
				      probe_command__settle_targets(command)		?:
				      check_arguments(arguments);

	if (!error && command->line_to_complete)
		return probe_command__complete(command, options);
	if (error && error->excerpt)
		return print_syntax_error(error, arguments->action);
	if (error || parser.wants_usage || parser.wants_manual || !arguments->action)
		return print_usage(&parser, error);
	vec_for_each(filter, &command->filters)
		widen_filter(command, *filter);
	log_level = arguments->quiet ? -1 : arguments->verbosity;
	command->targets.keep_mangled = !arguments->demangle;
	/* These need no DWARF, so they must not wait for a server. */
	command->targets.stays_local = arguments->action == ACTION_FUNCS ||
				       arguments->action == ACTION_LIST ||
				       arguments->action == ACTION_DEL;
	if (!command->trace.is_wanted)
		chosen->max_probes = chosen->max_probes ?: DEFAULT_MAX_PROBES;
	command->targets.offline = is_offline(arguments->action);
	command->action = arguments->action;
	return 0;
}

int cmd_probe(int argc, const char **argv)
{
	struct probe_command command = { .targets.context = &command.context, .argv = argv };
	ARENA(arena);
	int status;

	context__init(&command.context, &arena);
	command.context.progress = terminal_progress__new(&arena);
	status = parse_command(&command, argc, argv);
	return command.action ? probe_command__run(&command) : status;
}
