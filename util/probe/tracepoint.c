// SPDX-License-Identifier: GPL-2.0
#include "util/probe/tracepoint.h"

#include <errno.h>

#include "util/place/tracepoint.h"
#include "util/probe/argument.h"

/* A spec that names no value shows them all, as far as the kernel describes them. */
static void read_all(struct argument_request request, struct probe *probe)
{
	struct context *context = probe->place.target->context;
	struct probe_spec spec = *request.spec;
	struct probe_argument all = { .expression = "$params" };
	struct error *error;

	spec.arguments = (typeof(spec.arguments)){ &all, 1, 1 };
	request.spec = &spec;
	error = convert_arguments(&request, &probe->place, &probe->definition, &probe->is_partial);
	if (error)
		context__warn(context, "%s is shown without its arguments. %-s",
			      probe->place.function, error__text(error));
	error__free(error);
}

struct error *add_tracepoints(struct probe_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec)
{
	const struct tracepoint_name *wanted = &spec->point.tracepoint;
	struct arena *arena = targets->context->arena;
	struct probe_places places = {};
	struct argument_request request = argument_request__new(arena, options, spec, &places);

	TRY(find_tracepoint_places(targets, wanted, &places));
	if (!options->computes)
		return error__hint(error__new(ENOTSUP, "A tracepoint needs the BPF engine."),
				   "perf record -e '%s:%s' records its fields with any kernel.",
				   wanted->group, wanted->name);
	vec_for_each(place, &places) {
		struct probe probe = { spec,
				       *place,
				       { KPROBE, .group = place->tracepoint->group,
					 .event = place->tracepoint->name },
				       .caveats = targets->context->caveats,
				       .wanted_event = place->tracepoint->name,
				       .may_skip = probe_point__is_wildcard(&spec->point) };

		if (spec->arguments.count || options->only_counts)
			TRY(convert_arguments(&request, &probe.place, &probe.definition,
					      &probe.is_partial));
		else
			read_all(request, &probe);
		vec__push(arena, &plan->probes, probe);
	}
	return NULL;
}
