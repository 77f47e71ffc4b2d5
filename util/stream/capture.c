// SPDX-License-Identifier: GPL-2.0
#include "util/stream/capture.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/stream/long-strings.h"

#define MAX_BUFFER_SIZE (1ULL << 30)
#define GUARD_INTERVAL_MS 30

/* The leases go last: a writer must wait until the breakpoints are off. */
void capture__close(struct capture *capture)
{
	if (capture->rings)
		rings__close(capture->rings);
	escapes__release(&capture->escapes);
	misses__close(&capture->misses);
	file_guard__close(&capture->files);
}

static struct error *open_parts(struct capture *capture)
{
	struct context *context = capture->context;

	TRY(check_strings_are_harmless(context, &capture->events));
	TRY(file_guard__open(&capture->files, context, &capture->events));
	hotplug__begin(&capture->cpus, context);
	TRY(rings__open(context, &capture->events, &capture->options, &capture->rings));
	capture->escapes.arena = context->arena;
	misses__begin(&capture->misses, context, &capture->events);
	if (capture->events.count && rings__may_lack_thread(capture->rings))
		losses__add(
			&capture->losses, context->arena, LOSS_THREAD,
			"Threads kept starting while perf attached, so one may be missed. Without -p, none is.");
	return NULL;
}

struct error *capture__open(struct capture *capture)
{
	struct error *error = open_parts(capture);

	if (error)
		capture__close(capture);
	return error;
}

struct error *capture__start(struct capture *capture, bool with_mappings)
{
	const struct ring_options *options = &capture->options;

	capture->with_mappings = with_mappings;
	if (!capture->events.count && !with_mappings)
		return NULL;
	TRY(snapshot_kernel(capture->context, &capture->modules, capture->sink));
	if (!options->pids.count)
		TRY(snapshot_tasks(capture->context, 0, with_mappings,
				   rings__map_data(capture->rings), capture->sink));
	vec_for_each(pid, &options->pids)
		TRY(snapshot_tasks(capture->context, *pid,
				   with_mappings && !options->starts_at_exec,
				   rings__map_data(capture->rings), capture->sink));
	return rings__enable(capture->rings);
}

static void withdraw_event(void *state, size_t event)
{
	rings__withdraw(((struct capture *)state)->rings, event);
}

/* ENODEV means that the CPU is not fully online yet. */
static bool on_cpu_online(void *state, int cpu)
{
	struct capture *capture = state;
	struct error *error;
	int code;

	if (!rings__miss_new_cpu(capture->rings, cpu))
		return true;
	error = rings__attach_cpu(capture->rings, cpu);
	code = error ? error->code : 0;
	error__free(error);
	if (capture->events.count)
		losses__add(&capture->losses, capture->context->arena, LOSS_CPU,
			    "CPU %d came online, and %s.", cpu,
			    code && code != ENODEV ? "its hits are not seen" :
						     "its first hits may be missing");
	return code != ENODEV;
}

void capture__guard(struct capture *capture)
{
	u64 now = monotonic_ms();

	if (now < capture->next_guard_ms)
		return;
	capture->next_guard_ms = now + GUARD_INTERVAL_MS;
	file_guard__check(&capture->files, &capture->losses, withdraw_event, capture);
	hotplug__check(&capture->cpus, on_cpu_online, capture);
}

static struct error *take_record(void *state, const void *record)
{
	struct capture *capture = state;
	u32 type = record__header(record).type;

	if (type == PERF_RECORD_LOST)
		capture->overflowed += loss__parse(record).count;
	if (type != PERF_RECORD_SAMPLE && capture->options.pids.count)
		escapes__learn(&capture->escapes, record);
	return capture->sink.take(capture->sink.state, record);
}

static struct error *drain(struct capture *capture)
{
	return rings__drain(capture->rings, (struct record_sink){ take_record, capture });
}

/* Its events may still work, so a second set would count each hit twice. */
static void report_takeover(struct capture *capture, const struct process_exit *process)
{
	if (capture->on_escape ? capture->on_escape(capture->state, process->pid) :
				 find_event_sites(capture->context, UPROBE, &capture->events).count)
		losses__add(
			&capture->losses, capture->context->arena, LOSS_EXEC,
			"A later thread of process %d ran %s, after which the kernel may have left out its uprobes. Trace the whole machine to be sure of them.",
			process->pid, process->program);
}

static struct error *pursue_escapes(struct capture *capture, bool is_ending)
{
	const struct process_exits *escaped = escapes__end_round(&capture->escapes);

	vec_for_each(process, escaped) {
		bool is_caught;

		if (process->is_takeover) {
			report_takeover(capture, process);
			continue;
		}
		is_caught = !is_ending &&
			    !error__ignore(rings__attach_process(capture->rings, process->pid));
		if (!capture->on_escape || capture->on_escape(capture->state, process->pid))
			losses__add(
				&capture->losses, capture->context->arena, LOSS_EXEC,
				"The kernel stopped tracing process %d when it ran %s with other privileges. %s Trace the whole machine to see them.",
				process->pid, process->program,
				is_caught ?
					"Its hits until perf attached again are missing, with those of children from that time." :
					"Its later hits are missing, with those of its children.");
		if (is_caught)
			TRY(snapshot_tasks(capture->context, process->pid, capture->with_mappings,
					   rings__map_data(capture->rings), capture->sink));
	}
	return NULL;
}

static struct error *send_losses(struct capture *capture)
{
	while (capture->losses_sent < capture->losses.count)
		TRY(report_loss(&capture->losses.items[capture->losses_sent++], capture->sink));
	return NULL;
}

/* A module has come or gone since the last look, and its hits may be just behind that. */
static struct error *follow_modules(struct capture *capture)
{
	u64 since = capture->options.monotonic_clock ? capture->modules_seen_ns : 0;

	if (!capture->with_mappings)
		return NULL;
	capture->modules_seen_ns = monotonic_ns();
	return snapshot_modules(capture->context, &capture->modules, since, capture->sink);
}

struct error *capture__read(struct capture *capture)
{
	capture__guard(capture);
	if (monotonic_ns() - capture->modules_seen_ns > GUARD_INTERVAL_MS * 1000000ULL)
		TRY(follow_modules(capture));
	TRY(drain(capture));
	TRY(pursue_escapes(capture, false));
	return send_losses(capture);
}

/* The kernel reports a loss with the next record that fits, and none may have come. */
static struct error *read_to_the_end(struct capture *capture)
{
	u64 lost;

	TRY(follow_modules(capture));
	TRY(drain(capture));
	TRY(pursue_escapes(capture, true));
	if (!rings__flush_losses(capture->rings))
		losses__add(
			&capture->losses, capture->context->arena, LOSS_BUFFER,
			"A ring buffer was full at the end, so the last events may be missing.");
	TRY(drain(capture));
	TRY(pursue_escapes(capture, true));
	lost = rings__lost(capture->rings);
	if (lost <= capture->overflowed)
		return NULL;
	return report_loss(&(struct loss){ LOSS_BUFFER, lost - capture->overflowed },
			   (struct record_sink){ take_record, capture });
}

struct error *capture__finish(struct capture *capture)
{
	struct error *error;

	capture->next_guard_ms = 0;
	capture__guard(capture);
	rings__disable(capture->rings);
	misses__report(&capture->misses, capture->rings, capture->options.call_chains,
		       &capture->losses);
	error = read_to_the_end(capture);
	capture__close(capture);
	error = error ?: send_losses(capture);
	if (capture->overflowed)
		losses__add(
			&capture->losses, capture->context->arena, LOSS_BUFFER,
			"%llu events were lost because a ring buffer was full. Enlarge it with --mmap-pages, or narrow the events with --filter.",
			capture->overflowed)
			->count = capture->overflowed;
	return error;
}

struct error *parse_buffer_size(const char *text, unsigned int *pages)
{
	static const char units[] = "BKMG";
	u64 page_size = sysconf(_SC_PAGE_SIZE), limit = MAX_BUFFER_SIZE / page_size, wanted;
	const char *unit;
	char *end;

	wanted = strtoull(text, &end, 10);
	unit = *end && !end[1] ? strchr(units, toupper((u8)*end)) : NULL;
	if (unit && wanted <= MAX_BUFFER_SIZE)
		wanted = ((wanted << (10 * (unit - units))) + page_size - 1) / page_size;
	if (!isdigit((u8)*text) || (*end && !unit) || !wanted || wanted > limit)
		return error__new(
			EINVAL,
			"Invalid argument for --mmap-pages: '%s'. Give a number of pages, or a size such as 4M, up to 1G.",
			text);
	for (*pages = 1; *pages < wanted;)
		*pages *= 2;
	return NULL;
}
