// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/probe.h"

#include <errno.h>

#include "util/tracefs/name.h"

struct error *name_new_event(struct arena *arena, struct strmap *taken, struct probe *probe)
{
	struct definition *definition = &probe->definition;
	const char *key;

	definition->event = probe->wanted_event;
	for (unsigned int number = 1;
	     strmap__get(taken, key = definition__event_key(arena, definition)); number++) {
		if (!probe->may_number)
			return error__add_line(
				error__new(EEXIST, "Error: event \"%s\" already exists.",
					   probe->wanted_event),
				" Hint: Remove existing event by 'perf probe -d'\n       or force duplicates by 'perf probe -f'\n       or set 'force=yes' in BPF source.");
		definition->event = numbered_name(arena, probe->wanted_event, number);
	}
	strmap__set(arena, taken, key, key);
	return NULL;
}

struct error *probe_plan__rename(struct probe_plan *plan, struct arena *arena, struct strmap *taken,
				 bool splits)
{
	struct strmap new_names = {};

	vec_for_each(probe, &plan->probes) {
		const char *key = definition__event_key(arena, &probe->definition);
		const char *name = strmap__get(&new_names, key);

		probe->may_number |= name && splits;
		if (name && !splits)
			probe->definition.event = name;
		else
			TRY(name_new_event(arena, taken, probe));
		strmap__set(arena, &new_names, key, probe->definition.event);
	}
	return NULL;
}

void probe_plan__targets(const struct probe_plan *plan, struct arena *arena,
			 struct target_list *targets)
{
	vec_for_each(probe, &plan->probes) {
		bool is_new = true;

		vec_for_each(target, targets)
			is_new &= *target != probe->place.target;
		if (is_new)
			vec__push(arena, targets, probe->place.target);
	}
}
