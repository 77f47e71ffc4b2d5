// SPDX-License-Identifier: GPL-2.0
#include "util/trace/stand-in.h"

#include <unistd.h>

#include "util/base/string.h"
#include "util/trace/tracer-plan.h"
#include "util/trace/witness.h"
#include "util/tracefs/binding.h"
#include "util/tracefs/files.h"

/* The kernel lists a raw address hashed, and a path may have come to lead to other code. */
static bool can_be_copied(struct context *context, const struct definition *definition)
{
	struct strmap records = {};

	if (definition->kind == KPROBE)
		return definition->symbol;
	return has_recorded_file(context, &records, definition) &&
	       !access(definition->path, F_OK) && !explain_staleness(context, &records, definition);
}

static void copy_facts(const struct definition *known, struct definition *listed)
{
	for (size_t i = 0; known && i < known->arguments.count && i < listed->arguments.count; i++)
		listed->arguments.items[i].facts = known->arguments.items[i].facts;
}

/* Appends the sites of @event to @plan, with witnesses, unless they need none. */
static void plan_copy(struct context *context, const struct listed_probes *listed,
		      const struct trace_event *event, const struct definition *known,
		      struct probe_plan *plan)
{
	size_t first = plan->probes.count, arguments = 0;
	bool is_possible = true;

	vec_for_each(site, listed) {
		struct probe probe = { .definition = site->definition,
				       .wanted_event = event->name };

		if (!site->is_understood || !streq(site->definition.group, event->group) ||
		    !streq(site->definition.event, event->name))
			continue;
		is_possible &= can_be_copied(context, &site->definition);
		arguments = site->definition.arguments.count;
		probe.definition.group = temporary_group(context->arena);
		copy_facts(known, &probe.definition);
		vec__push(context->arena, &plan->probes, probe);
	}
	if (plan->probes.count == first)
		return;
	if (!error__ignore(add_witnesses(context, plan, first))) {
		if (plan->probes.items[first].definition.arguments.count == arguments)
			plan->probes.count = first;
		if (is_possible || plan->probes.count == first)
			return;
	}
	plan->probes.count = first;
	context__warn(
		context,
		"%s:%s is shown as the kernel records it, so a read through a bad pointer gives a false number.",
		event->group, event->name);
}

struct error *prepare_stand_ins(struct backend *backend, struct context *context,
				struct trace_events *events, const struct definition **definitions)
{
	struct listed_probes listed = {};
	struct probe_plan plan = {};
	struct probe_files *files;

	TRY(probe_files__open(context, &files));
	TRY(probe_files__read(files, &listed));
	for (size_t i = 0; i < events->count; i++)
		plan_copy(context, &listed, &events->items[i], definitions[i], &plan);
	if (!plan.probes.count)
		return NULL;
	TRY(tracefs_backend__prepare(backend, &plan));
	vec_for_each(probe, &plan.probes) {
		for (size_t i = 0; i < events->count; i++) {
			if (!streq(events->items[i].name, probe->wanted_event))
				continue;
			events->items[i].group = probe->definition.group;
			events->items[i].name = probe->definition.event;
			definitions[i] = &probe->definition;
		}
	}
	return NULL;
}
