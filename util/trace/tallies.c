// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tallies.h"

#include <errno.h>
#include <signal.h>
#include <sys/param.h>

#include "util/base/memory.h"
#include "util/bpf/record.h"
#include "util/bpf/tally.h"

#define SWEEP_STEP 1024

struct known_tally {
	const struct traced_event *event;
	struct cells cells;
	u64 entry; /* its digest, for the tally of an end; else 0 */
	bool has_measure[MEASURE_COUNT];
	struct tally_counts taken; /* what has been collected */
	u64 ended;		   /* of an entry: how many of its calls have been */

	pid_t process;		/* the only one that can add to it, or 0 */
	bool was_dead, is_dead; /* at the last two collections, so its records have all come */
};

void tallies__learn(struct tallies *tallies, const struct hit *hit)
{
	const struct traced_event *event = meaning_of(tallies->table->plan, hit);
	size_t measures = event->columns->tallied_measures;
	struct known_tally *known;
	u64 digests[2];

	memcpy(digests, hit->sample.raw + record__word_offset(measures), sizeof(digests));
	if (idmap__get(&tallies->known, digests[0]))
		return;
	known = xcalloc(1, sizeof(*known));
	*known = (struct known_tally){ event, .entry = digests[1] };
	for (size_t i = 0; i < MEASURE_COUNT; i++)
		known->has_measure[i] = !hit->data[measures + i].state;
	if (event->columns->is_of_one_process)
		known->process = hit->sample.pid;
	table__read_keys(tallies->table, hit, &known->cells);
	idmap__set(&tallies->known, digests[0], known);
}

static void add_share(struct tallies *tallies, const struct known_tally *known, struct cells cells,
		      struct group_share share)
{
	struct traced_point *point = known->event->point;

	if (!share.count)
		return;
	if (!tallies->table->plan->question->is_summary) {
		table__add(tallies->table, cells, share);
		return;
	}
	point->hits += share.count;
	if (share.spread.count)
		distribution__add(&point->latency, tallies->table->arena, share.spread);
}

static struct group_share take_share(const struct table_question *question,
				     struct known_tally *known, const struct tally_counts *now)
{
	const struct column *spread = question->measures[MEASURE_SPREAD];
	u64 bias = rank_bias(spread && spread->is_signed);
	struct group_share share = { now->count - known->taken.count };

	if (!share.count)
		return share;
	if (known->has_measure[MEASURE_SUM]) {
		share.sum = now->sum - known->taken.sum;
		share.rough_sum = (double)(now->upper_sum - known->taken.upper_sum) * 0x1p32;
		share.summed = share.count;
	}
	if (known->has_measure[MEASURE_SPREAD])
		share.spread = (struct bucket){ share.count, now->total - known->taken.total,
						~now->inverted_least ^ bias, now->most ^ bias };
	known->taken = *now;
	return share;
}

/* False if it cannot be told yet what the tally is about. */
static bool collect_one(struct tallies *tallies, u64 digest, const struct tally_counts *now)
{
	const struct table_question *question = tallies->table->plan->question;
	struct known_tally *known = idmap__get(&tallies->known, digest), *entry;
	struct group_share share;
	struct cells cells;

	if (!known)
		return false;
	if (known->event->columns->awaits_end) {
		known->taken = *now;
		return true;
	}
	entry = known->entry ? idmap__get(&tallies->known, known->entry) : NULL;
	if (known->entry && !entry)
		return false;
	share = take_share(question, known, now);
	cells = known->cells;
	for (size_t key = 0; entry && key < question->keys.count; key++)
		cells.of[key] = cells.of[key] ?: entry->cells.of[key];
	if (entry)
		entry->ended += share.count;
	add_share(tallies, known, cells, share);
	return true;
}

static void collect_unended(struct tallies *tallies, struct known_tally *known)
{
	if (known->event->columns->awaits_end && !known->event->point->filters_results)
		add_share(tallies, known, known->cells,
			  (struct group_share){ known->taken.count -
						MIN(known->ended, known->taken.count) });
}

static void note_deaths(struct tallies *tallies)
{
	for (size_t i = 0; i < tallies->known.capacity; i++) {
		struct known_tally *known = tallies->known.slots[i].value;

		if (!known || known->process <= 0)
			continue;
		known->was_dead = known->is_dead;
		known->is_dead = kill(known->process, 0) && errno == ESRCH;
	}
}

static void forget_finished(struct tallies *tallies, bool is_last)
{
	const struct runtime *runtime = tallies->runtime;
	struct idmap rest = {};

	for (size_t i = 0; i < tallies->known.capacity; i++) {
		struct idmap_slot slot = tallies->known.slots[i];
		struct known_tally *known = slot.value;

		if (known && !is_last && !(known->was_dead && known->is_dead)) {
			idmap__set(&rest, slot.key, known);
		} else if (known) {
			collect_unended(tallies, known);
			if (!is_last)
				runtime->libbpf->bpf_map_delete_elem(runtime->tallies_fd,
								     &slot.key);
			free(known);
		}
	}
	idmap__release(&tallies->known, NULL);
	tallies->known = rest;
}

void tallies__collect(struct tallies *tallies, enum collection occasion)
{
	bool is_last = occasion == END_OF_TRACE;
	const struct runtime *runtime = tallies->runtime;
	const struct libbpf_calls *libbpf;
	u64 digest, unplaced;
	struct tally_counts now;

	if (!runtime || !runtime->has_tallies)
		return;
	libbpf = runtime->libbpf;
	runtime->counters[COUNTER_ERA] += occasion == END_OF_INTERVAL;
	note_deaths(tallies);
	for (u64 *previous = NULL;
	     !libbpf->bpf_map_get_next_key(runtime->tallies_fd, previous, &digest);
	     previous = &digest) {
		if (!libbpf->bpf_map_lookup_elem(runtime->tallies_fd, &digest, &now) &&
		    !(occasion == END_OF_INTERVAL && now.era == runtime->counters[COUNTER_ERA]) &&
		    !collect_one(tallies, digest, &now) && is_last) {
			tallies->table->unplaced += now.count;
			tallies->table->has_overrun_buffer = true;
		}
	}
	forget_finished(tallies, is_last);
	unplaced = runtime__count(runtime, COUNTER_NO_TALLY);
	tallies->table->unplaced += unplaced - tallies->unplaced;
	tallies->unplaced = unplaced;
	tallies->sweep_at = tallies->known.count + MAX(tallies->known.count / 4, SWEEP_STEP);
}

void tallies__tend(struct tallies *tallies)
{
	if (tallies->known.count >= MAX(tallies->sweep_at, SWEEP_STEP))
		tallies__collect(tallies, TO_MAKE_ROOM);
}
