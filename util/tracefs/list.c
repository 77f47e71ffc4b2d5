// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/list.h"

#include <errno.h>

#include "util/probe-finder.h"
#include "util/tracefs/anchor.h"
#include "util/tracefs/binding.h"
#include "util/tracefs/link.h"

/* Other tools name a module's function without its module. */
static struct error *find_kernel_target(struct targets *targets,
					const struct definition *definition, struct target **target)
{
	struct strings modules = {};

	if (definition->module)
		return targets__module(targets, definition->module, target);
	TRY(targets__kernel(targets, target));
	if (symbols__named((*target)->symbols, definition->symbol))
		return NULL;
	TRY(targets__modules_defining(targets, literal_name(definition->symbol), &modules));
	return modules.count == 1 ? targets__module(targets, modules.items[0], target) : NULL;
}

static struct error *resolve_position(struct targets *targets, const struct definition *definition,
				      struct probe_position *position)
{
	struct probe_point point;
	struct target *target;
	struct site site;

	/* The kernel lists a raw address hashed, and a relative path without its folder. */
	if (definition->kind == UPROBE ? definition->path[0] != '/' : !definition->symbol)
		return error__new(ENOENT, "The place of %s cannot be resolved.", definition->event);
	if (definition->kind == UPROBE)
		TRY(targets__program(targets, position->container, &target));
	else
		TRY(find_kernel_target(targets, definition, &target));
	if (target->kind == TARGET_MODULE)
		position->container = target->name;
	if (!target->has_addresses)
		return NULL;
	TRY(resolve_anchor(target, definition, &site));
	if (definition->symbol &&
	    !symbols__is_unique(target->symbols,
				symbols__named(target->symbols, definition->symbol)))
		return error__new(ENOTUNIQ, "Several symbols are named %s.", definition->symbol);
	TRY(find_point(target, site, &point));
	position->point = point;
	return NULL;
}

void locate_listed_probe(struct targets *targets, const struct definition *definition,
			 struct probe_position *position)
{
	*position = (struct probe_position){ .container = definition->kind == UPROBE ?
								  definition->path :
								  definition->module };
	if (definition->symbol)
		position->point =
			(struct probe_point){ .function = literal_name(definition->symbol),
					      .offset = definition->offset };
	else
		position->point =
			(struct probe_point){ .is_address = true, .address = definition->offset };
	if (definition->kind == UPROBE) {
		position->container = path_from_tracefs(targets->context, definition->path);
		position->staleness =
			explain_staleness(targets->context, &targets->uprobe_files, definition);
	}
	if (!position->staleness)
		error__ignore(resolve_position(targets, definition, position));
	position->point.is_return = definition->is_return;
}

void select_events(struct arena *arena, const struct listed_probes *probes,
		   const struct filter *filter, struct listed_probes *events)
{
	struct strmap seen = {};

	vec_for_each(probe, probes) {
		const struct definition *definition = &probe->definition;
		const char *name;

		if (!definition->event ||
		    !filter__matches_event(filter, definition->group, definition->event))
			continue;
		name = definition__event_key(arena, definition);
		if (!strmap__get(&seen, name))
			vec__push(arena, events, *probe);
		strmap__set(arena, &seen, name, name);
	}
}
