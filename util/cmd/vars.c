// SPDX-License-Identifier: GPL-2.0
/* perf probe --vars */
#include "util/base/message.h"
#include "util/cmd/command.h"
#include "util/syntax/filter.h"
#include "util/tracefs/refusal.h"
#include "util/ui/print.h"
#include "util/ui/probe-json.h"
#include "util/value/list.h"

/* The ranges are counted from @symbol. Without them, only what can be read has a line. */
static const char *format_variable(struct arena *arena, const struct listed_variable *variable,
				   const char *symbol, bool with_ranges)
{
	STRBUF(text);

	if (variable->reason && !variable->ranges.count)
		return NULL;
	if (with_ranges)
		strbuf__add(&text, variable->reason ? "[INV]\t" : "[VAL]\t");
	message__addf(&text, "%s\t%s", variable->type, variable->name);
	vec_for_each(range, &variable->ranges) {
		if (range == variable->ranges.items)
			message__addf(&text, "\t@<%s+[", symbol);
		else
			strbuf__add_char(&text, ',');
		strbuf__addf(&text, "%lld-%lld", range->start, range->end);
	}
	if (variable->ranges.count)
		strbuf__add(&text, "]>");
	return arena__strdup(arena, strbuf__str(&text));
}

static void print_place(struct arena *arena, const struct probe_place *place,
			const struct listed_variables *variables, const struct filter *filter,
			bool with_ranges)
{
	const char *symbol = place->symbol ? place->symbol->name : place->function;
	struct strings lines = {};

	vec_for_each(variable, variables) {
		const char *line = format_variable(arena, variable, symbol, with_ranges);

		if (line && filter__matches(filter, variable->name))
			vec__push(arena, &lines, line);
	}
	strings__sort_unique(&lines);
	print_tabbed(COLOR_NONE, "\t@<%s>", probe_place__describe(place));
	vec_for_each(line, &lines)
		print_tabbed(COLOR_NONE, "\t\t%-s", *line);
	if (!lines.count)
		print_tabbed(COLOR_NONE, "\t\t(No matched variables)");
}

static struct error *show_point(struct probe_command *command, const struct probe_spec *spec,
				const struct filter *filter)
{
	const struct probe_point *point = &spec->point;
	struct list_options options = command->listing;
	struct probe_places places = {};
	bool has_title = false;
	STRBUF(title);

	options.at_return = point->is_return;
	probe_point__format(point, &title);
	TRY(resolve_point(&command->targets, probe_command__options_for(command, spec), point,
			  &places));
	if (!point->tracepoint.name)
		TRY(drop_unprobeable_places(&command->context, point, command->options.bans,
					    &places));
	vec_for_each(place, &places) {
		struct listed_variables variables = {};
		struct error *error = list_variables(place, &options, &variables);

		/* A pattern may also match assembly. */
		if (error && !has_title && place == &places.items[places.count - 1])
			return error;
		if (error__ignore(error))
			continue;
		if (!has_title && !command->json)
			print_line(stdout, "Available variables at %s", strbuf__str(&title));
		has_title = true;
		if (command->json)
			report_variables(command->report, title.text, place, &variables, filter);
		else
			print_place(command->context.arena, place, &variables, filter,
				    options.ranges);
	}
	return NULL;
}

struct error *probe_command__variables(struct probe_command *command)
{
	struct filter *filter;

	TRY(filter__parse(command->context.arena, command->filter ?: DEFAULT_VARIABLE_FILTER,
			  &filter));
	if (command->json)
		json__add_array(command->report, "places");
	vec_for_each(spec, &command->specs)
		TRY(show_point(command, spec, filter));
	return NULL;
}
