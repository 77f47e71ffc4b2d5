// SPDX-License-Identifier: GPL-2.0
#include "util/follow/follower.h"

#include <errno.h>

#include "util/base/clock.h"
#include "util/base/interrupt.h"
#include "util/base/log.h"
#include "util/follow/every-line.h"
#include "util/place/go.h"

/* In the ID of a line's record, beside RECORD_OF_COMPANION. */
#define RECORD_OF_LINE 0x40000000

/* Keeps the frames of the lines' handlers apart from the tracer's. */
#define FIRST_LINE_FRAME 0x10000

/* Hits a second on one CPU that record nothing. Each is about a fifth of its time. */
#define MAX_KERNEL_RATE 2000000
#define MAX_PROGRAM_RATE 100000
#define CHECK_INTERVAL_MS 500
#define MAX_BUSY_CHECKS 2

/* How long calls are still retraced after a signal. */
#define GRACE_MS 3000

static struct context *context_of(const struct follower *follower)
{
	return follower->net.functions.targets->context;
}

/* Lines that share an instruction run in the order of their rows, behind a hidden entry. */
static int compare_lines(const void *left, const void *right)
{
	const struct placed_handler *a = left, *b = right;
	const struct probe_place *first = &a->probe->place, *second = &b->probe->place;

	return COMPARE(!!a->event, !!b->event)			  ?:
		       COMPARE(first->pc.value, second->pc.value) ?:
		       COMPARE(first->view, second->view)	  ?:
		       COMPARE(first->line, second->line);
}

struct error *follower__plan_lines(struct follower *follower, const struct probe_options *options,
				   const struct probe_spec *spec)
{
	struct probe_options own = *options;
	struct arena *arena = context_of(follower)->arena;

	own.finder.no_inlines = true;
	follower->line_plan = (struct tracer_plan){ context_of(follower), .computes = true };
	TRY(plan_every_line(&follower->line_plan, follower->net.functions.targets, own, *spec));
	TRY(plan_handlers__make(&follower->line_handlers, &follower->line_plan,
				(struct handler_options){}));
	vec__sort(&follower->line_handlers.placed, compare_lines);
	vec_for_each(placed, &follower->line_handlers.placed) {
		struct handler *handler = (struct handler *)placed->handler;
		struct expr *id = arena__new(arena, struct expr);

		*id = *handler->id;
		id->number |= RECORD_OF_COMPANION | RECORD_OF_LINE;
		handler->id = id;
		handler->frame.function += FIRST_LINE_FRAME;
		placed->event = NULL;
	}
	return NULL;
}

static void take_line(struct follower *follower, const u8 *record, size_t size,
		      const struct record_head *head)
{
	struct recording *recording = recordings__of(&follower->recordings, head);
	size_t index = head->id & ~(RECORD_OF_COMPANION | RECORD_OF_LINE);
	const struct data *data = &follower->line_handlers.by_meaning[index].data;
	struct invocation *call = recording ? recording->current : NULL;
	struct datum_value *values;
	struct passed_line *line;

	while (call && !call->function)
		call = call->caller;
	if (!call || recording->is_cut)
		return;
	recording->is_cut = head->lost != recording->lost && recording->lines;
	recording->is_cut |= ++recording->lines > MAX_SIGHTINGS;
	recording->lost = head->lost;
	values = arena__alloc(&recording->arena, data->count + 1, sizeof(*values));
	record = memcpy(arena__alloc(&recording->arena, size, 1), record, size);
	if (recording->is_cut || !record__unpack(record, size, data, values))
		return;
	line = arena__new(&recording->arena, struct passed_line);
	*line = (struct passed_line){ follower->line_plan.meanings.items[index].probe, head->time,
				      values };
	vec__push(&recording->arena, &call->lines, line);
}

static void take(struct companion *companion, const u8 *record, size_t size)
{
	struct follower *follower = (struct follower *)companion;
	struct record_head head;

	memcpy(&head, record, sizeof(head));
	if (head.id & RECORD_OF_LINE && head.id != (RECORD_OF_COMPANION | SIGHTING_OF_LINK))
		take_line(follower, record, size, &head);
	else
		recordings__take(&follower->recordings, record, size);
}

static struct error *open_maps(struct companion *companion, struct runtime *runtime)
{
	return recorder__open(&((struct follower *)companion)->net.recorder, runtime);
}

static struct error *arm(struct companion *companion, const struct placed_handlers *placed)
{
	struct net *net = &((struct follower *)companion)->net;

	net__forget_refused(net, placed);
	pr_debug("Following %zu functions with %zu probes.\n", net->probed, net->sites.count);
	return kernel_link__attach(&net->link, &net->recorder);
}

static void disarm(struct companion *companion)
{
	kernel_link__detach(&((struct follower *)companion)->net.link);
}

static void release(void *recordings)
{
	recordings__release(recordings);
}

static struct error *check_top(const struct probe *probe)
{
	struct target *target = probe->place.target;

	if (!target->arch->operations)
		return error__new(ENOTSUP, "Calls cannot be followed in code for %s.",
				  target->arch->name);
	if (is_go_code(target, probe->place.site))
		return error__new(ENOTSUP, "Calls cannot be followed in Go, whose stacks move.");
	if (probe->definition.kind == UPROBE && probe->definition.is_return)
		return error__new(
			ENOTSUP,
			"The calls of %s cannot be followed without changing their return addresses.",
			probe->place.function);
	return NULL;
}

struct error *follower__find_tops(struct follower *follower, const struct tracer_plan *plan)
{
	struct probes *tops = &follower->tops;
	const struct probe *inlined = NULL;

	for (size_t i = 0; i < plan->meanings.count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];

		if (!event->point)
			continue;
		TRY(check_top(event->probe));
		if (event->point->is_in_kernel != plan->points.items[0]->is_in_kernel)
			return error__new(
				EINVAL,
				"Calls cannot be followed in the kernel and in a program at once.");
		if (traced_event__is_entry(event))
			vec__push(plan->context->arena, tops, *event->probe);
		else if (event->pairing.role <= ROLE_ENTRY)
			inlined = event->probe;
	}
	if (!tops->count)
		return error__hint(
			error__new(
				EINVAL,
				"%s has no calls whose ends can be seen: it may be inlined everywhere.",
				plan->points.items[0]->label),
			"Name a function that calls it.");
	if (inlined)
		context__warn(plan->context,
			      "%s is also inlined, as at %s. Those calls are not followed.",
			      inlined->place.function, probe_place__describe(&inlined->place));
	return NULL;
}

static void tell_of_budget(const struct follower *follower)
{
	const struct net *net = &follower->net;
	size_t count = net->left_out.count;

	if (count && !net->link.has_all)
		context__warn(
			context_of(follower),
			"The budget of probes covers %zu functions, and leaves out %s%s. --also GLOB puts others first, and --max-probes raises it.",
			net->probed, net->left_out.items[0], count > 1 ? " and more" : "");
}

static void tell_if_blind(const struct follower *follower)
{
	const struct net *net = &follower->net;
	struct followed_function *top = net->reached.items[0];

	if (net->options.depth && !net->link.has_all && !followed_function__body(top) &&
	    !top->has_live_code)
		context__warn(
			context_of(follower),
			"Without the code of %s, its callees cannot be found, and only those that --also GLOB names are followed. The debug info has that code.",
			top->name);
}

static void tell_if_nothing_fails(const struct follower *follower, const struct tracer_plan *plan)
{
	struct followed_function *top = follower->net.reached.items[0];

	if (follower->view == VIEW_WHY && !plan->points.items[0]->filters_results &&
	    followed_function__read_result(top) == RESULT_OTHER)
		context__warn(
			plan->context,
			"By its type, no result of %s is a failure. --filter says which calls to explain, as in 'ret != 0'.",
			top->name);
}

struct error *follower__join(struct follower *follower, const struct tracer_plan *plan,
			     struct plan_handlers *handlers)
{
	struct arena *arena = plan->context->arena;
	struct placed_handlers placed = {};

	TRY(net__cast(&follower->net, &follower->tops));
	tell_of_budget(follower);
	tell_if_blind(follower);
	tell_if_nothing_fails(follower, plan);

	/* At one site, a recording opens first, and is whole before the tracer hears of the end. */
	vec_for_each(site, &follower->net.sites) {
		if (site->is_entry)
			vec__push(arena, &placed, site->placed);
	}
	vec_for_each(line, &follower->line_handlers.placed)
		vec__push(arena, &placed, *line);
	vec_for_each(site, &follower->net.sites) {
		if (!site->is_entry)
			vec__push(arena, &placed, site->placed);
	}
	vec_for_each(other, &handlers->placed)
		vec__push(arena, &placed, *other);
	handlers->placed = placed;
	handlers->needs_symbols |= follower->line_handlers.needs_symbols;
	handlers->companion = &follower->companion;
	follower->companion = (struct companion){ open_maps, arm, disarm, take };
	follower->recordings.net = &follower->net;
	arena__on_release(arena, release, &follower->recordings);
	return NULL;
}

struct error *follower__check_load(struct follower *follower)
{
	struct call_recorder *recorder = &follower->net.recorder;
	u64 now = monotonic_ms(), passed = now - follower->last_check, rate;

	if (!follower->guards_load || passed < CHECK_INTERVAL_MS)
		return NULL;
	follower->last_check = now;
	rate = recorder__count_strangers(recorder) * 1000 / passed;
	if (rate <= (recorder->is_in_kernel ? MAX_KERNEL_RATE : MAX_PROGRAM_RATE))
		follower->busy_checks = 0;
	else if (++follower->busy_checks == MAX_BUSY_CHECKS)
		return error__hint(
			error__new(
				EBUSY,
				"The trace has stopped, since other work hit its probes %llu times a second on one CPU.",
				rate),
			"--depth and --max-probes follow fewer functions. --unguarded goes on regardless.");
	return NULL;
}

bool follower__may_retrace(struct follower *follower)
{
	if (!error__ignore(interrupts__check()))
		return true;
	follower->gives_up_at = follower->gives_up_at ?: monotonic_ms() + GRACE_MS;
	return monotonic_ms() < follower->gives_up_at;
}

struct invocation *follower__find(const struct follower *follower, const struct hit *entry,
				  bool has_returned, bool *is_cut)
{
	struct recording *recording;
	struct invocation *call;
	struct record_head head;

	memcpy(&head, entry->sample.raw, sizeof(head));
	recording = recordings__of(&follower->recordings, &head);
	call = recording__top_at(&recording, entry->sample.time);
	if (call && !call->caller)
		recording->is_shown = true;
	*is_cut = call && recording__lacks_end(recording, call, has_returned);
	return call;
}
