// SPDX-License-Identifier: GPL-2.0
#include "util/trace/carriers.h"

/*
 * A uprobe's program sees the site's own address, whose place in its page is known. A kprobe's sees
 * one that is up to 8 bytes below or 16 above: the kernel moves a probe on an entry to ftrace's
 * call, and x86 counts from behind the breakpoint. So it goes by blocks, and each site lies well
 * inside its block. vmlinux is moved by multiples of 64 KiB.
 */
#define BLOCK_SHIFT 6
#define BLOCK_SIZE (1 << BLOCK_SHIFT)
#define BLOCK_COUNT (0x10000 / BLOCK_SIZE)
#define SLACK_BELOW 8
#define SLACK_ABOVE 16

struct carried_site {
	struct carrier *carrier;
	size_t line;
	u64 slot;
	bool is_added;
};

/*
 * A return probe sees the caller's address, and only the kernel's can ask for the function's. A
 * module's sections can lie anywhere.
 */
static bool can_share(const struct probe *probe)
{
	const struct target *target = probe->place.target;

	return target->kind == TARGET_PROGRAM ?
		       !probe->definition.is_return :
		       target->kind == TARGET_KERNEL && target->has_addresses;
}

static unsigned int phase_of(const struct probe *probe)
{
	u64 offset = site__address(probe->place.site).value % BLOCK_SIZE;

	if (probe->definition.kind == UPROBE ||
	    (offset >= SLACK_BELOW && offset + SLACK_ABOVE < BLOCK_SIZE))
		return 0;
	return BLOCK_SIZE / 2;
}

/* What selector_of() gives at a hit of @probe. */
static u64 slot_of(const struct probe *probe)
{
	if (probe->definition.kind == UPROBE)
		return probe->definition.offset % CARRIER_SLOTS;
	return (site__address(probe->place.site).value + phase_of(probe)) / BLOCK_SIZE %
	       BLOCK_COUNT;
}

static const struct expr *selector_of(const struct carrier *carrier, struct arena *arena)
{
	struct expr_pool *pool = expr_pool__new(arena, carrier->first->place.target->arch);
	const struct expr *address = expr__context(
		pool, carrier->first->definition.is_return ? HIT_FUNCTION : HIT_ADDRESS);

	if (carrier->first->definition.kind == UPROBE)
		return expr__bits(pool, address, 0, __builtin_ctz(CARRIER_SLOTS), false);
	return expr__bits(pool, expr__add(pool, address, carrier->phase), BLOCK_SHIFT,
			  __builtin_ctz(BLOCK_COUNT), false);
}

static bool has_room(const struct carrier *carrier, const struct probe *probe)
{
	u64 slot = slot_of(probe);

	return carrier->first->place.target == probe->place.target && can_share(carrier->first) &&
	       carrier->first->definition.is_return == probe->definition.is_return &&
	       can_share(probe) && carrier->phase == phase_of(probe) &&
	       !(carrier->taken[slot / 64] >> slot % 64 & 1);
}

static struct carrier *find_carrier(struct carriers *carriers, const struct placed_handler *placed)
{
	struct arena *arena = carriers->context->arena;
	const struct probe *probe = placed->probe;
	bool only_records = placed->handler->code;
	struct probe named = *probe;
	struct carrier *carrier;

	vec_for_each(known, &carriers->all) {
		if ((*known)->only_records == only_records && has_room(*known, probe))
			return *known;
	}
	named.may_number = true;
	error__ignore(name_new_event(arena, &carriers->lines.taken_names, &named));
	carrier = arena__new(arena, struct carrier);
	*carrier = (struct carrier){ probe, named.definition.event, phase_of(probe), only_records };
	vec__push(arena, &carriers->all, carrier);
	return carrier;
}

static const char *key_of(struct arena *arena, const struct probe *probe)
{
	return arena__printf(arena, "%p %p %llx %d", probe->place.target, probe->place.site.section,
			     probe->place.site.offset, probe->definition.is_return);
}

static struct carried_site *find_site(struct carriers *carriers,
				      const struct placed_handler *placed)
{
	const struct probe *probe = placed->probe;
	struct arena *arena = carriers->context->arena;
	const char *key = key_of(arena, probe);
	struct carried_site *site = strmap__get(&carriers->sites, key);
	struct probe *line;

	if (site)
		return site;
	site = arena__new(arena, struct carried_site);
	*site = (struct carried_site){ find_carrier(carriers, placed), carriers->lines.probes.count,
				       slot_of(probe) };
	site->carrier->taken[site->slot / 64] |= 1ULL << site->slot % 64;
	site->carrier->site_count++;
	strmap__set(arena, &carriers->sites, key, site);
	line = vec__push(arena, &carriers->lines.probes, *probe);
	line->definition.arguments = (typeof(line->definition.arguments)){};
	line->definition.event = line->wanted_event = site->carrier->name;
	line->may_number = true;
	return site;
}

static bool needs_carrier(const struct placed_handler *placed)
{
	return !placed->is_linked && !placed->probe->place.tracepoint;
}

/*
 * At one address, the kprobe that was added last runs first. An entry must, or it would find the
 * return probe's trampoline for its caller. A site that a companion shares is the tracer's.
 */
#define TURNS 4
static int turn_of(const struct placed_handler *placed)
{
	return 2 * !placed->probe->definition.is_return + !!placed->handler->code;
}

void carriers__plan(struct carriers *carriers, struct context *context,
		    struct placed_handlers *handlers)
{
	*carriers = (struct carriers){ context };
	for (int turn = 0; turn < TURNS; turn++) {
		vec_for_each(placed, handlers) {
			if (needs_carrier(placed) && turn_of(placed) == turn)
				find_site(carriers, placed);
		}
	}
	vec_for_each(placed, handlers) {
		struct carried_site *site;
		struct probe *line;

		if (!needs_carrier(placed))
			continue;
		site = find_site(carriers, placed);
		line = &carriers->lines.probes.items[site->line];
		line->may_skip &= placed->probe->may_skip;
		line->is_unasked &= placed->probe->is_unasked;
		if (!line->definition.counter_offset)
			line->definition.counter_offset = placed->probe->definition.counter_offset;
		vec__push(context->arena, &site->carrier->handlers,
			  (struct carried_handler){ placed, site });
	}
}

struct error *carriers__settle(struct carriers *carriers)
{
	struct arena *arena = carriers->context->arena;
	size_t kept = 0;

	vec_for_each(line, &carriers->lines.probes) {
		struct carried_site *site = strmap__get(&carriers->sites, key_of(arena, line));

		site->is_added = true;
		site->carrier->name = line->definition.event;
	}
	vec_for_each(item, &carriers->all) {
		struct carrier *carrier = *item;
		struct trace_event event = { carrier->first->definition.group, carrier->name };
		bool is_added = false;

		vec_for_each(carried, &carrier->handlers) {
			carried->placed->is_refused = !carried->site->is_added;
			is_added |= carried->site->is_added;
		}
		if (!is_added)
			continue;
		TRY(trace_event__read(&event, carriers->context));
		vec__push(arena, &carriers->events, event);
		carriers->all.items[kept++] = carrier;
	}
	carriers->all.count = kept;
	return NULL;
}

struct program carrier__program(const struct carrier *carrier, struct arena *arena)
{
	struct program program = {
		.type = BPF_PROG_TYPE_KPROBE,
		.is_sleepable = carrier->first->definition.kind == UPROBE,
		.selector = carrier->site_count > 1 ? selector_of(carrier, arena) : NULL,
	};

	vec_for_each(carried, &carrier->handlers) {
		if (carried->site->is_added)
			vec__push(arena, &program.cases,
				  (struct program_case){ carried->site->slot,
							 carried->placed->handler });
	}
	return program;
}
