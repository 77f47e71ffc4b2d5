// SPDX-License-Identifier: GPL-2.0
#include "util/probe-event.h"

#include <errno.h>

#include "util/base/log.h"
#include "util/place/function/go-copies.h"
#include "util/place/line/calls.h"
#include "util/place/line/entry.h"
#include "util/plan/preset.h"
#include "util/probe/advice.h"
#include "util/probe/argument.h"
#include "util/probe/return.h"
#include "util/probe/tracepoint.h"
#include "util/tracefs/anchor.h"
#include "util/tracefs/global.h"
#include "util/tracefs/limits.h"
#include "util/tracefs/name.h"

struct conversion {
	struct probe_plan *plan;
	struct context *context;
	const struct probe_options *options;
	const struct probe_spec *spec;
	struct strmap namesakes; /* the events that want each name: they differ in arguments */
	struct strmap sites;	 /* the site key of each definition so far */
};

static struct error *name_probe(struct conversion *conversion, struct probe *probe)
{
	struct definition *definition = &probe->definition;
	struct arena *arena = conversion->context->arena;
	const struct probe_spec *spec = conversion->spec;
	struct definitions *namesakes;
	const char *wanted;

	definition->group = group_name(spec, &probe->place);
	probe->wanted_event = event_name(spec, &probe->place);
	if (!spec->event && is_control_file(probe->wanted_event))
		probe->wanted_event = numbered_name(arena, probe->wanted_event, 1);
	if (probe->is_partial)
		probe->wanted_event = partial_name(arena, probe->wanted_event);
	definition->event = probe->wanted_event;
	wanted = definition__event_key(arena, definition);
	/* Names such as a::b_c and a_b::c want the same event, and must not share it. */
	if (spec->point.function.is_glob && !spec->event)
		wanted = arena__printf(arena, "%s %s", wanted, probe->place.function);
	if (conversion->options->splits_lines && probe->place.matched_line)
		wanted = arena__printf(arena, "%s %s", wanted, probe->place.matched_line);
	if (conversion->options->returns == RETURNS_PAIRED && probe->exit)
		wanted = arena__printf(arena, "%s %s", wanted, exit_meaning(arena, probe));
	namesakes = strmap__get(&conversion->namesakes, wanted) ?:
			    arena__new(arena, struct definitions);
	strmap__set(arena, &conversion->namesakes, wanted, namesakes);
	probe->may_number = conversion->options->force || spec->point.function.is_glob;
	vec_for_each(event, namesakes) {
		if (definition__same_format(event, definition)) {
			definition->event = event->event;
			return NULL;
		}
	}
	probe->may_number |= namesakes->count > 0;
	TRY(name_new_event(arena, &conversion->plan->taken_names, probe));
	if (namesakes->count)
		context__warn(
			conversion->context,
			"The arguments of %s differ between its places, so it becomes several events.",
			namesakes->items[0].event);
	vec__push(arena, namesakes, *definition);
	return NULL;
}

/* Aliases that a glob matches lead to one site, and one event may hold it only once. */
static bool is_repeat(struct conversion *conversion, const struct definition *definition)
{
	struct arena *arena = conversion->context->arena;
	const char *key = definition__site_key(arena, definition);

	if (strmap__get(&conversion->sites, key))
		return true;
	strmap__set(arena, &conversion->sites, key, key);
	return false;
}

static struct probe draft_probe(const struct conversion *conversion,
				const struct probe_place *place)
{
	const struct probe_point *point = &conversion->spec->point;
	struct probe probe = { conversion->spec,
			       *place,
			       { .is_return = point->is_return && place->kind != PLACE_RETURN },
			       .caveats = conversion->context->caveats,
			       .may_skip = point->function.is_glob };

	pr_debug("Probe point found: %s\n", probe_place__describe(place));
	if (probe.definition.is_return)
		probe.definition.maxactive = conversion->options->maxactive;
	apply_preset(place, &probe.definition);
	return probe;
}

static struct error *read_values(const struct argument_request *request, struct probe *probe)
{
	struct error *error = NULL;

	if (!probe->place.is_cached)
		error = convert_arguments(request, &probe->place, &probe->definition,
					  &probe->is_partial);
	return error ? advise_on_arguments(error, probe->place.target, probe->spec) : NULL;
}

static struct error *draft_probes(const struct conversion *conversion,
				  const struct probe_places *places, struct probes *probes)
{
	struct arena *arena = conversion->context->arena;
	struct argument_request request =
		argument_request__new(arena, conversion->options, conversion->spec, places);
	struct probe_places exits = {};

	vec_for_each(place, places) {
		struct probe *probe = vec__push(arena, probes, draft_probe(conversion, place));

		if (!reads_values_at_exits(probe))
			TRY(read_values(&request, probe));
	}
	TRY(settle_returns(conversion->context, conversion->options->returns, probes));
	vec_for_each(probe, probes) {
		if (probe->exit)
			vec__push(arena, &exits, probe->place);
	}
	request = argument_request__new(arena, conversion->options, conversion->spec, &exits);
	vec_for_each(probe, probes) {
		if (probe->exit && reads_values_at_exits(probe))
			TRY(read_values(&request, probe));
	}
	return NULL;
}

static struct error *finish_probe(struct conversion *conversion, struct probe *probe)
{
	struct target *target = probe->place.target;

	if (!probe->spec->point.offset && !probe->spec->point.is_address &&
	    !(conversion->options->pairs_entries && target->kind == TARGET_PROGRAM &&
	      opens_with_loop(&probe->place)))
		warn_if_looped_to(&probe->place);
	if (target->kind == TARGET_PROGRAM)
		probe->program = target->file;
	TRY(anchor_globals(&probe->place, &probe->definition));
	TRY(anchor_place(&probe->place, &probe->definition));
	TRY(name_probe(conversion, probe));
	TRY(check_definition(&probe->place, &probe->definition));
	if (!is_repeat(conversion, &probe->definition))
		vec__push(conversion->context->arena, &conversion->plan->probes, *probe);
	return NULL;
}

struct error *check_count(const struct caveats *caveats, const struct probe_point *point)
{
	STRBUF(name);

	if (!caveats->miscount)
		return NULL;
	probe_point__format(point, &name);
	return error__hint(
		error__hint(error__new(EINVAL, "The hits of %s would be miscounted.",
				       strbuf__str(&name) + (*strbuf__str(&name) == '@')),
			    "%-s", caveats->miscount),
		"--inexact probes it anyway.");
}

static struct error *add_spec(struct probe_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec)
{
	struct probe_places places = {};
	struct conversion conversion = { plan, targets->context, options, spec };
	struct probes probes = {};

	TRY(find_preset_places(targets, options, spec, &places));
	if (!places.count) {
		TRY(resolve_point(targets, options, &spec->point, &places));
		if (probe_point__is_entry(&spec->point) && !spec->point.function.is_glob &&
		    !options->finder.no_inlines)
			warn_of_miscounted_calls(&places);
	}
	if (!options->finder.no_inlines)
		add_go_copies(spec, &places);
	TRY(drop_unprobeable_places(targets->context, &spec->point, options->bans, &places));
	if (places.count > (size_t)options->max_probes)
		return error__hint(error__new(E2BIG, "Too many( > %d) probe point found.",
					      options->max_probes),
				   "%zu places match. Narrow the point, or raise --max-probes.",
				   places.count);
	TRY(draft_probes(&conversion, &places, &probes));
	vec_for_each(probe, &probes)
		TRY(finish_probe(&conversion, probe));
	return check_count(targets->context->caveats, &spec->point);
}

struct error *probe_plan__add(struct probe_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec)
{
	struct context *context = targets->context;
	struct error *error;

	context->caveats = arena__new(context->arena, struct caveats);
	/* A spec without text is one of perf's own, whose hits nobody counts. */
	context->caveats->is_strict =
		!context->inexact && !spec->point.function.is_glob && spec->text && *spec->text;
	context->caveats->is_silent = spec->point.function.is_glob && spec->text && !*spec->text;
	error = (spec->point.tracepoint.name ? add_tracepoints : add_spec)(plan, targets, options,
									   spec);
	context->caveats = NULL;
	return error;
}
