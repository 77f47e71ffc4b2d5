// SPDX-License-Identifier: GPL-2.0
#include "util/trace/skips.h"

#include "util/base/string.h"

static u64 read_count(const struct hooks *hooks, size_t carrier)
{
	return hooks->runs_fd < 0 ? hooks__count_skips(hooks, carrier) :
				    hooks__count_runs(hooks, carrier);
}

/* Runs are read before the profile here and after it at the end, so no race invents a loss. */
void skips__begin(struct skips *skips, const struct hooks *hooks)
{
	const struct carriers *carriers = hooks->carriers;
	bool has_kprobe = false;

	*skips = (struct skips){ hooks };
	skips->counts = arena__alloc(carriers->context->arena, carriers->all.count, sizeof(u64));
	for (size_t i = 0; i < carriers->all.count; i++) {
		if (carriers->all.items[i]->first->definition.kind != KPROBE)
			continue;
		has_kprobe = true;
		skips->counts[i] = read_count(hooks, i);
	}
	if (has_kprobe)
		skips->profiles = read_profiles(carriers->context, &carriers->events);
}

/* The plan's event that all of @carrier is for; NULL if there are several. */
static const struct trace_event *sole_event(const struct carrier *carrier)
{
	const struct trace_event *sole = NULL;

	vec_for_each(carried, &carrier->handlers) {
		const struct trace_event *event = carried->placed->event;

		if (sole && event && !streq(sole->name, event->name))
			return NULL;
		sole = sole ?: event;
	}
	return sole;
}

static void add_loss(struct arena *arena, struct losses *losses, const struct carrier *carrier,
		     s64 count, const char *reason)
{
	struct loss loss = { LOSS_MISSED, count, NULL, sole_event(carrier) };

	if (count <= 0)
		return;
	loss.message = arena__printf(
		arena, "The kernel missed %lld hit%s of %s:%s%s, on the whole machine: %s.", count,
		count == 1 ? "" : "s", carrier->first->definition.group,
		loss.event ? loss.event->name : carrier->name,
		loss.event ? "" : " and other probes", reason);
	vec__push(arena, losses, loss);
}

void skips__report(const struct skips *skips, struct losses *losses)
{
	const struct carriers *carriers = skips->hooks->carriers;
	struct arena *arena = carriers->context->arena;
	const struct profile *profiles;

	if (!skips->profiles)
		return;
	profiles = read_profiles(carriers->context, &carriers->events);
	for (size_t i = 0; i < carriers->all.count; i++) {
		const struct carrier *carrier = carriers->all.items[i];
		s64 skipped;

		/* A recording leaves out what interrupts it, and itself shows a missing return. */
		if (!profiles[i].is_kprobe || carrier->only_records)
			continue;
		skipped = (s64)(read_count(skips->hooks, i) - skips->counts[i]);
		if (skips->hooks->runs_fd >= 0)
			skipped = (s64)(profiles[i].hits - skips->profiles[i].hits) - skipped;
		add_loss(arena, losses, carrier,
			 (s64)(profiles[i].missed - skips->profiles[i].missed),
			 carrier->first->definition.is_return ? MISSED_BY_MAXACTIVE :
								MISSED_BY_NESTING);
		add_loss(arena, losses, carrier, skipped,
			 "they came while it was running another BPF program");
	}
}
