// SPDX-License-Identifier: GPL-2.0
/* -l, -F and -L */
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/place/sdt/marker.h"
#include "util/place/shown-name.h"
#include "util/probe/source.h"
#include "util/target/program.h"
#include "util/tracefs/transaction.h"
#include "util/ui/print.h"
#include "util/ui/probe-json.h"
#include "util/ui/probe-print.h"

struct error *probe_command__list(struct probe_command *command)
{
	struct listed_probes probes = {};
	struct probe_files *files;
	struct filter *filter;
	struct target *module;
	struct json array = {};

	if (command->cache)
		return probe_command__list_cache(command);
	TRY(filter__parse(command->context.arena, command->filter ?: "*:*", &filter));
	TRY(probe_files__open(&command->context, &files));
	recover_probes(files);
	TRY(probe_files__read(files, &probes));
	/* A module given by path then serves the probes that name it. */
	if (command->options.module)
		TRY(targets__module(&command->targets, command->options.module, &module));
	if (command->json)
		array = json__add_array(command->report, "probes");
	vec_for_each(probe, &probes) {
		const struct definition *definition = &probe->definition;
		struct probe_position position;

		if (definition->event &&
		    !filter__matches_event(filter, definition->group, definition->event))
			continue;
		if (probe->is_understood)
			locate_listed_probe(&command->targets, definition, &position);
		if (command->json)
			report_listed(array, probe, probe->is_understood ? &position : NULL);
		else if (probe->is_understood)
			print_listed(definition, &position);
		else
			print_line(stdout, "  %s", probe->line);
	}
	return NULL;
}

static struct error *list_marker_points(struct probe_command *command, struct target *target,
					struct strings *points)
{
	struct target_list loaded = {};

	list_markers(target, points);
	if (command->targets.pid && !command->options.program)
		TRY(open_loaded_files(&command->targets, &loaded));
	vec_for_each(library, &loaded)
		list_markers(*library, points);
	vec_for_each(point, points)
		*point = arena__printf(target->context->arena, "%%%s", *point);
	return NULL;
}

struct error *probe_command__functions(struct probe_command *command)
{
	struct strings names = {};
	struct filter *filter;
	struct target *target;
	struct json array = {};
	size_t shown = 0;

	TRY(filter__parse(command->context.arena, command->filter ?: DEFAULT_FUNCTION_FILTER,
			  &filter));
	TRY(select_target(&command->targets, &command->options, &target));
	if (starts_with(command->filter ?: "", "%"))
		TRY(list_marker_points(command, target, &names));
	else
		list_functions(target, log_level > 0, &names);
	if (command->json)
		array = json__add_array(command->report, "functions");
	vec_for_each(name, &names) {
		if (!filter__matches(filter, *name))
			continue;
		if (command->json)
			json__add_string(array, NULL, *name);
		else
			names.items[shown++] = *name;
	}
	names.count = shown;
	print_each_line(&names);
	return NULL;
}

/* As -L shows it: a number stands before each line that can be probed. */
static void print_listing(const struct listing *listing)
{
	int base = listing->function_line;

	print_line(stdout, "<%s%s%s:%d>", listing->function ?: "", listing->function ? "@" : "",
		   listing->source.path, listing->first - base);
	for (int line = listing->first; line <= listing->last; line++) {
		const char *text = listing->source.lines.items[line - 1];

		if (listing__is_probeable(listing, line))
			print_tabbed(COLOR_NONE, "%7d  %-s", line - base, text);
		else
			print_tabbed(COLOR_BLUE, "         %-s", text);
	}
}

struct error *probe_command__lines(struct probe_command *command)
{
	const struct line_range *range = &command->lines;
	struct listings found = {}, listings = {};
	struct target *target;

	TRY(select_target(&command->targets, &command->options, &target));
	TRY(search_listings(target, range->function, range->file, &found));
	TRY(narrow_listings(target, &found, range, &listings));
	if (command->json) {
		report_listings(command->report, &listings);
		return NULL;
	}
	vec_for_each(listing, &listings)
		print_listing(listing);
	return NULL;
}
