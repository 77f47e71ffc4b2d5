// SPDX-License-Identifier: GPL-2.0
#include "util/plan/preset.h"

#include <errno.h>

#include "util/base/log.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/place/sdt/marker.h"
#include "util/plan/cache.h"
#include "util/plan/operands.h"
#include "util/target/program.h"
#include "util/tracefs/anchor.h"

struct preset_search {
	struct targets *targets;
	struct arena *arena;
	struct target *chosen; /* by -x, -m or @PROGRAM; else NULL */
	bool is_whole_process; /* the libraries of -p have been searched too */
	struct cached_events cache;
	const struct cached_event *stale; /* one that was wanted, but is for another build */
};

static void open_programs(struct targets *targets, const struct cached_events *cache,
			  struct target_list *programs)
{
	struct arena *arena = targets->context->arena;
	struct strings paths = {};
	struct target *program;

	vec_for_each(event, cache) {
		if (event->target.kind == TARGET_PROGRAM)
			vec__push(arena, &paths, event->target.name);
	}
	programs_in_perf_cache(arena, &paths);
	strings__sort_unique(&paths);
	vec_for_each(path, &paths) {
		if (!error__ignore(targets__program(targets, *path, &program)))
			vec__push(arena, programs, program);
	}
}

void find_known_programs(struct targets *targets, struct target_list *programs)
{
	struct cached_events cache = {};

	probe_cache__read(targets->context, NULL, &cache);
	open_programs(targets, &cache, programs);
}

/* The target of @event. NULL unless it is on this machine and is the build that was saved. */
static struct target *target_of(struct preset_search *search, const struct cached_event *event)
{
	const struct saved_target *saved = &event->target;
	struct target *target = search->chosen;
	struct error *error = NULL;

	if (!target && saved->kind == TARGET_PROGRAM)
		error = targets__program(search->targets, saved->name, &target);
	else if (!target && saved->kind == TARGET_MODULE)
		error = targets__module(search->targets, saved->name, &target);
	else if (!target)
		error = targets__kernel(search->targets, &target);
	if (error__ignore(error) || target->kind != saved->kind)
		return NULL;
	if (streq_or_null(target__build_id(target), saved->build_id))
		return target;
	if (streq(target->name, saved->name))
		search->stale = event;
	return NULL;
}

static struct error *add_cached_places(struct target *target, const struct cached_event *event,
				       struct probe_places *places)
{
	pr_debug("Using the cached event %s:%s\n", event->group, event->event);
	vec_for_each(probe, &event->target.probes) {
		struct probe_place place;
		struct site site;

		TRY(check_module_operands(target->context, &target->owner->kallsyms,
					  &probe->definition));
		TRY(resolve_anchor(target, &probe->definition, &site));
		if (target->kind == TARGET_PROGRAM &&
		    site__address(site).value != probe->address.value)
			return error__new(
				ESTALE,
				"The code of %s has moved in its file since %s was cached. Add the event again.",
				target->name, event->event);
		TRY(probe_place__at(target, site, &place));
		place.site = site;
		/* That it is an entry was checked on saving. The symbols may be gone by now. */
		if (probe->definition.is_return)
			place.kind = PLACE_ENTRY;
		place.function = event->event;
		place.preset = &probe->definition;
		place.is_cached = true;
		vec__push(target->context->arena, places, place);
	}
	return NULL;
}

static struct error *find_cached_spec(struct preset_search *search, const struct probe_spec *spec,
				      struct probe_places *places)
{
	vec_for_each(event, &search->cache) {
		struct debuginfo *debuginfo;
		struct target *target;

		if (!search->chosen && event->target.kind == TARGET_PROGRAM)
			continue;
		target = target_of(search, event);
		if (target && !error__ignore(target__debuginfo(target, &debuginfo)) && !debuginfo)
			TRY(add_cached_places(target, event, places));
	}
	/* A return that is probed at its instruction, as in Go, needs no entry. */
	vec_for_each(place, places) {
		if (spec->point.is_return && !place->preset->is_return)
			place->kind = PLACE_RETURN;
	}
	return NULL;
}

static struct error *find_cached_name(struct preset_search *search, const struct probe_spec *spec,
				      struct probe_places *places)
{
	const struct predefined_event *wanted = &spec->point.predefined;

	vec_for_each(event, &search->cache) {
		struct target *target;

		if (!glob_matches(wanted->name, event->event) ||
		    !glob_matches(wanted->group ?: "*", event->group))
			continue;
		target = target_of(search, event);
		if (target && spec->arguments.count)
			return error__new(EINVAL, "The cached event %s takes no more arguments.",
					  event->event);
		if (target)
			TRY(add_cached_places(target, event, places));
	}
	return NULL;
}

static struct error *explain_absence(struct preset_search *search, const struct probe_spec *spec,
				     const struct target_list *programs)
{
	const struct predefined_event *wanted = &spec->point.predefined;
	const char *typed =
		wanted->group ? arena__printf(search->arena, "%s:%s", wanted->group, wanted->name) :
				wanted->name;
	struct error *error = error__new(ENOENT, "Probe point '%%%s' not found.", typed);
	struct strings names = {};

	if (search->stale)
		return error__hint(error, "It was cached for another build of %s. Add '%s' again.",
				   search->stale->target.name, search->stale->spec);
	vec_for_each(program, programs)
		list_markers(*program, &names);
	if (!search->chosen)
		error__hint(error, "For an SDT marker, name its program with -x.");
	else if (search->is_whole_process)
		error__hint(error, "To list the markers: perf probe -p %d -F '%%*'",
			    search->targets->pid);
	else if (!names.count)
		error__hint(error, "%s has no SDT markers.", search->chosen->name);
	else
		error__hint(error, "To list the markers: perf probe -x %s -F '%%*'",
			    search->chosen->name);
	vec_for_each(event, &search->cache)
		vec__push(search->arena, &names,
			  arena__printf(search->arena, "%s:%s", event->group, event->event));
	for (size_t i = 0; !wanted->group && i < names.count; i++)
		names.items[i] = strchr(names.items[i], ':') + 1;
	return error__suggest_from(error, typed, &names);
}

/* After '@' stands a path, or the build ID of a program that a cache knows. */
static struct error *choose_program(struct preset_search *search, const char *name)
{
	struct target_list known = {};

	if (!strchr(name, '/'))
		open_programs(search->targets, &search->cache, &known);
	vec_for_each(program, &known) {
		if (starts_with(target__build_id(*program) ?: "", name) && *name) {
			search->chosen = *program;
			return NULL;
		}
	}
	return targets__program(search->targets, name, &search->chosen);
}

struct error *find_preset_places(struct targets *targets, const struct probe_options *options,
				 const struct probe_spec *spec, struct probe_places *places)
{
	const struct predefined_event *wanted = &spec->point.predefined;
	struct preset_search search = { targets, targets->context->arena };
	struct target_list programs = {};

	probe_cache__read(targets->context, wanted->name ? NULL : spec->text, &search.cache);
	if (wanted->program)
		TRY(choose_program(&search, wanted->program));
	else if (options->program || options->module || (wanted->name && targets->pid))
		TRY(select_target(targets, options, &search.chosen));
	if (!wanted->name)
		return find_cached_spec(&search, spec, places);
	if (search.chosen)
		vec__push(search.arena, &programs, search.chosen);
	else
		open_programs(targets, &search.cache, &programs);
	vec_for_each(program, &programs)
		TRY(find_marker_places(*program, wanted, spec->arguments.count, places));
	if (!places->count && targets->pid && !options->program && !wanted->program) {
		search.is_whole_process = true;
		TRY(open_loaded_files(targets, &programs));
		vec_for_each(program, &programs)
			TRY(find_marker_places(*program, wanted, spec->arguments.count, places));
	}
	if (!places->count)
		TRY(find_cached_name(&search, spec, places));
	return places->count ? NULL : explain_absence(&search, spec, &programs);
}

void apply_preset(const struct probe_place *place, struct definition *definition)
{
	const struct definition *preset = place->preset;

	if (!preset)
		return;
	definition->is_return = preset->is_return;
	definition->maxactive = preset->maxactive;
	definition->counter_offset = preset->counter_offset;
	vec_for_each(argument, &preset->arguments)
		vec__push(place->target->context->arena, &definition->arguments, *argument);
}
