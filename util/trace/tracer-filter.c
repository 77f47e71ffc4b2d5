// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer-filter.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/trace/hit-text.h"

static bool is_in_every_event(const char *name)
{
	return starts_with(name, "common_") || !strcasecmp(name, "comm") ||
	       !strcasecmp(name, "cpu");
}

/* A field is the first word of a comparison, and comparisons are joined by && and ||. */
static void find_fields(struct arena *arena, const char *filter, struct strings *fields)
{
	bool expects_field = true;

	for (const char *at = filter; *at; at++) {
		const char *end = at;

		while (is_identifier_char(*end))
			end++;
		if (*at == '"' || *at == '\'') {
			at = strchr(at + 1, *at) ?: at;
		} else if ((*at == '&' || *at == '|') && at[1] == *at) {
			expects_field = true;
		} else if (end > at) {
			const char *name = arena__strndup(arena, at, end - at);

			if (expects_field && !is_in_every_event(name))
				vec__push(arena, fields, name);
			expects_field = false;
			at = end - 1;
		}
	}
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

/* Pairing needs every return, so those that fail the filter come through an event of their own. */
static void filter_return(struct tracer_plan *plan, size_t index, const char *filter)
{
	struct arena *arena = plan->context->arena;
	struct traced_event meaning = plan->meanings.items[index];
	struct trace_event rejects = plan->events.items[index];

	plan->events.items[index].filter = filter;
	rejects.filter = arena__printf(arena, "!(%s)", filter);
	meaning.role = ROLE_REJECTED_RETURN;
	meaning.point->filters_results = true;
	vec__push(arena, &plan->events, rejects);
	vec__push(arena, &plan->meanings, meaning);
}

struct error *apply_filter(struct tracer_plan *plan, const char *filter)
{
	struct arena *arena = plan->context->arena;
	struct strings fields = {}, unfiltered = {};
	size_t count = plan->meanings.count;
	bool is_taken = false;

	find_fields(arena, filter, &fields);
	for (size_t i = 0; i < count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];

		if (event->role == ROLE_RETURN && fields.count &&
		    records_all(arena, event, &fields)) {
			filter_return(plan, i, filter);
			is_taken = true;
		}
	}
	for (size_t i = 0; i < count; i++) {
		const struct traced_event *event = &plan->meanings.items[i];

		if (event->role == ROLE_RETURN || event->point->filters_results)
			continue;
		if (records_all(arena, event, &fields)) {
			plan->events.items[i].filter = filter;
			is_taken = true;
		} else {
			vec__push(arena, &unfiltered, event->point->label);
		}
	}
	if (!is_taken)
		return explain_no_taker(plan, &fields);
	vec_for_each(label, &unfiltered)
		context__note(
			plan->context,
			"Warning: %s does not record what the filter tests, so all its hits are shown.",
			*label);
	return NULL;
}
