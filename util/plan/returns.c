// SPDX-License-Identifier: GPL-2.0
#include "util/plan/returns.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/probe/return.h"
#include "util/tracefs/anchor.h"
#include "util/tracefs/global.h"
#include "util/tracefs/name.h"

static bool is_uretprobe(const struct definition *definition)
{
	return definition->kind == UPROBE && definition->is_return;
}

static bool is_listed(const struct listed_probes *listed, const struct definition *definition)
{
	vec_for_each(probe, listed) {
		if (is_uretprobe(&probe->definition) &&
		    is_same_event(&probe->definition, definition))
			return true;
	}
	return false;
}

static struct error *find_place(struct targets *targets, struct probe *probe)
{
	struct file_offset offset = { probe->definition.offset };
	struct target *target;
	struct site site;

	TRY(targets__program(targets, probe->program->path, &target));
	if (!layout__code_at_file_offset(&target->layout, offset, &site))
		return error__new(ESTALE, "%s has changed while the plan was read.", target->name);
	TRY(probe_place__at(target, site, &probe->place));
	probe->place.site = site;
	probe->place.function = probe->place.function ?: probe->definition.event;
	return NULL;
}

static struct error *settle_event(struct targets *targets, enum return_method method,
				  struct probes *sites, struct probes *settled)
{
	vec_for_each(probe, sites)
		TRY(find_place(targets, probe));
	TRY(settle_returns(targets->context, method, sites));
	vec_for_each(probe, sites) {
		const char *path = probe->definition.path;

		if (probe->exit) {
			TRY(anchor_globals(&probe->place, &probe->definition));
			TRY(anchor_place(&probe->place, &probe->definition));
		}
		probe->definition.path = path;
		probe->place = (struct probe_place){};
		vec__push(targets->context->arena, settled, *probe);
	}
	return NULL;
}

struct error *settle_saved_returns(struct probe_plan *plan, struct targets *targets,
				   struct probe_files *files, enum return_method method)
{
	struct arena *arena = targets->context->arena;
	const struct probes *probes = &plan->probes;
	struct listed_probes listed = {};
	struct probes settled = {};

	targets->stays_local = true;
	TRY(probe_files__read(files, &listed));
	for (size_t next = 0; next < probes->count;) {
		const struct definition *first = &probes->items[next].definition;
		struct probes sites = {};

		if (!is_uretprobe(first) || is_listed(&listed, first)) {
			vec__push(arena, &settled, probes->items[next++]);
			continue;
		}
		while (next < probes->count &&
		       is_same_event(first, &probes->items[next].definition))
			vec__push(arena, &sites, probes->items[next++]);
		TRY(settle_event(targets, method, &sites, &settled));
	}
	plan->probes = settled;
	return NULL;
}

static bool stands_for(const struct definition *listed, const struct definition *saved)
{
	if (listed->kind != UPROBE || listed->is_return || !is_same_event(listed, saved) ||
	    !streq(listed->path, saved->path) || listed->arguments.count != saved->arguments.count)
		return false;
	for (size_t i = 0; i < saved->arguments.count; i++) {
		const struct definition_argument *ours = &saved->arguments.items[i],
						 *theirs = &listed->arguments.items[i];

		if (!streq_or_null(ours->type, theirs->type) ||
		    (ours->name && !streq_or_null(ours->name, theirs->name)))
			return false;
	}
	return true;
}

struct error *find_moved_returns(struct probe_plan *plan, struct probe_files *files)
{
	struct arena *arena = files->context->arena;
	struct listed_probes listed = {};
	struct probes found = {};

	TRY(probe_files__read(files, &listed));
	vec_for_each(probe, &plan->probes) {
		size_t before = found.count;

		vec_for_each(line, &listed) {
			if (is_uretprobe(&probe->definition) && line->is_understood &&
			    stands_for(&line->definition, &probe->definition))
				vec__push(arena, &found, *probe)->definition = line->definition;
		}
		if (found.count == before)
			vec__push(arena, &found, *probe);
	}
	plan->probes = found;
	return NULL;
}
