// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer-plan.h"

#include <errno.h>
#include <unistd.h>

#include "util/place/line/entry.h"
#include "util/base/string.h"
#include "util/place/go.h"
#include "util/place/return/unwinders.h"
#include "util/target/program.h"
#include "util/trace/witness.h"

/* The kernel's default of about ten is too few for a function that sleeps. */
#define MAXACTIVE 1024

/* The functions that start unwinding or go on with it. Their exits lead to where it lands. */
#define UNWINDER "_Unwind_[FR][aeo][irs]*"
#define UNWINDER_LIBRARY "libgcc_s.so.1"

/* The user's spec is one of the two, and the other is made to pair with it, or has no probes. */
struct traced_spec {
	struct probe_spec entries;
	struct probe_spec returns;
	const struct probe_spec *asked; /* NULL for the unwinder */
	struct probe_spec at_end; /* has only the arguments that the ends of its calls must read */
};

const char *temporary_group(struct arena *arena)
{
	return arena__printf(arena, "trace_%d", getpid());
}

bool traced_event__is_entry(const struct traced_event *event)
{
	return event->pairing.role == ROLE_ENTRY && ends_calls_of(event->returns, event->probe);
}

bool traced_event__ends(const struct traced_event *end, const struct traced_event *entry)
{
	return end->pairing.role > ROLE_ENTRY &&
	       end->probe->place.target == entry->probe->place.target &&
	       ends_calls_of(end->probe, entry->probe);
}

static bool is_function_entry(const struct probe_point *point)
{
	return point->function.text && !point->is_return && !point->offset && !point->line &&
	       !point->lazy_pattern;
}

static struct error *try_spec(struct tracer_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec)
{
	size_t probes = plan->probes.probes.count;
	struct error *error = probe_plan__add(&plan->probes, targets, options, spec);

	if (error)
		plan->probes.probes.count = probes;
	return error;
}

static struct probe_spec counterpart_of(const struct probe_spec *spec)
{
	struct probe_spec counterpart = { .text = "", .group = spec->group, .point = spec->point };

	counterpart.point.is_return = !spec->point.is_return;
	return counterpart;
}

static struct error *plan_returns(struct tracer_plan *plan, struct targets *targets,
				  struct probe_options options, struct traced_spec *traced)
{
	struct probe_spec *spec = &traced->returns;
	struct arena *arena = plan->context->arena;
	struct probe_argument result;
	struct error *error;

	*spec = counterpart_of(traced->asked);
	spec->arguments = traced->at_end.arguments;
	options.partial = true;
	if (plan->shows_results && !plan->question &&
	    !error__ignore(probe_argument__parse(arena, RESULT_ARGUMENT "=$retval", &result))) {
		result.may_be_void = true;
		vec__push(arena, &spec->arguments, result);
		if (!error__ignore(try_spec(plan, targets, &options, spec)))
			return NULL;
		spec->arguments.count = 0;
	}
	error = try_spec(plan, targets, &options, spec);
	if (spec->arguments.count)
		return error;
	if (error)
		context__warn(plan->context, "The calls of %s cannot be timed: %-s",
			      spec->point.function.text, error__text(error));
	error__free(error);
	return NULL;
}

static bool is_same_function(const struct probe *a, const struct probe *b)
{
	return a->place.target == b->place.target && streq(a->place.function, b->place.function);
}

/* A return probe to pair @probe with: itself, one of its piece of code, any of its function's. */
static const struct probe *return_of(const struct tracer_plan *plan,
				     const struct traced_spec *traced, const struct probe *probe)
{
	const struct probe *any = NULL;

	if (probe->spec == &traced->returns)
		return traced->entries.text ? probe : NULL;
	vec_for_each(other, &plan->probes.probes) {
		if (other->spec != &traced->returns || !is_same_function(other, probe))
			continue;
		if (ends_calls_of(other, probe))
			return other;
		any = any ?: other;
	}
	return any;
}

static const struct probe *first_exit(const struct tracer_plan *plan, size_t first)
{
	for (size_t i = first; i < plan->probes.probes.count; i++) {
		if (plan->probes.probes.items[i].exit)
			return &plan->probes.probes.items[i];
	}
	return NULL;
}

/* The file whose unwinder an exception in @target would use; NULL if there can be none. */
static struct target *find_unwinder(struct target *target)
{
	struct targets *targets = target->owner;
	bool stayed_local = targets->stays_local;
	struct target *library = NULL;

	if (symbols__named(target->symbols, "_Unwind_RaiseException"))
		return target;
	if (is_go_program(target) || links_no_unwinder(target))
		return NULL;
	targets->stays_local = true;
	error__ignore(targets__named_program(targets, UNWINDER_LIBRARY, &library));
	targets->stays_local = stayed_local;
	return library && library->arch == target->arch ? library : NULL;
}

/* Without these probes, a call that an exception ends is only one whose return was not seen. */
static void plan_unwinder(struct tracer_plan *plan, struct target *target,
			  struct probe_options options)
{
	struct target *unwinder = find_unwinder(target);
	struct arena *arena = plan->context->arena;
	struct traced_spec *traced = arena__new(arena, struct traced_spec);
	size_t first = plan->probes.probes.count, notes = plan->context->notes.count;

	vec_for_each(known, &plan->unwinders)
		unwinder = *known == unwinder ? NULL : unwinder;
	if (!unwinder)
		return;
	vec__push(arena, &plan->unwinders, unwinder);
	vec__push(arena, &plan->specs, traced);
	options.program = unwinder == target ? options.program : UNWINDER_LIBRARY;
	options.finder.no_inlines = true;
	options.max_probes = DEFAULT_MAX_PROBES;
	traced->entries = (struct probe_spec){
		"", NULL, temporary_group(arena), "unwind", { { UNWINDER, true } }
	};
	traced->returns = counterpart_of(&traced->entries);
	traced->returns.event = "land";
	if (!error__ignore(try_spec(plan, target->owner, &options, &traced->entries)))
		error__ignore(try_spec(plan, target->owner, &options, &traced->returns));
	plan->context->notes.count = notes;
	for (size_t i = first; i < plan->probes.probes.count; i++)
		record_stack_pointer(&plan->probes.probes.items[i]);
}

/* Only a probe on the exits tells when a hit at the head of an opening loop is a new call. */
static struct error *check_loops_are_paired(struct tracer_plan *plan,
					    const struct traced_spec *traced, size_t first)
{
	for (size_t i = first; i < plan->probes.probes.count; i++) {
		const struct probe *probe = &plan->probes.probes.items[i], *returns;

		if (probe->spec != traced->asked || probe->place.target->kind != TARGET_PROGRAM ||
		    !opens_with_loop(&probe->place))
			continue;
		returns = return_of(plan, traced, probe);
		if (returns && returns->exit)
			continue;
		plan->context->caveats = probe->caveats;
		warn_if_looped_to(&probe->place);
		plan->context->caveats = NULL;
		TRY(check_count(probe->caveats, &probe->spec->point));
	}
	return NULL;
}

static struct error *plan_spec(struct tracer_plan *plan, struct targets *targets,
			       struct probe_options options, struct traced_spec *traced)
{
	size_t first = plan->probes.probes.count;
	bool is_entry = traced->asked == &traced->entries;
	bool is_timed = is_entry && plan->pairs_calls && is_function_entry(&traced->asked->point);

	options.pairs_entries = is_timed;
	options.filter = plan->test;
	TRY(probe_plan__add(&plan->probes, targets, &options, traced->asked));
	options.filter = NULL;
	if (is_timed)
		TRY(plan_returns(plan, targets, options, traced));
	if (is_entry)
		return is_timed ? check_loops_are_paired(plan, traced, first) : NULL;
	if (!first_exit(plan, first))
		return NULL;
	traced->entries = counterpart_of(traced->asked);
	options.finder.no_inlines = options.pairs_entries = true;
	return probe_plan__add(&plan->probes, targets, &options, &traced->entries);
}

static struct error *add_question(struct tracer_plan *plan, struct probe_spec *spec,
				  struct probe_spec *at_end)
{
	const struct table_question *question = plan->question;
	bool is_timed = !question->is_summary && question__has(question, COLUMN_DURATION);

	question__extend(question, plan->context->arena, spec, at_end);
	if (is_function_entry(&spec->point) || !(is_timed || at_end->arguments.count))
		return NULL;
	return error__hint(
		error__new(EINVAL, "'%s' has no %s.", spec->text, is_timed ? "duration" : "result"),
		"Only a call has one. Name the function alone, with no line and no %%return.");
}

struct error *tracer_plan__add(struct tracer_plan *plan, struct targets *targets,
			       const struct probe_options *options, const struct probe_spec *spec)
{
	struct traced_spec *traced = arena__new(plan->context->arena, struct traced_spec);
	struct probe_spec *asked = spec->point.is_return ? &traced->returns : &traced->entries;
	struct probe_options ours = *options;
	size_t first = plan->probes.probes.count;

	*asked = *spec;
	asked->group = temporary_group(plan->context->arena);
	traced->asked = asked;
	if (plan->question)
		TRY(add_question(plan, asked, &traced->at_end));
	ours.force = ours.has_plain_fields = ours.splits_lines = true;
	ours.returns = ours.returns ?: RETURNS_PAIRED;
	ours.computes = plan->computes;
	vec__push(plan->context->arena, &plan->specs, traced);
	TRY(plan_spec(plan, targets, ours, traced));
	if (!plan->computes)
		TRY(add_witnesses(plan->context, &plan->probes, first));
	for (size_t i = first; i < plan->probes.probes.count; i++) {
		struct probe *probe = &plan->probes.probes.items[i];
		const struct probe *returns = return_of(plan, traced, probe);

		if (returns)
			record_position(probe, returns);
		if (probe->definition.kind == KPROBE && probe->definition.is_return)
			probe->definition.maxactive = probe->definition.maxactive ?: MAXACTIVE;
	}
	if (first_exit(plan, first))
		plan_unwinder(plan, first_exit(plan, first)->place.target, ours);
	return NULL;
}

/* The user's name for it, or else the point with the function that it found. */
static const char *label_of(struct arena *arena, const struct probe_spec *spec,
			    const struct probe *probe)
{
	struct probe_point point = spec->point;
	STRBUF(text);

	if (probe->place.matched_line && spec->event)
		return arena__printf(arena, "%s=%s", spec->event, probe->place.matched_line);
	if (spec->event || probe->place.matched_line)
		return spec->event ?: probe->place.matched_line;
	if (point.predefined.name)
		return probe->wanted_event;
	if (point.function.text)
		point.function = literal_name(probe->place.function);
	probe_point__format(&point, &text);
	return arena__strdup(arena, strbuf__str(&text));
}

static struct traced_point *find_traced_point(struct tracer_plan *plan, struct strmap *points,
					      const struct traced_spec *traced,
					      const struct probe *probe)
{
	struct arena *arena = plan->context->arena;
	const char *label = label_of(arena, traced->asked, probe);
	struct traced_point *point = strmap__get(points, label);

	if (point)
		return point;
	point = arena__new(arena, struct traced_point);
	point->label = label;
	point->is_in_kernel = probe->definition.kind == KPROBE;
	point->shows_returns = traced->asked == &traced->returns;
	strmap__set(arena, points, label, point);
	vec__push(arena, &plan->points, point);
	return point;
}

static struct traced_event *find_event(struct tracer_plan *plan, const struct probe *probe)
{
	struct arena *arena = plan->context->arena;

	for (size_t i = 0; !plan->computes && i < plan->meanings.count; i++) {
		if (streq(plan->meanings.items[i].definition->event, probe->definition.event))
			return &plan->meanings.items[i];
	}
	vec__push(arena, &plan->events,
		  (struct trace_event){ probe->definition.group, probe->definition.event });
	return vec__push(arena, &plan->meanings,
			 (struct traced_event){ .probe = probe, .definition = &probe->definition });
}

static void settle_spec(struct tracer_plan *plan, const struct traced_spec *traced)
{
	struct strmap points = {};

	vec_for_each(probe, &plan->probes.probes) {
		const struct probe *returns;
		struct traced_event *event;

		if (probe->spec != &traced->entries && probe->spec != &traced->returns)
			continue;
		event = find_event(plan, probe);
		if (!traced->asked) {
			pairing__add_unwinder(&event->pairing, probe);
			continue;
		}
		event->point = find_traced_point(plan, &points, traced, probe);
		if (probe->spec == traced->asked)
			caveats__select(probe->caveats, plan->context->arena, probe->place.function,
					&event->point->caveats);
		returns = event->returns = return_of(plan, traced, probe);
		if (returns)
			pairing__add_site(&event->pairing, event->point, probe, returns);
		event->point->is_paired |= returns && !event->point->shows_returns;
	}
}

void tracer_plan__settle(struct tracer_plan *plan)
{
	vec_for_each(traced, &plan->specs)
		settle_spec(plan, *traced);
}

bool tracer_plan__is_affected(const struct tracer_plan *plan, const struct traced_point *point,
			      const struct loss *loss)
{
	for (size_t i = 0; loss->event && i < plan->events.count; i++) {
		if (plan->meanings.items[i].point == point &&
		    streq(plan->events.items[i].name, loss->event->name))
			return true;
	}
	return !loss->event;
}
