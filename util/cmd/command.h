/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CMD_COMMAND_H
#define PERF_CMD_COMMAND_H

#include "util/base/interrupt.h"
#include "util/base/json.h"
#include "util/base/options.h"
#include "util/cmd/trace-options.h"
#include "util/probe-event.h"
#include "util/syntax/line-range.h"
#include "util/tracefs/transaction.h"
#include "util/value/list.h"

#define DEFAULT_FUNCTION_FILTER "!_* & !*@plt"
#define DEFAULT_VARIABLE_FILTER "!__k???tab_* & !__crc_*"

enum probe_action {
	ACTION_UNSET,
	ACTION_ADD, /* with any -d */
	ACTION_DEFINITION,
	ACTION_EXPLAIN,
	ACTION_DEL,
	ACTION_LIST,
	ACTION_FUNCS,
	ACTION_LINE,
	ACTION_VARS,
	ACTION_TUI,
	ACTION_TRACE,
	ACTION_EXPORT,
	ACTION_APPLY,
	ACTION_UNDO,
};

/* The -m or -x that came last before a spec. */
struct spec_target {
	const char *module, *program;
};

DEFINE_VEC(spec_targets, struct spec_target);

/* What the options of perf probe ask for, shared with the actions in this folder. */
struct probe_command {
	struct context context;
	struct targets targets;
	struct probe_options options;

	enum probe_action action;
	VEC(struct probe_spec) specs;	  /* -a, -D */
	struct spec_targets spec_targets; /* of the first specs; the rest have @options */
	struct strings deletions;	  /* -d */
	const char *filter;		  /* -l, -F, --tui, --filter */
	struct strings filters;		  /* each --filter */
	struct strings spec_files;	  /* --from */
	const char *plan_file;		  /* --export, --apply */
	struct line_range lines;	  /* -L */
	struct list_options listing;	  /* -V */
	const char **argv;		  /* ends with NULL */
	struct trace_options trace;
	const char *line_to_complete;
	bool bootconfig;
	bool cache;
	bool dry_run;
	bool json;
	struct json report; /* with --json, what the actions add their results to */
	struct interrupts interrupts;
};

/* Runs its action, and returns the exit status. */
int probe_command__run(struct probe_command *command);

/* Refuses, or warns of, each option that the action with this long option would ignore. */
struct error *probe_command__check_scopes(struct probe_command *command, const char *action);

/* Returns the exit status. */
int probe_command__complete(struct probe_command *command, const struct option *options);

/* After --trace, a spec has more forms. */
struct error *probe_command__parse_spec(const struct probe_command *command, const char *text,
					struct probe_spec *spec);

/* These tie each spec on the command line to the -m or -x before it. */
void probe_command__push_spec(struct probe_command *command, const struct probe_spec *spec);
struct error *probe_command__settle_targets(struct probe_command *command);
const struct probe_options *probe_command__options_for(struct probe_command *command,
						       const struct probe_spec *spec);

/* A @path of "-" is standard input. */
const char *input_name(const char *path);
struct error *read_input(struct arena *arena, const char *path, char **text, size_t *size);

/* Appends the specs of --from. */
struct error *probe_command__read_specs(struct probe_command *command);

/* Resolves all the specs. */
struct error *probe_command__plan(struct probe_command *command, struct probe_plan *plan);

/* These go around a change to the kernel. The second returns @error, or ends by the signal. */
void probe_command__begin_change(struct probe_command *command, struct probe_files *files);
struct error *probe_command__end_change(struct probe_command *command, struct error *error);

void probe_command__report_deletions(struct probe_command *command,
				     const struct deletions *deletions);

/* The actions */
struct error *probe_command__add(struct probe_command *command);
struct error *probe_command__define(struct probe_command *command);
struct error *probe_command__explain(struct probe_command *command);
struct error *probe_command__delete(struct probe_command *command);
struct error *probe_command__list(struct probe_command *command);
struct error *probe_command__functions(struct probe_command *command);
struct error *probe_command__lines(struct probe_command *command);
struct error *probe_command__variables(struct probe_command *command);
struct error *probe_command__browse(struct probe_command *command);
struct error *probe_command__trace(struct probe_command *command);
struct error *probe_command__export(struct probe_command *command);
struct error *probe_command__apply(struct probe_command *command);
struct error *probe_command__undo(struct probe_command *command);

/* What -l and -d become with --cache. */
struct error *probe_command__list_cache(struct probe_command *command);
struct error *probe_command__delete_cached(struct probe_command *command);

#endif
