// SPDX-License-Identifier: GPL-2.0
#include "util/stream/order.h"

#include <stdlib.h>

#include "util/base/clock.h"
#include "util/base/memory.h"

/* A file need not mark its rounds. Beyond this, the older half is passed on regardless. */
#define MAX_QUEUED_BYTES (256U << 20)

#define RECORDS_PER_CLOCK_READ 16

struct order_entry {
	u64 time;
	size_t offset;
};

void order__release(struct order *order)
{
	strbuf__release(&order->bytes);
	strbuf__release(&order->spare_bytes);
	free(order->entries);
}

static int compare_entries(const void *a, const void *b)
{
	const struct order_entry *left = a, *right = b;

	return COMPARE(left->time, right->time) ?: COMPARE(left->offset, right->offset);
}

static void sort(struct order *order)
{
	if (order->is_unsorted)
		qsort(order->entries, order->count, sizeof(*order->entries), compare_entries);
	order->is_unsorted = false;
}

static void drop_first(struct order *order, size_t count)
{
	struct strbuf kept = order->spare_bytes;

	strbuf__truncate(&kept, 0);
	for (size_t i = count; i < order->count; i++) {
		const char *record = order->bytes.text + order->entries[i].offset;

		order->entries[i - count] =
			(struct order_entry){ order->entries[i].time, kept.length };
		strbuf__add_bytes(&kept, record, record__size(record));
	}
	order->count -= count;
	order->spare_bytes = order->bytes;
	order->bytes = kept;
}

static struct error *pass_on(struct order *order, u64 until, unsigned int slice_ms)
{
	u64 deadline = slice_ms ? monotonic_ms() + slice_ms : 0;
	struct error *error = NULL;
	size_t done = 0;

	sort(order);
	order->is_paused = false;
	while (!error && !order->is_paused && done < order->count &&
	       order->entries[done].time <= until) {
		const struct order_entry *entry = &order->entries[done++];

		order->passed_time = entry->time;
		error = order->sink.take(order->sink.state, order->bytes.text + entry->offset);
		order->is_paused =
			deadline && !(done % RECORDS_PER_CLOCK_READ) && monotonic_ms() >= deadline;
	}
	if (done)
		drop_first(order, done);
	return error;
}

struct error *order__add(struct order *order, u64 time, const void *record)
{
	if (order->count == order->capacity) {
		order->capacity = order->capacity * 2 + 256;
		order->entries =
			xreallocarray(order->entries, order->capacity, sizeof(*order->entries));
	}
	order->entries[order->count++] = (struct order_entry){ time, order->bytes.length };
	strbuf__add_bytes(&order->bytes, record, record__size(record));
	order->late_count += time < order->passed_time;
	if (time < order->newest)
		order->is_unsorted = true;
	else
		order->newest = time;
	if (order->bytes.length < MAX_QUEUED_BYTES)
		return NULL;
	sort(order);
	return pass_on(order, order->entries[order->count / 2].time, 0);
}

struct error *order__end_round(struct order *order)
{
	if (!order->is_paused) {
		order->due = order->newest_of_last_round;
		order->newest_of_last_round = order->newest;
	}
	return pass_on(order, order->due, order->slice_ms);
}

struct error *order__flush(struct order *order)
{
	return pass_on(order, ~0ULL, 0);
}
