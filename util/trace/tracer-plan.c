// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer-plan.h"

#include <errno.h>
#include <unistd.h>

#include "util/place/line/entry.h"
#include "util/base/string.h"
#include "util/place/go.h"
#include "util/place/return/unwinders.h"
#include "util/target/program.h"
#include "util/trace/wildcard.h"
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
	bool leaves_out_copies;	  /* the inlined ones, as the caveats of its returns say */
	struct strmap returns_of; /* struct probe_indexes, by function */
};

DEFINE_VEC(probe_indexes, size_t);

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

bool traced_event__shares_frames(const struct traced_event *entry)
{
	return entry->pairing.arrival.is_loop_head ||
	       (entry->returns->exit && entry->returns->function->reenters);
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
	options.partial = true;
	if (plan->shows_results && !plan->question &&
	    !error__ignore(probe_argument__parse(arena, RESULT_ARGUMENT "=$retval", &result))) {
		result.may_be_void = true;
		vec__push(arena, &spec->arguments, result);
		vec_for_each(argument, &traced->at_end.arguments)
			vec__push(arena, &spec->arguments, *argument);
		if (!error__ignore(try_spec(plan, targets, &options, spec)))
			return NULL;
	}
	spec->arguments = traced->at_end.arguments;
	error = try_spec(plan, targets, &options, spec);
	if (spec->arguments.count)
		return error;
	if (error)
		context__warn(plan->context, "The calls of %s cannot be timed: %-s",
			      spec->point.function.text, error__text(error));
	error__free(error);
	return NULL;
}

/* Due whenever the plan's probes have moved. Those of @traced start at @first or later. */
static void index_returns(const struct tracer_plan *plan, struct traced_spec *traced, size_t first)
{
	struct arena *arena = plan->context->arena;

	traced->returns_of = (struct strmap){};
	for (size_t i = first; i < plan->probes.probes.count; i++) {
		const struct probe *probe = &plan->probes.probes.items[i];
		struct probe_indexes *indexes;

		if (probe->spec != &traced->returns)
			continue;
		indexes = strmap__get(&traced->returns_of, probe->place.function) ?:
				  arena__new(arena, struct probe_indexes);
		strmap__set(arena, &traced->returns_of, probe->place.function, indexes);
		vec__push(arena, indexes, i);
	}
}

/* A return probe to pair @probe with: itself, one of its piece of code, any of its function's. */
static const struct probe *return_of(const struct tracer_plan *plan,
				     const struct traced_spec *traced, const struct probe *probe)
{
	const struct probe_indexes *indexes =
		strmap__get(&traced->returns_of, probe->place.function);
	const struct probe *any = NULL;

	if (probe->spec == &traced->returns)
		return traced->entries.text ? probe : NULL;
	for (size_t i = 0; indexes && i < indexes->count; i++) {
		const struct probe *other = &plan->probes.probes.items[indexes->items[i]];

		if (other->place.target != probe->place.target)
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
	context__forget_notes(plan->context, notes);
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

/* Drops the entries from @first on that no return is paired with, and lists their functions. */
static void drop_untimed(struct tracer_plan *plan, struct traced_spec *traced, size_t first,
			 struct strings *functions)
{
	struct probes *probes = &plan->probes.probes;
	size_t kept = first;

	/* The returns come last, so they stay where they are until all entries are judged. */
	for (size_t i = first; i < probes->count; i++) {
		const struct probe *probe = &probes->items[i],
				   *returns = return_of(plan, traced, probe);

		if (probe == returns || (returns && ends_calls_of(returns, probe)))
			probes->items[kept++] = *probe;
		else
			vec__push(plan->context->arena, functions, probe->place.function);
	}
	probes->count = kept;
	index_returns(plan, traced, first);
}

/* A wildcard takes only what can be timed. False, with nothing planned, if that is nothing. */
static bool plan_wildcard_calls(struct tracer_plan *plan, struct targets *targets,
				struct probe_options options, struct traced_spec *traced)
{
	const char *pattern = traced->asked->point.function.text;
	struct probes *probes = &plan->probes.probes;
	struct context *context = plan->context;
	size_t first = probes->count, notes = context->notes.count;
	struct probe_options bodies = options;
	struct strings untimed = {};

	bodies.finder.no_inlines = true;
	bodies.filter = plan->test;
	if (error__ignore(try_spec(plan, targets, &bodies, traced->asked)))
		return false;
	wildcard__fold_notes(context, pattern, notes);
	notes = context->notes.count;
	if (error__ignore(plan_returns(plan, targets, options, traced)) ||
	    probes->items[probes->count - 1].spec != &traced->returns) {
		probes->count = first;
		return false;
	}
	index_returns(plan, traced, first);
	traced->leaves_out_copies = true;
	drop_untimed(plan, traced, first, &untimed);
	wildcard__tell_untimed(context, pattern, notes,
			       probes->items[probes->count - 1].caveats->inlined_copies, &untimed);
	return true;
}

static struct error *plan_spec(struct tracer_plan *plan, struct targets *targets,
			       struct probe_options options, struct traced_spec *traced)
{
	size_t first = plan->probes.probes.count;
	bool is_entry = traced->asked == &traced->entries;
	bool is_timed =
		is_entry && plan->pairs_calls && probe_point__is_entry(&traced->asked->point);
	bool is_wildcard = traced->asked->point.function.is_glob;
	size_t notes = plan->context->notes.count;

	options.pairs_entries = is_timed;
	if (is_timed && is_wildcard && plan->shows_results &&
	    plan_wildcard_calls(plan, targets, options, traced))
		return check_loops_are_paired(plan, traced, first);
	options.filter = plan->test;
	TRY(probe_plan__add(&plan->probes, targets, &options, traced->asked));
	options.filter = NULL;
	if (is_timed)
		TRY(plan_returns(plan, targets, options, traced));
	if (is_wildcard)
		wildcard__fold_notes(plan->context, traced->asked->point.function.text, notes);
	index_returns(plan, traced, first);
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

	if (at_end->arguments.count && !question->is_summary)
		return error__hint(
			error__new(EINVAL, "A table cannot use what '%s' reads at the return.",
				   spec->text),
			"A key or a number that has ret in it is read there, as --by buf@ret is.");
	if (spec->point.tracepoint.name && question__has(question, COLUMN_CALLER))
		return error__new(EINVAL, "A tracepoint has no caller. Try --by stack.");
	at_end->arguments.count = 0;
	/* What a tracepoint calls ret is one of its arguments. */
	question__extend(question, plan->context->arena, spec,
			 spec->point.tracepoint.name ? spec : at_end);
	if (probe_point__is_entry(&spec->point) || !(is_timed || at_end->arguments.count))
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
	asked->arguments.count -= spec->late_count;
	for (size_t i = asked->arguments.count; i < spec->arguments.count; i++)
		vec__push(plan->context->arena, &traced->at_end.arguments,
			  spec->arguments.items[i]);
	if (spec->late_count && !plan->computes)
		return error__new(ENOTSUP, "Reading arguments at the return needs the BPF engine.");
	if (plan->question)
		TRY(add_question(plan, asked, &traced->at_end));
	ours.force = ours.has_plain_fields = ours.splits_lines = true;
	ours.returns = ours.returns ?: RETURNS_PAIRED;
	ours.computes = plan->computes;
	ours.only_counts = plan->question;
	ours.is_lenient = probe_point__is_wildcard(&spec->point);
	if (!ours.max_probes)
		ours.max_probes = plan->computes ? MAX_TRACED_PLACES : DEFAULT_MAX_PROBES;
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
	if (point.tracepoint.name)
		return probe->place.function;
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

static void settle_spec(struct tracer_plan *plan, struct traced_spec *traced)
{
	struct strmap points = {};

	index_returns(plan, traced, 0);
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
		if (probe->spec == traced->asked || traced->leaves_out_copies)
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
	for (size_t i = plan->meanings.count; plan->computes && i--;) {
		struct traced_event *event = &plan->meanings.items[i];

		if (!event->point)
			continue;
		event->next_of_point = event->point->first_event;
		event->point->first_event = event;
	}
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
