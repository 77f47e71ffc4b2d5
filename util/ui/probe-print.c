// SPDX-License-Identifier: GPL-2.0
#include "util/ui/probe-print.h"

#include "util/base/log.h"
#include "util/ui/print.h"

void print_definitions(const struct probe_plan *plan)
{
	vec_for_each(probe, &plan->probes) {
		STRBUF(line);

		definition__format(&probe->definition, &line);
		print_line(stdout, "%s", strbuf__str(&line));
	}
}

/* "  probe:f              (on f:2@file.c in module with a b)" */
static void print_event(FILE *stream, const struct definition *definition,
			const struct probe_position *position, const char *arguments)
{
	STRBUF(name);
	STRBUF(point);

	strbuf__addf(&name, "%s:%s", definition->group, definition->event);
	probe_point__format(&position->point, &point);
	if (position->container)
		strbuf__addf(&point, " in %s", position->container);
	strbuf__addf(&point, "%s%s)", *arguments ? " with" : "", arguments);
	if (position->staleness)
		strbuf__addf(&point, " [stale: the file %s]", position->staleness);
	print_line(stream, "  %-20s (on %s", strbuf__str(&name), strbuf__str(&point));
}

static void print_added_probe(const struct probe *probe)
{
	const struct definition *definition = &probe->definition;
	struct probe_position position = { probe->spec->point,
					   definition->path && probe->place.target ?
						   probe->place.target->name :
					   definition->path ?:
							      definition->module };
	STRBUF(arguments);

	vec_for_each(argument, &probe->spec->arguments) {
		strbuf__add_char(&arguments, ' ');
		probe_argument__format(argument, &arguments);
	}
	print_event(stderr, definition, &position, strbuf__str(&arguments));
}

void print_added(const struct probe_plan *plan)
{
	const struct definition *last = NULL;

	if (log_level < 0)
		return;
	print_message("Added new event%s:", plan->probes.count > 1 ? "s" : "");
	vec_for_each(probe, &plan->probes) {
		print_added_probe(probe);
		last = &probe->definition;
	}
	if (last)
		print_message(
			"\nYou can now use it in all perf tools, such as:\n\n\tperf record -e %s:%s -aR sleep 1\n",
			last->group, last->event);
}

void print_deletions(const struct deletions *deletions)
{
	vec_for_each(deletion, deletions) {
		if (deletion->outcome == DELETION_REMOVED)
			print_message("Removed event: %s:%s", deletion->group, deletion->event);
	}
}

void print_listed(const struct definition *definition, const struct probe_position *position)
{
	STRBUF(arguments);

	vec_for_each(argument, &definition->arguments)
		strbuf__addf(&arguments, " %s", argument->name ?: argument->fetch);
	print_event(stdout, definition, position, strbuf__str(&arguments));
}
