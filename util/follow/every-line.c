// SPDX-License-Identifier: GPL-2.0
#include "util/follow/every-line.h"

#include <sys/param.h>

#include "util/dwarf/function-line.h"

#define MAX_LINE_PLACES 1024

struct error *plan_every_line(struct tracer_plan *plan, struct targets *targets,
			      struct probe_options options, struct probe_spec spec)
{
	/* Without a text, a line whose count is in doubt gets a warning, and is not refused. */
	spec.text = "";
	spec.event = NULL;
	spec.point.lazy_pattern = "*";
	spec.point.is_every_line = true;
	options.partial = true;
	options.max_probes = MAX(options.max_probes, MAX_LINE_PLACES);
	return tracer_plan__add(plan, targets, &options, &spec);
}

/* The first line's place is the function's entry. */
int line_of_place(const struct probe_place *place)
{
	Dwarf_Die function = place->scope;

	return place->line ?: line_of_definition(&function).number;
}
