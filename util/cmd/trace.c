// SPDX-License-Identifier: GPL-2.0
/* perf probe --trace: adds probes, prints their hits as they come, and removes them. */
#include <errno.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/cmd/trace-plan.h"
#include "util/trace/pace.h"
#include "util/trace/tracer.h"
#include "util/ui/follow-print.h"
#include "util/ui/loss-print.h"
#include "util/ui/print.h"
#include "util/ui/trace-report.h"

struct trace_run {
	struct probe_command *command;
	const struct trace_options *options;
	struct engine_choice choice;
	struct tracer tracer;
	struct ring_options rings;
	struct workload workload;
	struct pace pace;
	struct trace_printer printer;
	struct trace_report report;
	bool shows_lines;
};

static void on_line(void *state, const struct hit *hit, const struct call_end *end)
{
	struct trace_run *run = state;

	if (run->options->follower && end)
		print_followed_call(&run->printer, run->options->follower, hit, end);
	else if (run->options->follower)
		return;
	else if (run->report.has_table)
		table__add_line(&run->tracer.table, hit, end);
	else if (run->shows_lines && end)
		trace_printer__call(&run->printer, hit, end);
	else if (run->shows_lines)
		trace_printer__hit(&run->printer, hit);
}

static void on_lost(void *state, const struct loss *loss)
{
	struct trace_run *run = state;

	if (run->shows_lines || run->command->json)
		trace_printer__lost(&run->printer, loss);
}

static struct error *follow(struct trace_run *run)
{
	struct backend *backend = run->tracer.backend;
	size_t count = run->tracer.plan.points.count;

	print_notes(&run->command->context);
	vec_for_each(note, &run->command->context.notes)
		trace_printer__warning(&run->printer, note->text);
	if (!run->workload.pid)
		print_message("Tracing %zu probe%s. Ctrl-C ends it.", count, count == 1 ? "" : "s");
	if (run->options->duration)
		pace__stop_after(&run->pace, run->options->duration);
	pace__stop_when_closed(&run->pace, STDOUT_FILENO);
	TRY(workload__start(&run->workload));
	while (!run->printer.failure && (run->workload.pid || backend->ops->has_events(backend)) &&
	       pace__wait(&run->pace, backend->fd,
			  run->printer.text.length ? 0 : BACKEND_INTERVAL_MS)) {
		/* While the reader is behind, hits wait in the kernel, and all else goes on. */
		TRY(backend->ops->poll(backend, !run->printer.text.length));
		if (run->options->follower)
			TRY(follower__check_load(run->options->follower));
		trace_report__tend(&run->report);
		trace_printer__flush(&run->printer);
		print_losses_without_waiting(backend->capture);
	}
	return NULL;
}

/* A program that the verifier refuses is perf's fault, and the user may not have to suffer it. */
static struct error *start_engine(struct trace_run *run)
{
	struct tracer *tracer = &run->tracer;
	struct error *error = tracer__start(tracer, &run->rings);

	if (!error || error->code != EPROTO)
		return error;
	error = error__combine(error, tracer->backend->ops->remove(tracer->backend));
	TRY(probe_command__fall_back(run->command, error, &run->choice, &tracer->plan));
	TRY(engine__open(&run->choice, &run->command->context, &tracer->backend));
	context__warn(&run->command->context, "The events engine takes over, because %s",
		      run->choice.reason);
	return tracer__start(tracer, &run->rings);
}

static struct error *watch_probes(struct trace_run *run)
{
	struct backend *backend;
	struct error *error;

	TRY(start_engine(run));
	backend = run->tracer.backend;
	run->printer.stream = backend->stream;
	trace_report__begin(&run->report, &run->options->table, run->options->summary, &run->tracer,
			    &run->printer);
	error = follow(run);
	error = error__combine(error, tracer__stop(&run->tracer));
	if (!error)
		trace_report__end(&run->report);
	return error;
}

static struct error *add_and_watch(struct trace_run *run)
{
	struct arena *arena = run->command->context.arena;
	struct error *error;

	if (run->command->targets.pid)
		vec__push(arena, &run->rings.pids, run->command->targets.pid);
	pace__begin(&run->pace, arena, &run->workload, &run->rings.pids);
	if (run->workload.pid && !run->rings.pids.count) {
		vec__push(arena, &run->rings.pids, run->workload.pid);
		run->rings.starts_at_exec = true;
	}
	error = watch_probes(run);
	return error__combine(error, run->tracer.backend->ops->remove(run->tracer.backend));
}

/* The last lines wait until the probes are gone, since their reader may take any time. */
static struct error *finish(struct trace_run *run)
{
	struct trace_printer *printer = &run->printer;

	workload__stop(&run->workload);
	printer->is_ending = true;
	trace_printer__flush(printer);
	strbuf__release(&printer->text);
	if (run->tracer.backend->capture)
		print_losses(run->tracer.backend->capture);
	if (!print_death(&run->workload) && run->workload.status)
		print_message("%s ended with status %d.", run->workload.name, run->workload.status);
	if (printer->failure && printer->failure != EPIPE)
		return error__errno(printer->failure, "Failed to write to standard output");
	return NULL;
}

struct error *probe_command__trace(struct probe_command *command)
{
	const struct trace_options *options = &command->trace;
	struct trace_run run = {
		command,
		options,
		.rings = { .pages = options->pages, .call_chains = options->call_chains },
		.tracer = { .on_line = on_line, .on_lost = on_lost, .state = &run },
		.printer = { .plan = &run.tracer.plan, .shows_time = options->shows_time },
		.shows_lines = probe_command__shows_lines(command),
	};
	struct engine_request request = { options->engine, command->filter, command->dry_run };
	struct engine_choice *choice = &run.choice;
	struct error *error;

	TRY(choose_engine(&command->context, &request, choice));
	pr_debug("The engine is %s, because %s.\n", engine__name(choice->engine), choice->reason);
	if (command->options.max_string && choice->engine == ENGINE_EVENTS)
		return error__new(
			ENOTSUP,
			"--max-string needs the BPF engine. The events engine is used because %s.",
			choice->reason);
	command->context.is_rehearsal = command->dry_run;
	if (command->dry_run)
		return probe_command__rehearse_trace(command, choice);
	/* A lack of permission is told before the slow part. */
	if (choice->engine == ENGINE_EVENTS)
		TRY(engine__open(choice, &command->context, &run.tracer.backend));
	if (command->json)
		TRY(json__new(command->context.arena, &run.printer.object));
	TRY(probe_command__plan_trace(command, choice, &run.tracer.plan));
	if (!run.tracer.backend)
		TRY(engine__open(choice, &command->context, &run.tracer.backend));
	print_notes(&command->context);
	/* The command must not inherit the locks that tell whether we are alive. */
	TRY(workload__prepare(&run.workload, command->context.arena, &options->command));
	error = add_and_watch(&run);
	return error__combine(error, finish(&run));
}
