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

/* All that comes before the arguments in "f:2@file.c in module with a b". */
static void format_position(const struct probe_position *position, bool has_arguments,
			    struct strbuf *text)
{
	probe_point__format(&position->point, text);
	if (position->container)
		strbuf__addf(text, " in %s", position->container);
	if (has_arguments)
		strbuf__add(text, " with");
}

static void print_event(FILE *stream, const struct definition *definition,
			const struct strbuf *place, const char *staleness)
{
	STRBUF(name);

	strbuf__addf(&name, "%s:%s", definition->group, definition->event);
	if (staleness)
		print_colored(stream, COLOR_YELLOW, "  %-20s (on %s) [stale: the file %s]",
			      name.text, strbuf__str(place), staleness);
	else
		print_line(stream, "  %-20s (on %s)", name.text, strbuf__str(place));
}

static void print_added_probe(const struct probe *probe)
{
	const struct definition *definition = &probe->definition;
	struct probe_position position = { probe->spec->point,
					   definition->path ?: definition->module };
	STRBUF(place);

	/* The definition may have a link in place of a path with spaces. */
	if (definition->path && probe->place.target)
		position.container = probe->place.target->name;
	format_position(&position, probe->spec->arguments.count, &place);
	vec_for_each(argument, &probe->spec->arguments) {
		strbuf__add_char(&place, ' ');
		probe_argument__format(argument, &place);
	}
	print_event(stderr, definition, &place, NULL);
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

void format_listed_place(const struct definition *definition, const struct probe_position *position,
			 struct strbuf *text)
{
	format_position(position, definition->arguments.count, text);
	vec_for_each(argument, &definition->arguments)
		strbuf__addf(text, " %s", argument->name ?: argument->fetch);
}

void print_listed(const struct definition *definition, const struct probe_position *position)
{
	STRBUF(place);

	format_listed_place(definition, position, &place);
	print_event(stdout, definition, &place, position->staleness);
}
