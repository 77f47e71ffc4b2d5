// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the kprobe hits that never reach a ring buffer. There are two kinds:
 *
 *	missed      the kernel skipped the probe, and says so in kprobe_profile
 *	too large   the hits in kprobe_profile, less those that a counting event has seen
 */
#include "util/stream/misses.h"

#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/stream/long-strings.h"

struct tally {
	struct profile before;

	/* Only if a hit can be too large: for each CPU, an event that counts those that fit. */
	VEC(int) counters;
	u64 counted_before;
};

static struct strings split(struct arena *arena, const char *text, const char *separators)
{
	struct strings pieces = {};

	strings__split(arena, arena__strdup(arena, text), separators, &pieces);
	return pieces;
}

static unsigned int count_reads(const struct definition *definition)
{
	unsigned int count = 0;

	vec_for_each(argument, &definition->arguments)
		count += argument->fetch && strpbrk(argument->fetch, "(@");
	return count;
}

/* kprobe_profile has "EVENT HITS MISSES" without the group, line for line as kprobe_events. */
struct profile *read_profiles(struct context *context, const struct trace_events *events)
{
	struct arena *arena = context->arena;
	struct event_sites sites = find_event_sites(context, KPROBE, events);
	struct profile *profiles = arena__alloc(arena, events->count, sizeof(*profiles));
	struct strings lines =
		split(arena, sites.count ? read_tracefs_text(context, "kprobe_profile") : "", "\n");

	vec_for_each(site, &sites) {
		struct strings counts =
			split(arena, site->line < lines.count ? lines.items[site->line] : "", " ");
		struct profile *profile = &profiles[site->event];
		u64 hits, missed;

		if (counts.count != 3 || !streq(site->definition.event, counts.items[0]) ||
		    !parse_u64(counts.items[1], 10, &hits) ||
		    !parse_u64(counts.items[2], 10, &missed))
			continue;
		*profile = (struct profile){ true, profile->hits + hits, profile->missed + missed,
					     MAX(profile->reads, count_reads(&site->definition)),
					     count_long_strings(&site->definition) };
	}
	return profiles;
}

static void open_counters(struct tally *tally, struct arena *arena, const struct trace_event *event)
{
	struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT, sizeof(attr), event->id };
	long cpus = sysconf(_SC_NPROCESSORS_CONF);

	for (int cpu = 0; cpu < cpus; cpu++) {
		int fd =
			(int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

		if (fd >= 0)
			vec__push(arena, &tally->counters, fd);
	}
}

static u64 read_counters(const struct tally *tally)
{
	u64 sum = 0, count;

	vec_for_each(fd, &tally->counters)
		sum += read(*fd, &count, sizeof(count)) == sizeof(count) ? count : 0;
	return sum;
}

/* Counters are read before the profile here and after it at the end, so no race invents a loss. */
void misses__begin(struct misses *misses, struct context *context,
		   const struct trace_events *events)
{
	const struct profile *profiles = read_profiles(context, events);
	struct tally *tallies = arena__alloc(context->arena, events->count, sizeof(*tallies));
	bool has_counters = false;

	*misses = (struct misses){ context, events, tallies };
	for (size_t i = 0; i < events->count; i++) {
		if (!can_overfill_kprobe(context, profiles[i].long_strings))
			continue;
		open_counters(&tallies[i], context->arena, &events->items[i]);
		tallies[i].counted_before = read_counters(&tallies[i]);
		has_counters = true;
	}
	if (has_counters)
		profiles = read_profiles(context, events);
	for (size_t i = 0; i < events->count; i++)
		tallies[i].before = profiles[i];
}

/*
 * The most misses that page faults can explain. Before Linux 5.14, a fault in a probe's handler
 * counts as a miss of every probe at that address. A call chain can fault once, and an argument
 * twice, since a string is read twice.
 */
static u64 most_false_misses(const struct misses *misses, const struct profile *profiles,
			     const struct rings *rings, bool has_call_chains)
{
	u64 most = 0;

	if (!kernel__is_before(misses->context, "5.14"))
		return 0;
	for (size_t i = 0; i < misses->events->count; i++) {
		u64 hits = profiles[i].hits - misses->tallies[i].before.hits;
		u64 recorded = profiles[i].is_kprobe ? rings__count(rings, i) : 0;
		bool reads_for_others =
			misses->events->items[i].filter || misses->tallies[i].counters.count;

		most += (has_call_chains ? recorded : 0) +
			2ULL * profiles[i].reads * (reads_for_others ? hits : recorded);
	}
	return most;
}

static void add_loss(const struct misses *misses, struct losses *losses, struct loss loss,
		     const char *reason)
{
	loss.message = arena__printf(
		misses->context->arena,
		"The kernel missed %llu hit%s of %s:%s, on the whole machine: %s.", loss.count,
		loss.count == 1 ? "" : "s", loss.event->group, loss.event->name, reason);
	vec__push(misses->context->arena, losses, loss);
}

void misses__report(struct misses *misses, const struct rings *rings, bool has_call_chains,
		    struct losses *losses)
{
	const struct profile *profiles = read_profiles(misses->context, misses->events);
	u64 doubtful = most_false_misses(misses, profiles, rings, has_call_chains);

	for (size_t i = 0; i < misses->events->count; i++) {
		const struct trace_event *event = &misses->events->items[i];
		const struct tally *tally = &misses->tallies[i];
		s64 missed = (s64)(profiles[i].missed - tally->before.missed - doubtful);
		s64 dropped = (s64)(profiles[i].hits - tally->before.hits -
				    (read_counters(tally) - tally->counted_before));

		if (missed > 0)
			add_loss(misses, losses, (struct loss){ LOSS_MISSED, missed, NULL, event },
				 strstr(event->format, "__probe_ret_ip") ? MISSED_BY_MAXACTIVE :
									   MISSED_BY_NESTING);
		if (tally->counters.count && dropped > 0)
			add_loss(misses, losses, (struct loss){ LOSS_SIZE, dropped, NULL, event },
				 "the strings were too long for its buffer");
	}
}

void misses__close(struct misses *misses)
{
	for (size_t i = 0; misses->tallies && i < misses->events->count; i++) {
		vec_for_each(fd, &misses->tallies[i].counters)
			close(*fd);
		misses->tallies[i].counters.count = 0;
	}
}
