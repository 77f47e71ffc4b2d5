// SPDX-License-Identifier: GPL-2.0
/* perf probe --trace: adds probes, prints their hits as they come, and removes them. */
#include <errno.h>
#include <unistd.h>

#include "builtin-probe.h"
#include "util/base/log.h"
#include "util/trace/pace.h"
#include "util/trace/tracer-filter.h"
#include "util/trace/watch.h"
#include "util/ui/loss-print.h"
#include "util/ui/print.h"
#include "util/ui/probe-print.h"
#include "util/ui/trace-print.h"

struct tracer {
	struct probe_command *command;
	const struct trace_options *options;
	struct tracer_plan plan;
	struct ring_options rings;
	struct workload workload;
	struct pace pace;
	struct watch *watch;
	struct calls calls;
	struct trace_printer printer;
	bool shows_lines;
};

struct error *on_duration(const struct option *option, const char *text)
{
	return parse_duration(text, option->value);
}

struct error *on_buffer_size(const struct option *option, const char *text)
{
	return parse_buffer_size(text, option->value);
}

struct error *probe_command__take_trace_words(struct probe_command *command,
					      struct option_parser *parser)
{
	struct trace_options *options = &command->trace;

	if (!options->is_wanted && (options->calls || options->summary || options->call_chains ||
				    options->duration || options->pages))
		return error__new(
			EINVAL,
			"  Error: --calls, --summary, -g, --duration and --mmap-pages need --trace.");
	if (!options->is_wanted)
		return NULL;
	while (parser->words.count && !parser->saw_separator && !parser->wants_usage &&
	       !parser->wants_manual) {
		struct strings words = parser->words;
		struct probe_spec spec;

		TRY(probe_spec__parse(parser->arena, words.items[0], &spec));
		probe_command__push_spec(command, &spec);
		parser->words = (struct strings){};
		TRY(option_parser__parse(parser, (int)words.count - 1, words.items + 1));
	}
	options->command = parser->words;
	parser->words = (struct strings){};
	return NULL;
}

static void on_call(void *state, const struct call *call, const struct hit *exit)
{
	struct tracer *tracer = state;
	struct traced_point *point = meaning_of(&tracer->plan, &call->entry)->point;

	if (point->filters_results &&
	    (!exit || !passes_filter(&tracer->plan, tracer->printer.stream, exit)))
		return;
	point->hits++;
	if (exit)
		latency__add(&point->latency, exit->sample.time - call->entry.sample.time);
	if (tracer->shows_lines && tracer->options->calls)
		trace_printer__call(&tracer->printer, &call->entry, exit);
}

static struct error *on_hit(void *state, const struct hit *hit)
{
	struct tracer *tracer = state;
	const struct traced_event *event = meaning_of(&tracer->plan, hit);
	struct stack_position position = {};

	if (event->role != ROLE_PLAIN)
		position = traced_event__position(event, hit);
	if (event->role == ROLE_RETURN || event->role == ROLE_REJECTED_RETURN) {
		calls__leave(&tracer->calls, event->point, position, hit);
		return NULL;
	}
	if (!passes_filter(&tracer->plan, tracer->printer.stream, hit))
		return NULL;
	if (position.pointer)
		calls__enter(&tracer->calls, event->point, position, event->gap, hit);
	else if (event->point->filters_results)
		return NULL;
	else
		event->point->hits++;
	if (tracer->shows_lines && (!position.pointer || !tracer->options->calls))
		trace_printer__hit(&tracer->printer, hit);
	return NULL;
}

/* An entry from before the gap could be taken for one that was lost in it. */
static struct error *on_lost(void *state, const struct loss *loss)
{
	struct tracer *tracer = state;

	if (loss->cause != LOSS_REPLACED && loss->cause != LOSS_EXEC && loss->cause != LOSS_THREAD)
		calls__abandon_all(&tracer->calls);
	if (tracer->shows_lines || tracer->command->json)
		trace_printer__lost(&tracer->printer, loss);
	return NULL;
}

static struct error *on_task_exit(void *state, s32 tid)
{
	calls__abandon(&((struct tracer *)state)->calls, (u32)tid);
	return NULL;
}

/* While the reader is behind, hits wait in the kernel, and all else goes on. */
static struct error *take_turn(struct tracer *tracer, struct watch *watch)
{
	if (tracer->printer.text.length)
		capture__guard(&watch->capture);
	else
		TRY(watch__read(watch));
	trace_printer__flush(&tracer->printer);
	print_losses_without_waiting(&watch->capture);
	return NULL;
}

static struct error *follow(struct tracer *tracer, struct watch *watch)
{
	size_t count = tracer->plan.points.count;

	print_notes(&tracer->command->context);
	vec_for_each(note, &tracer->command->context.notes)
		trace_printer__warning(&tracer->printer, *note);
	if (!tracer->workload.pid)
		print_message("Tracing %zu probe%s. Ctrl-C ends it.", count, count == 1 ? "" : "s");
	if (tracer->options->duration)
		pace__stop_after(&tracer->pace, tracer->options->duration);
	pace__stop_when_closed(&tracer->pace, STDOUT_FILENO);
	TRY(workload__start(&tracer->workload));
	while (!tracer->printer.failure &&
	       (tracer->workload.pid || rings__have_events(watch->capture.rings)) &&
	       pace__wait(&tracer->pace, watch__fd(watch),
			  tracer->printer.text.length ? 0 : WATCH_INTERVAL_MS))
		TRY(take_turn(tracer, watch));
	return NULL;
}

static struct error *watch_probes(struct tracer *tracer)
{
	struct stream_handlers handlers = { on_hit, on_lost, on_task_exit, tracer };
	struct error *error;
	struct watch *watch;

	TRY(tracer_plan__settle(&tracer->plan, tracer->command->filter));
	TRY(watch__start(&tracer->command->context, &tracer->plan.events, &tracer->rings, handlers,
			 &watch));
	tracer->watch = watch;
	tracer->printer.stream = watch->stream;
	error = follow(tracer, watch);
	error = error__combine(error, watch__stop(watch));
	calls__abandon_all(&tracer->calls);
	if (tracer->options->summary && !error) {
		vec_for_each(point, &tracer->plan.points)
			trace_printer__summary(&tracer->printer, *point, &watch->capture);
	}
	return error;
}

static struct error *run(struct tracer *tracer, struct probe_files *files)
{
	struct arena *arena = tracer->command->context.arena;
	struct journal *journal;
	struct error *error;

	if (tracer->command->targets.pid)
		vec__push(arena, &tracer->rings.pids, tracer->command->targets.pid);
	pace__begin(&tracer->pace, arena, &tracer->workload, &tracer->rings.pids);
	if (tracer->workload.pid && !tracer->rings.pids.count) {
		vec__push(arena, &tracer->rings.pids, tracer->workload.pid);
		tracer->rings.starts_at_exec = true;
	}
	TRY(add_temporary_probes(files, &tracer->plan.probes, &journal));
	error = watch_probes(tracer);
	return error__combine(error, remove_temporary_probes(files, journal));
}

/* The last lines wait until the probes are gone, since their reader may take any time. */
static struct error *finish(struct tracer *tracer)
{
	struct trace_printer *printer = &tracer->printer;

	workload__stop(&tracer->workload);
	printer->is_ending = true;
	trace_printer__flush(printer);
	strbuf__release(&printer->text);
	if (tracer->watch)
		print_losses(&tracer->watch->capture);
	if (!print_death(&tracer->workload) && tracer->workload.status)
		print_message("%s ended with status %d.", tracer->workload.name,
			      tracer->workload.status);
	if (printer->failure && printer->failure != EPIPE)
		return error__errno(printer->failure, "Failed to write to standard output");
	return NULL;
}

static struct error *plan_probes(struct tracer *tracer)
{
	struct probe_command *command = tracer->command;
	struct tracer_plan *plan = &tracer->plan;

	*plan = (struct tracer_plan){
		.context = &command->context,
		.group = arena__printf(command->context.arena, "trace_%d", getpid()),
		.pairs_calls = tracer->options->calls || tracer->options->summary,
		.shows_results = tracer->options->calls,
	};
	command->options.bans = command->dry_run ? BANS_EVERYWHERE : BANS_IN_TABLES;
	command->options.may_be_in_kernel = true;
	vec_for_each(spec, &command->specs)
		TRY(tracer_plan__add(plan, &command->targets,
				     probe_command__options_for(command, spec), spec));
	print_notes(&command->context);
	return NULL;
}

struct error *probe_command__trace(struct probe_command *command)
{
	const struct trace_options *options = &command->trace;
	struct tracer tracer = {
		command,
		options,
		.rings = { .pages = options->pages, .call_chains = options->call_chains },
		.calls = { .on_call = on_call, .state = &tracer },
		.printer.plan = &tracer.plan,
		.shows_lines = !options->summary || log_level >= 0,
	};
	struct probe_files *files;
	struct error *error;

	if (command->dry_run) {
		TRY(plan_probes(&tracer));
		print_definitions(&tracer.plan.probes);
		return tracer_plan__settle(&tracer.plan, command->filter);
	}
	TRY(rings__check_support());
	if (command->json)
		TRY(json__new(command->context.arena, &tracer.printer.object));
	TRY(probe_files__open(&command->context, &files));
	TRY(plan_probes(&tracer));
	/* The command must not inherit the locks that tell whether we are alive. */
	TRY(workload__prepare(&tracer.workload, command->context.arena, &options->command));
	error = run(&tracer, files);
	return error__combine(error, finish(&tracer));
}
