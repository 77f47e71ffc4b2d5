// SPDX-License-Identifier: GPL-2.0
/* perf record: writes the hits of probes and tracepoints to perf.data. */
#include <errno.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "builtin.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/cmd/hand-over.h"
#include "util/cmd/trace-options.h"
#include "util/perfdata/writer.h"
#include "util/stream/long-strings.h"
#include "util/trace/pace.h"
#include "util/ui/loss-print.h"
#include "util/ui/print.h"
#include "util/ui/usage.h"

/* What a killed recording can lose at most. */
#define READ_INTERVAL_MS 200
#define READER_NICENESS (-10)

static const char *const usage[] = {
	"perf record [<options>] [<command>]",
	"perf record [<options>] -- <command> [<options>]",
	NULL,
};

/* One -e, and the --filter after it. */
struct selection {
	const char *patterns;
	const char *filter;
};

struct recorder {
	struct context context;
	VEC(struct selection) selections;
	struct strings command_line;
	struct strings words;
	const char *output;
	bool all_cpus;

	struct capture capture;
	struct workload workload;
	struct data_writer *writer;
	unsigned int wakeups;
};

static struct error *on_event(const struct option *option, const char *patterns)
{
	struct recorder *recorder = option->value;

	vec__push(recorder->context.arena, &recorder->selections, (struct selection){ patterns });
	return NULL;
}

static struct error *on_filter(const struct option *option, const char *filter)
{
	struct recorder *recorder = option->value;
	struct selection *last;

	if (!recorder->selections.count)
		return error__new(EINVAL, "--filter option should follow a -e tracepoint option");
	last = &recorder->selections.items[recorder->selections.count - 1];
	if (last->filter)
		filter = arena__printf(recorder->context.arena, "(%s) && (%s)", last->filter,
				       filter);
	last->filter = filter;
	return NULL;
}

static struct error *on_pids(const struct option *option, const char *list)
{
	struct recorder *recorder = option->value;
	struct task_ids *pids = &recorder->capture.options.pids;
	struct arena *arena = recorder->context.arena;
	struct strings words = {};

	strings__split(arena, arena__strdup(arena, list), ",", &words);
	pids->count = 0;
	vec_for_each(word, &words) {
		u64 pid;

		if (parse_u64(*word, 10, &pid) && pid && pid <= INT_MAX)
			vec__push(arena, pids, (int)pid);
	}
	if (!pids->count || pids->count != words.count)
		return error__new(EINVAL, "  Error: '%s' is not a list of process IDs.", list);
	return NULL;
}

/* "cycles", "cycles:u", "cpu/event=1/", "{a,b}", "mem:0x1000", "sched:sched_switch:k" */
static bool is_other_kind_of_event(const char *pattern)
{
	const char *colon = strchr(pattern, ':');

	return !colon || strpbrk(pattern, "/{}") || strchr(colon + 1, ':') ||
	       starts_with(pattern, "mem:") ||
	       (colon[1] && !colon[1 + strspn(colon + 1, "ukhIGHpPSDWeb")] &&
		!starts_with(pattern, "probe"));
}

static struct error *select_events(struct recorder *recorder, const struct selection *selection)
{
	struct trace_events *events = &recorder->capture.events;
	struct arena *arena = recorder->context.arena;
	struct strings patterns = {};
	size_t first = events->count;

	strings__split(arena, arena__strdup(arena, selection->patterns), ", ", &patterns);
	vec_for_each(pattern, &patterns) {
		struct error *error = select_trace_events(&recorder->context, *pattern, events);

		if (error && is_other_kind_of_event(*pattern)) {
			error__free(error);
			return error__new(ENOTSUP, "'%s' is not a probe or a tracepoint.",
					  *pattern);
		}
		TRY(error);
	}
	if (first == events->count && selection->filter)
		return error__new(EINVAL,
				  "'%s' was selected before, so its filter would not apply.",
				  selection->patterns);
	for (size_t i = first; i < events->count; i++)
		events->items[i].filter = selection->filter;
	return NULL;
}

/* Fails with ENOTSUP if the recording is one for the system's perf. */
static struct error *plan_recording(struct recorder *recorder)
{
	struct stat status;

	if (streq(recorder->output, "-") ||
	    (!stat(recorder->output, &status) && S_ISFIFO(status.st_mode)))
		return error__new(ENOTSUP, "The recording would go to a pipe.");
	vec_for_each(selection, &recorder->selections)
		TRY(select_events(recorder, selection));
	if (!recorder->capture.events.count)
		return error__new(
			ENOTSUP,
			"No event was given, such as -e 'probe:*', so this would sample the processor's cycles.");
	return rings__check_support();
}

static struct error *open_events(struct recorder *recorder)
{
	struct ring_options *options = &recorder->capture.options;

	if (recorder->workload.pid && !options->pids.count && !recorder->all_cpus &&
	    !options->cpus) {
		vec__push(recorder->context.arena, &options->pids, recorder->workload.pid);
		options->starts_at_exec = true;
	}
	return capture__open(&recorder->capture);
}

static struct error *start(struct recorder *recorder)
{
	struct capture *capture = &recorder->capture;

	print_notes(&recorder->context);
	TRY(data_writer__create(capture, recorder->output, &recorder->command_line,
				&recorder->writer));
	capture->sink = data_writer__sink(recorder->writer);
	TRY(capture__start(capture, true));
	TRY(workload__start(&recorder->workload));
	return data_writer__publish(recorder->writer);
}

/*
 * On a CPU shared with the traced task, a reader of equal priority waits while the buffer fills.
 * The command is forked by now and keeps its own priority. One that the user chose stays too.
 */
static void raise_priority(void)
{
	if (!getpriority(PRIO_PROCESS, 0))
		setpriority(PRIO_PROCESS, 0, READER_NICENESS);
}

static struct error *follow(struct recorder *recorder, struct pace *pace)
{
	raise_priority();
	while ((recorder->workload.pid || rings__have_events(recorder->capture.rings)) &&
	       pace__wait(pace, rings__fd(recorder->capture.rings), READ_INTERVAL_MS)) {
		TRY(capture__read(&recorder->capture));
		recorder->wakeups += recorder->writer->round_has_records;
		TRY(data_writer__end_round(recorder->writer));
		print_losses_without_waiting(&recorder->capture);
	}
	return NULL;
}

static struct error *record(struct recorder *recorder)
{
	struct error *error;
	struct pace pace;

	TRY(workload__prepare(&recorder->workload, recorder->context.arena, &recorder->words));
	pace__begin(&pace, recorder->context.arena, &recorder->workload,
		    &recorder->capture.options.pids);
	TRY(open_events(recorder));
	error = start(recorder);
	if (error) {
		capture__close(&recorder->capture);
		return error;
	}
	error = follow(recorder, &pace);
	error = error__combine(error, capture__finish(&recorder->capture));
	error = error__combine(error, data_writer__finish(recorder->writer));
	print_message("[ perf record: Woken up %u times to write data ]", recorder->wakeups + 1);
	print_notes(&recorder->context);
	print_losses(&recorder->capture);
	print_message("[ perf record: Captured and wrote %.3f MB %s (%llu samples) ]",
		      (double)recorder->writer->end / (1 << 20), recorder->output,
		      recorder->writer->samples);
	return error;
}

/* The patterns that a word gives, as in "-e A", "-ae A", "-eA" and "--event=A", or "". */
static const char *event_patterns(const char *word, const char *next)
{
	if (streq(word, "--event") ||
	    (word[0] == '-' && word[1] != '-' && ends_with(word, "e") && !strchr(word, ':')))
		return next;
	return skip_prefix(word, "--event=") ?: skip_prefix(word, "-e") ?: "";
}

/* The system's perf would enable a probe that does harm. Returns if there is no such perf. */
static struct error *hand_over_if_harmless(struct context *context, int argc, const char **argv)
{
	struct trace_events events = {};
	struct strings patterns = {};

	for (int i = 0; i < argc && !streq(argv[i], "--"); i++) {
		const char *list = event_patterns(argv[i], i + 1 < argc ? argv[i + 1] : "");

		strings__split(context->arena, arena__strdup(context->arena, list), ", {}/",
			       &patterns);
	}
	vec_for_each(pattern, &patterns) {
		if (strchr(*pattern, ':'))
			error__ignore(select_trace_events(context, *pattern, &events));
	}
	if (events.count)
		TRY(check_events_are_fresh(context, &events) ?:
			    check_strings_are_harmless(context, &events));
	hand_over("record", argc, argv);
	return NULL;
}

/* Returns an exit status, which is 0 if there is something to run. */
static int parse_arguments(struct recorder *recorder, int argc, const char **argv)
{
	struct ring_options *chosen = &recorder->capture.options;
	bool quiet = false, raw = false;
	int verbosity = 0;
	/* clang-format off */
	const struct option options[] = {
		{ OPTION_FLAG, 'a', "all-cpus", &recorder->all_cpus, NULL,
		  "system-wide collection from all CPUs" },
		{ OPTION_STRING, 'C', "cpu", &chosen->cpus, "cpu", "list of cpus to monitor" },
		{ OPTION_CALLBACK, 'e', "event", recorder, "event",
		  "event selector. use 'perf list' to list available events", on_event },
		{ OPTION_FLAG, 'g', NULL, &chosen->call_chains, NULL, "enables call-graph recording" },
		{ OPTION_CALLBACK, 'm', "mmap-pages", &chosen->pages, "pages",
		  "number of mmap data pages", on_buffer_size },
		{ OPTION_STRING, 'o', "output", &recorder->output, "file", "output file name" },
		{ OPTION_CALLBACK, 'p', "pid", recorder, "pid", "record events on existing process id",
		  on_pids },
		{ OPTION_FLAG, 'q', "quiet", &quiet, NULL, "print only errors and losses" },
		{ OPTION_FLAG, 'R', "raw-samples", &raw, NULL,
		  "collect raw sample records, as is always done" },
		{ OPTION_COUNT, 'v', "verbose", &verbosity, NULL, "be more verbose" },
		{ OPTION_FLAG, 0, "unguarded", &recorder->context.unguarded, NULL,
		  "record without a lease on the probed files" },
		{ OPTION_CALLBACK, 0, "filter", recorder, "filter", "event filter", on_filter },
		{},
	};
	/* clang-format on */
	struct option_parser parser = { recorder->context.arena, usage, options };
	struct error *error = option_parser__parse(&parser, argc, argv);
	struct error *harm = error ? hand_over_if_harmless(&recorder->context, argc, argv) : NULL;

	if (harm) {
		error__free(error);
		print_error(harm);
		return 1;
	}
	if (error || parser.wants_usage || parser.wants_manual)
		return print_usage(&parser, error);
	log_level = quiet ? -1 : verbosity;
	recorder->words = parser.words;
	if (chosen->pids.count && (recorder->all_cpus || chosen->cpus)) {
		print_message("Warning: PID/TID switch overriding %s",
			      chosen->cpus ? "CPU" : "SYSTEM");
		chosen->cpus = NULL;
	}
	return 0;
}

int cmd_record(int argc, const char **argv)
{
	struct recorder recorder = { .output = "perf.data", .capture.context = &recorder.context };
	struct error *error;
	ARENA(arena);
	int status;

	context__init(&recorder.context, &arena);
	status = parse_arguments(&recorder, argc, argv);
	if (status)
		return status;
	vec__push(&arena, &recorder.command_line, "perf");
	vec__push(&arena, &recorder.command_line, "record");
	for (int i = 0; i < argc; i++)
		vec__push(&arena, &recorder.command_line, argv[i]);
	error = plan_recording(&recorder);
	if (error && (error->code == ENOTSUP || error->code == ENOSYS))
		error = error__combine(hand_over_if_harmless(&recorder.context, argc, argv), error);
	if (error && error->code == ENOTSUP)
		error__append(error, "\n" NO_OTHER_PERF);
	if (!error) {
		error = record(&recorder);
		workload__stop(&recorder.workload);
		print_death(&recorder.workload);
	}
	if (!error)
		return recorder.workload.status;
	print_error(error);
	return 1;
}
