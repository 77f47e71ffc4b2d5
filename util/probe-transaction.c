// SPDX-License-Identifier: GPL-2.0
/* The kernel has no transactions, so a failed add is undone event by event. */
#include "util/probe-transaction.h"

struct error *reserve_existing_events(struct probe_files *files, struct probe_plan *plan)
{
	struct listed_probes existing = {};

	TRY(probe_files__read(files, &existing));
	vec_for_each(probe, &existing) {
		if (probe->definition.event)
			probe_plan__reserve(plan, files->context->arena, probe->definition.group,
					    probe->definition.event);
	}
	return NULL;
}

/* Every event of a plan is new, so removing it whole harms nobody else's probes. */
static struct error *undo(struct probe_files *files, const struct probe_plan *plan, size_t added,
			  struct error *cause)
{
	struct strmap removed = {};
	ARENA(scratch);

	while (added--) {
		const struct definition *definition = &plan->probes.items[added].definition;
		const char *name =
			arena__printf(&scratch, "%s/%s", definition->group, definition->event);
		struct error *error;

		if (strmap__get(&removed, name))
			continue;
		strmap__set(&scratch, &removed, name, name);
		error = probe_files__remove(files, definition);
		if (error)
			error__append(cause, "\n%s", error->message);
		error__free(error);
	}
	return cause;
}

struct error *add_probes(struct probe_files *files, const struct probe_plan *plan)
{
	for (size_t i = 0; i < plan->probes.count; i++) {
		struct error *error = probe_files__add(files, &plan->probes.items[i].definition);

		if (error)
			return undo(files, plan, i, error);
	}
	return NULL;
}
