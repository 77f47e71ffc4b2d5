// SPDX-License-Identifier: GPL-2.0
#include "util/trace/capture.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#define MAX_BUFFER_SIZE (1ULL << 30)

struct error *capture__open(struct capture *capture)
{
	capture->missed_before = read_missed_hits(capture->context, &capture->events);
	return rings__open(capture->context, &capture->events, &capture->options, &capture->rings);
}

struct error *capture__start(struct capture *capture, bool with_mappings)
{
	const struct ring_options *options = &capture->options;

	TRY(snapshot_kernel(capture->context, capture->sink));
	if (!options->pids.count)
		TRY(snapshot_tasks(capture->context, 0, with_mappings, capture->sink));
	vec_for_each(pid, &options->pids)
		TRY(snapshot_tasks(capture->context, *pid,
				   with_mappings && !options->starts_at_exec, capture->sink));
	return rings__enable(capture->rings);
}

static struct error *take_record(void *state, const void *record)
{
	struct capture *capture = state;

	if (record__header(record).type == PERF_RECORD_LOST)
		capture->lost += record__lost_count(record);
	return capture->sink.take(capture->sink.state, record);
}

struct error *capture__read(struct capture *capture)
{
	return rings__drain(capture->rings, (struct record_sink){ take_record, capture });
}

static struct error *read_to_the_end(struct capture *capture)
{
	u64 lost;

	rings__disable(capture->rings);
	TRY(capture__read(capture));
	/* The kernel reports a loss with the next record that fits, and none may have come. */
	lost = rings__lost(capture->rings);
	if (lost <= capture->lost)
		return NULL;
	return report_lost(lost - capture->lost, (struct record_sink){ take_record, capture });
}

static void note_missed_hits(struct capture *capture)
{
	const u64 *missed = read_missed_hits(capture->context, &capture->events);

	for (size_t i = 0; i < capture->events.count; i++) {
		const struct trace_event *event = &capture->events.items[i];

		if (missed[i] <= capture->missed_before[i])
			continue;
		context__note(
			capture->context,
			"Warning: The kernel missed %llu hits of %s:%s, on the whole machine: %s.",
			missed[i] - capture->missed_before[i], event->group, event->name,
			strstr(event->format, "__probe_ret_ip") ?
				"more calls were under way at once than the return probe's maxactive" :
				"they came while it was handling another probe");
	}
}

struct error *capture__finish(struct capture *capture)
{
	struct error *error = read_to_the_end(capture);

	rings__close(capture->rings);
	note_missed_hits(capture);
	if (capture->lost)
		context__note(
			capture->context,
			"Warning: %llu events were lost because a ring buffer was full. Enlarge it with --mmap-pages, or narrow the events with --filter.",
			capture->lost);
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
