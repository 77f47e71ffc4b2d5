// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer-plan.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/lang/demangle.h"
#include "util/trace/hit-text.h"
#include "util/trace/tracer-filter.h"
#include "util/trace/witness.h"

/* The kernel's default of about ten is too few for a function that sleeps. */
#define MAXACTIVE 1024

/* What the return instruction of x86 takes off the stack, with room for i386's "ret $N". */
#define MAX_POPPED 16

struct traced_spec {
	struct probe_spec asked;
	struct probe_spec returns;
};

static bool is_function_entry(const struct probe_point *point)
{
	return point->function.text && !point->is_return && !point->offset && !point->line &&
	       !point->lazy_pattern;
}

/* That a function returns nothing is no news. */
static void drop_notes_on_void(struct context *context, size_t first)
{
	size_t kept = first;

	for (size_t i = first; i < context->notes.count; i++) {
		if (!strstr(context->notes.items[i], " returns no value"))
			context->notes.items[kept++] = context->notes.items[i];
	}
	context->notes.count = kept;
}

static struct error *try_returns(struct tracer_plan *plan, struct targets *targets,
				 const struct probe_options *options, const struct probe_spec *spec)
{
	size_t probes = plan->probes.probes.count, notes = plan->context->notes.count;
	struct error *error = probe_plan__add(&plan->probes, targets, options, spec);

	if (error)
		plan->probes.probes.count = probes;
	drop_notes_on_void(plan->context, notes);
	return error;
}

static void plan_returns(struct tracer_plan *plan, struct targets *targets,
			 struct probe_options options, struct traced_spec *traced)
{
	struct probe_spec *spec = &traced->returns;
	struct arena *arena = plan->context->arena;
	struct probe_argument result;
	struct error *error;

	*spec = (struct probe_spec){ .text = traced->asked.text,
				     .group = plan->group,
				     .point = traced->asked.point };
	spec->point.is_return = options.partial = true;
	if (plan->shows_results &&
	    !error__ignore(probe_argument__parse(arena, RESULT_ARGUMENT "=$retval", &result))) {
		vec__push(arena, &spec->arguments, result);
		if (!error__ignore(try_returns(plan, targets, &options, spec)))
			return;
		spec->arguments.count = 0;
	}
	error = try_returns(plan, targets, &options, spec);
	if (error)
		context__note(plan->context, "Warning: The calls of %s cannot be timed: %-s",
			      spec->point.function.text, error->message);
	error__free(error);
}

static bool is_same_function(const struct probe *a, const struct probe *b)
{
	return a->place.target == b->place.target && streq(a->place.function, b->place.function);
}

/* A return probe of the piece of code in which @entry lies, or NULL. */
static const struct probe *return_of(const struct tracer_plan *plan,
				     const struct traced_spec *traced, const struct probe *entry)
{
	vec_for_each(probe, &plan->probes.probes) {
		if (probe->spec == &traced->returns && is_same_function(probe, entry) &&
		    probe->place.symbol == entry->place.symbol &&
		    entry->place.kind != PLACE_INLINED)
			return probe;
	}
	return NULL;
}

/* The first return probe of the function, in whatever piece, or NULL. */
static const struct probe *any_return_of(const struct tracer_plan *plan,
					 const struct traced_spec *traced,
					 const struct probe *entry)
{
	vec_for_each(probe, &plan->probes.probes) {
		if (probe->spec == &traced->returns && is_same_function(probe, entry))
			return probe;
	}
	return NULL;
}

/* Go keeps the running goroutine in a register, and the top of its stack 8 bytes into it. */
static const char *goroutine_register(const struct probe *returns)
{
	static const char *const registers[][2] = {
		{ "x86_64", "%r14" },  { "aarch64", "%x28" }, { "ppc64le", "%gpr30" },
		{ "riscv64", "%s11" }, { "s390x", "%r13" },
	};

	for (size_t i = 0; returns->place.kind == PLACE_RETURN && i < ARRAY_SIZE(registers); i++) {
		if (streq(returns->place.target->arch->name, registers[i][0]))
			return registers[i][1];
	}
	return NULL;
}

static void add_hidden(struct arena *arena, struct probe *probe, const char *name,
		       const char *fetch)
{
	vec__push(arena, &probe->definition.arguments,
		  (struct definition_argument){ arena__printf(arena, HIDDEN_ARGUMENT "%s", name),
						fetch });
}

static void record_stack(struct tracer_plan *plan, const struct traced_spec *traced,
			 struct probe *probe)
{
	const struct probe *returns = any_return_of(plan, traced, probe);
	struct arena *arena = plan->context->arena;
	const char *goroutine;

	if (!returns)
		return;
	goroutine = goroutine_register(returns);
	if (goroutine) {
		add_hidden(arena, probe, "goroutine", goroutine);
		add_hidden(arena, probe, "top", arena__printf(arena, "+8(%s)", goroutine));
	}
	add_hidden(arena, probe, "stack", return_of(plan, traced, probe) ? "$stack" : "\\0");
}

/* An exception cannot pass a return probe. That risk is the user's to take, by asking for calls. */
static bool may_time(struct tracer_plan *plan, size_t first)
{
	for (size_t i = first; !plan->shows_results && i < plan->probes.probes.count; i++) {
		const struct probe_place *place = &plan->probes.probes.items[i].place;

		if (place->target->kind != TARGET_PROGRAM || !place->symbol ||
		    !is_mangled(place->symbol->name))
			continue;
		context__note(
			plan->context,
			"Warning: C++ and Rust functions are only counted, since an exception that passes a return probe aborts the program. --calls times them all the same.");
		return false;
	}
	return true;
}

struct error *tracer_plan__add(struct tracer_plan *plan, struct targets *targets,
			       const struct probe_options *options, const struct probe_spec *spec)
{
	struct traced_spec *traced = arena__new(plan->context->arena, struct traced_spec);
	struct probe_options ours = *options;
	size_t first = plan->probes.probes.count;

	traced->asked = *spec;
	traced->asked.group = plan->group;
	ours.force = ours.has_plain_fields = true;
	vec__push(plan->context->arena, &plan->specs, traced);
	TRY(probe_plan__add(&plan->probes, targets, &ours, &traced->asked));
	if (plan->pairs_calls && is_function_entry(&spec->point) && may_time(plan, first))
		plan_returns(plan, targets, ours, traced);
	TRY(add_witnesses(plan->context, &plan->probes, first));
	for (size_t i = first; i < plan->probes.probes.count; i++) {
		struct probe *probe = &plan->probes.probes.items[i];

		record_stack(plan, traced, probe);
		if (probe->definition.kind == KPROBE && probe->definition.is_return)
			probe->definition.maxactive = probe->definition.maxactive ?: MAXACTIVE;
	}
	return NULL;
}

/* The user's name for it, or else the point with the function that it found. */
static const char *label_of(struct arena *arena, const struct probe_spec *spec,
			    const struct probe *probe)
{
	struct probe_point point = spec->point;
	STRBUF(text);

	if (spec->event)
		return spec->event;
	if (point.predefined.name)
		return probe->wanted_event;
	if (point.function.text || point.lazy_pattern)
		point.function = literal_name(probe->place.function);
	probe_point__format(&point, &text);
	return arena__strdup(arena, strbuf__str(&text));
}

static struct traced_point *find_traced_point(struct tracer_plan *plan, struct strmap *points,
					      const struct traced_spec *traced,
					      const struct probe *probe)
{
	struct arena *arena = plan->context->arena;
	const char *label = label_of(arena, &traced->asked, probe);
	struct traced_point *point = strmap__get(points, label);

	if (point)
		return point;
	point = arena__new(arena, struct traced_point);
	point->label = label;
	point->is_in_kernel = probe->definition.kind == KPROBE;
	strmap__set(arena, points, label, point);
	vec__push(arena, &plan->points, point);
	return point;
}

/* A probe that had to move past the prologue sees the stack pointer lower by the whole frame. */
static void widen_gap(struct stack_gap *gap, const struct probe *entry, const struct probe *returns)
{
	const struct arch *arch = entry->place.target->arch;
	bool pops = arch__is_x86(arch) && returns->place.kind != PLACE_RETURN;
	bool is_late = !site__equal(entry->place.site, returns->place.site);
	u64 least = returns->place.kind != PLACE_RETURN && (pops || is_late);
	u64 most = is_late ? MAX_STACK_SIZE : pops * MAX_POPPED;

	gap->least = least < gap->least ? least : gap->least;
	gap->most = most > gap->most ? most : gap->most;
}

static struct traced_event *find_event(struct tracer_plan *plan, const struct probe *probe)
{
	struct arena *arena = plan->context->arena;

	vec_for_each(event, &plan->meanings) {
		if (streq(event->definition->event, probe->definition.event))
			return event;
	}
	vec__push(arena, &plan->events,
		  (struct trace_event){ probe->definition.group, probe->definition.event });
	return vec__push(arena, &plan->meanings,
			 (struct traced_event){ .definition = &probe->definition, .gap.least = 1 });
}

static void settle_spec(struct tracer_plan *plan, const struct traced_spec *traced)
{
	struct strmap points = {};

	vec_for_each(probe, &plan->probes.probes) {
		const struct probe *any, *own;
		struct traced_event *event;

		if (probe->spec != &traced->asked && probe->spec != &traced->returns)
			continue;
		event = find_event(plan, probe);
		event->point = find_traced_point(plan, &points, traced, probe);
		any = any_return_of(plan, traced, probe);
		if (!any)
			continue;
		event->role = probe->spec == &traced->asked ? ROLE_ENTRY : ROLE_RETURN;
		event->point->is_paired = true;
		event->is_go = goroutine_register(any);
		own = return_of(plan, traced, probe);
		if (own)
			widen_gap(&event->gap, probe, own);
	}
}

struct error *tracer_plan__settle(struct tracer_plan *plan, const char *filter)
{
	vec_for_each(traced, &plan->specs)
		settle_spec(plan, *traced);
	return filter ? apply_filter(plan, filter) : NULL;
}

struct stack_position traced_event__position(const struct traced_event *event,
					     const struct hit *hit)
{
	const struct event_format *format = hit->source->format;
	const struct field *stack = &format->arguments.items[format->arguments.count - 1];
	const struct sample *sample = &hit->sample;
	struct stack_position position = { sample->thread, field__number(stack, sample->raw, 0) };

	/* Without its process ID, a goroutine cannot be told from another program's. */
	if (event->is_go && sample->is_foreign)
		position.pointer = 0;
	/* A goroutine changes threads, and its stack moves as it grows. */
	if (event->is_go && position.pointer) {
		position.owner =
			~(field__number(stack - 2, sample->raw, 0) ^ (u64)sample->pid << 40);
		position.pointer -= field__number(stack - 1, sample->raw, 0);
	}
	return position;
}
