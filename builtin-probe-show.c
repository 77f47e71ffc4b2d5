// SPDX-License-Identifier: GPL-2.0
/* The actions of perf probe that only look. */
#include "builtin-probe.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/function/listing.h"
#include "util/kernel.h"
#include "util/probe-transaction.h"
#include "util/sdt/marker.h"
#include "util/ui/line-print.h"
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

static void list_marker_points(struct target *target, struct strings *points)
{
	list_markers(target, points);
	vec_for_each(point, points)
		*point = arena__printf(target->context->arena, "%%%s", *point);
}

struct error *probe_command__functions(struct probe_command *command)
{
	struct strings names = {};
	struct filter *filter;
	struct target *target;
	struct json array = {};

	TRY(filter__parse(command->context.arena, command->filter ?: DEFAULT_FUNCTION_FILTER,
			  &filter));
	TRY(select_target(&command->targets, &command->options, &target));
	if (starts_with(command->filter ?: "", "%"))
		list_marker_points(target, &names);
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
			print_line(stdout, "%s", *name);
	}
	return NULL;
}

/* As for a probe, what vmlinux lacks is sought in the loaded modules. */
static struct error *find_lines(struct probe_command *command, struct listings *listings)
{
	const char *root = command->options.finder.source_root;
	const struct line_range *range = &command->lines;
	struct strings modules = {};
	struct listings found = {};
	struct target *target, *module;

	TRY(select_target(&command->targets, &command->options, &target));
	TRY(find_listings(target, range->function, range->file, 0, &found));
	if (found.count || target->kind != TARGET_KERNEL || !target->is_running)
		return narrow_listings(target, &found, range, root, listings);
	if (range->function.text)
		error__ignore(targets__modules_defining(target->owner, range->function, &modules));
	if (!modules.count)
		kernel__list_modules(target->context, &modules);
	for (size_t i = 0; i < modules.count && !found.count; i++) {
		if (!error__ignore(targets__module(target->owner, modules.items[i], &module)))
			TRY(find_listings(module, range->function, range->file, 0, &found));
	}
	return narrow_listings(target, &found, range, root, listings);
}

struct error *probe_command__lines(struct probe_command *command)
{
	struct listings listings = {};

	TRY(find_lines(command, &listings));
	if (command->json) {
		report_listings(command->report, &listings);
		return NULL;
	}
	vec_for_each(listing, &listings)
		print_listing(listing);
	return NULL;
}
