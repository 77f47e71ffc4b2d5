// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer-filter.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/syntax/term.h"
#include "util/trace/hit-filter.h"
#include "util/trace/wildcard.h"

static bool is_in_every_event(const char *name)
{
	return starts_with(name, "common_") || !strcasecmp(name, "comm") ||
	       !strcasecmp(name, "cpu");
}

static void find_fields(struct arena *arena, const struct condition *condition,
			struct strings *fields)
{
	if (condition->field && !is_in_every_event(condition->field))
		vec__push(arena, fields, condition->field);
	vec_for_each(operand, &condition->operands)
		find_fields(arena, *operand, fields);
}

static void list_arguments(struct arena *arena, const struct definition *definition,
			   struct strings *names)
{
	for (size_t i = 0; i < definition->arguments.count; i++) {
		const char *name = definition->arguments.items[i].name;

		if (!name || !starts_with(name, HIDDEN_ARGUMENT))
			vec__push(arena, names, name ?: arena__printf(arena, "arg%zu", i + 1));
	}
}

static bool records_all(struct arena *arena, const struct traced_event *event,
			const struct strings *fields)
{
	struct strings names = {};

	list_arguments(arena, event->definition, &names);
	vec_for_each(field, fields) {
		if (!strings__contains(&names, *field))
			return false;
	}
	return true;
}

static struct error *explain_no_taker(struct tracer_plan *plan, const struct strings *fields)
{
	struct arena *arena = plan->context->arena;
	struct strings known = {};

	vec_for_each(event, &plan->meanings)
		list_arguments(arena, event->definition, &known);
	strings__sort_unique(&known);
	vec_for_each(field, fields) {
		if (strings__contains(&known, *field))
			continue;
		return error__suggest_from(
			error__new(
				EINVAL,
				"The filter uses '%s', which is not recorded. Add it to the probe's arguments%s.",
				*field,
				streq(*field, RESULT_ARGUMENT) && !plan->shows_results ?
					", or use --calls for the result" :
					""),
			*field, &known);
	}
	return error__new(
		EINVAL,
		"No one probe records all of: %s. A filter tests either the arguments of a call or its result.",
		strings__join(arena, fields, ", "));
}

static struct error *filter_event(struct tracer_plan *plan, size_t index,
				  const struct condition *condition)
{
	struct traced_event *event = &plan->meanings.items[index];

	TRY(hit_filter__new(plan->context, condition, event->definition,
			    event->pairing.role == ROLE_RETURN && event->point->is_in_kernel,
			    &event->filter));
	plan->events.items[index].filter =
		hit_filter__for_kernel(event->filter, plan->context->arena);
	return NULL;
}

/* Pairing needs every hit, so those that the kernel drops come through an event of their own. */
static void keep_rejected_hits(struct tracer_plan *plan, size_t index)
{
	struct arena *arena = plan->context->arena;
	struct traced_event meaning = plan->meanings.items[index];
	struct trace_event rejects = plan->events.items[index];

	if (!rejects.filter)
		return;
	rejects.filter = arena__printf(arena, "!(%s)", rejects.filter);
	meaning.is_rejected = true;
	vec__push(arena, &plan->events, rejects);
	vec__push(arena, &plan->meanings, meaning);
}

static struct error *parse_filter(struct arena *arena, const char *text,
				  const struct condition **condition)
{
	struct error *error = condition__parse(arena, text, condition);
	const struct term *term;

	if (!error || error__ignore(term__parse_filter(arena, text, &term)))
		return error;
	return error__hint(
		error,
		"The events engine only compares recorded values with constants. This filter needs BPF, and --explain says why that does not serve.");
}

struct error *apply_filter(struct tracer_plan *plan)
{
	struct arena *arena = plan->context->arena;
	struct strings fields = {}, unfiltered = {};
	size_t count = plan->meanings.count;
	const struct condition *condition;
	bool is_taken = false;

	if (!plan->filter)
		return NULL;
	TRY(parse_filter(arena, plan->filter, &condition));
	find_fields(arena, condition, &fields);
	for (size_t i = 0; i < count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];

		if (event->pairing.role == ROLE_RETURN &&
		    (fields.count || event->point->shows_returns) &&
		    records_all(arena, event, &fields)) {
			TRY(filter_event(plan, i, condition));
			event->point->filters_results = fields.count;
			keep_rejected_hits(plan, i);
			is_taken = true;
		}
	}
	for (size_t i = 0; i < count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];

		if (event->pairing.role > ROLE_ENTRY || event->point->filters_results)
			continue;
		if (records_all(arena, event, &fields)) {
			TRY(filter_event(plan, i, condition));
			/* A hidden call's exit must not go to an earlier, unended call. */
			if (event->pairing.has_exits && fields.count)
				keep_rejected_hits(plan, i);
			is_taken = true;
		} else {
			vec__push(arena, &unfiltered, event->point->label);
		}
	}
	if (!is_taken)
		return explain_no_taker(plan, &fields);
	warn_of_unfiltered(plan->context, &unfiltered);
	return NULL;
}

bool passes_filter(const struct tracer_plan *plan, struct stream *stream, const struct hit *hit)
{
	const struct traced_event *event = meaning_of(plan, hit);
	struct values values;

	if (event->has_verdict) {
		const struct datum_value *verdict = &hit->data[event->verdict];

		/* A call whose entry was not seen would not be shown anyway. */
		stream->untested += verdict->state && (verdict->state != DATUM_UNKNOWN ||
						       event->point->shows_returns);
		return verdict->state == DATUM_READ && verdict->number;
	}
	if (event->is_rejected || !event->filter)
		return !event->is_rejected;
	values = hit__values(hit, stream, event->definition);
	return hit_filter__accepts(event->filter, hit, &values);
}
