// SPDX-License-Identifier: GPL-2.0
#include "util/ui/probe-json.h"

#include <stdio.h>

#include "util/syntax/facts.h"

#define REPORT_VERSION 1

struct error *report__begin(struct arena *arena, struct json *report)
{
	TRY(json__new(arena, report));
	json__add_integer(*report, "version", REPORT_VERSION);
	return NULL;
}

void report__print(struct json report, struct context *context, struct error *error)
{
	struct json warnings = json__add_array(report, "warnings");
	STRBUF(text);

	vec_for_each(note, &context->notes)
		json__add_string(warnings, NULL, note->line);
	if (error) {
		struct json failure = json__add_object(report, "error");

		json__add_string(failure, "code", strerrorname_np(error->code));
		json__add_string(failure, "message", error__text(error));
	} else {
		json__add_null(report, "error");
	}
	json__format(report, JSON_INDENTED, &text);
	fputs(text.text, stdout);
}

static void add_names(struct json object, const struct definition *definition)
{
	json__add_string(object, "group", definition->group);
	json__add_string(object, "event", definition->event);
	json__add_string(object, "kind", definition->kind == UPROBE ? "uprobe" : "kprobe");
}

static void add_details(struct json object, const struct definition *definition)
{
	struct json arguments;

	json__add_bool(object, "return", definition->is_return);
	json__add_string(object, "module", definition->module);
	json__add_string(object, "symbol", definition->symbol);
	json__add_string(object, "path", definition->path);
	json__add_hex(object, "offset", definition->offset);
	arguments = json__add_array(object, "arguments");
	vec_for_each(argument, &definition->arguments) {
		const struct argument_facts *facts = argument->facts;
		struct json item = json__add_object(arguments, NULL);

		json__add_string(item, "name", argument->name);
		json__add_string(item, "fetch", argument->fetch);
		json__add_string(item, "type", argument->type);
		json__add_string(item, "expression", facts ? facts->expression : NULL);
		json__add_string(item, "source_type", facts ? facts->type_name : NULL);
		json__add_string(item, "origin", facts ? facts->origin : NULL);
	}
}

static struct json add_probe(struct json probes, const struct probe *probe)
{
	struct json object = json__add_object(probes, NULL);
	STRBUF(line);

	definition__format(&probe->definition, &line);
	add_names(object, &probe->definition);
	json__add_string(object, "definition", probe->place.tracepoint ? NULL : line.text);
	add_details(object, &probe->definition);
	json__add_string(object, "spec", probe->spec->text);
	json__add_string(object, "function", probe->place.function);
	return object;
}

void report_plan(struct json report, const struct probe_plan *plan)
{
	struct json probes = json__add_array(report, "probes");

	vec_for_each(probe, &plan->probes)
		add_probe(probes, probe);
}

void report_deletions(struct json report, const struct deletions *deletions)
{
	static const char *const outcomes[] = {
		[DELETION_REMOVED] = "removed",
		[DELETION_IN_USE] = "in use",
		[DELETION_FAILED] = "failed",
	};
	struct json events = json__add_array(report, "deletions");

	vec_for_each(deletion, deletions) {
		struct json event = json__add_object(events, NULL);

		json__add_string(event, "group", deletion->group);
		json__add_string(event, "event", deletion->event);
		json__add_string(event, "outcome", outcomes[deletion->outcome]);
		json__add_string(event, "message",
				 deletion->error ? error__text(deletion->error) : NULL);
	}
}

void report_listed(struct json probes, const struct listed_probe *probe,
		   const struct probe_position *position)
{
	struct json object = json__add_object(probes, NULL);
	STRBUF(point);

	add_names(object, &probe->definition);
	json__add_string(object, "definition", probe->line);
	json__add_bool(object, "understood", position != NULL);
	if (!position)
		return;
	add_details(object, &probe->definition);
	probe_point__format(&position->point, &point);
	json__add_string(object, "point", strbuf__str(&point));
	json__add_string(object, "function", position->point.function.text);
	json__add_string(object, "file", position->point.file);
	json__add_bool(object, "stale", position->staleness);
}

void report_listings(struct json report, const struct listings *listings)
{
	struct json sources = json__add_array(report, "sources");

	vec_for_each(listing, listings) {
		struct json source = json__add_object(sources, NULL), lines;

		json__add_string(source, "function", listing->function);
		json__add_string(source, "file", listing->file);
		json__add_string(source, "path", listing->source.path);
		lines = json__add_array(source, "lines");
		for (int number = listing->first; number <= listing->last; number++) {
			struct json line = json__add_object(lines, NULL);

			json__add_integer(line, "line", number);
			json__add_integer(line, "number", number - listing->function_line);
			json__add_bool(line, "probeable", listing__is_probeable(listing, number));
			json__add_string(line, "text", listing->source.lines.items[number - 1]);
		}
	}
}

static void add_target(struct json targets, const struct target *target)
{
	struct json object = json__add_object(targets, NULL);
	const struct elf_file *debug = target->debug_file;

	json__add_string(object, "name", target->name);
	json__add_string(object, "architecture", target->arch->name);
	json__add_bool(object, "running", target->is_running);
	json__add_string(object, "file", target->file ? target->file->path : NULL);
	json__add_string(object, "debug_file",
			 debug && elf_file__has_dwarf(debug) ? debug->path : NULL);
	json__add_string(object, "build_id", target->file ? target->file->build_id : NULL);
}

static void add_frames(struct json frames, const struct explained_site *site)
{
	vec_for_each(frame, &site->frames) {
		struct json object = json__add_object(frames, NULL);

		json__add_string(object, "function", frame->function);
		json__add_string(object, "file", frame->file);
		if (frame->file)
			json__add_integer(object, "line", frame->line);
		else
			json__add_null(object, "line");
	}
}

void report_explanation(struct json report, const struct explanation *explanation)
{
	struct json targets = json__add_array(report, "targets");
	struct json probes = json__add_array(report, "probes");

	vec_for_each(target, &explanation->targets)
		add_target(targets, *target);
	json__add_string(report, "engine", explanation->engine);
	json__add_string(report, "engine_reason", explanation->engine_reason);
	vec_for_each(site, &explanation->sites) {
		const struct probe_place *place = &site->probe->place;
		struct json probe = add_probe(probes, site->probe);

		json__add_string(probe, "target", place->target->name);
		json__add_string(probe, "section",
				 place->target->file && !place->tracepoint ?
					 place->site.section->name :
					 NULL);
		if (site->has_address && !place->tracepoint)
			json__add_hex(probe, "address", site->address);
		else
			json__add_null(probe, "address");
		add_frames(json__add_array(probe, "frames"), site);
	}
}

static void add_variable(struct json variables, const struct listed_variable *variable)
{
	static const char *const kinds[] = {
		[VARIABLE_PARAMETER] = "parameter",
		[VARIABLE_LOCAL] = "local",
		[VARIABLE_GLOBAL] = "global",
		[VARIABLE_MEMBER] = "member",
	};
	struct json object = json__add_object(variables, NULL), ranges;

	json__add_string(object, "name", variable->name);
	json__add_string(object, "type", variable->type);
	json__add_string(object, "kind", kinds[variable->kind]);
	json__add_bool(object, "readable", !variable->reason);
	json__add_string(object, "origin", variable->reason ? NULL : variable->origin);
	json__add_string(object, "reason", variable->reason);
	json__add_string(object, "reason_code", absence__code(variable->absence));
	ranges = json__add_array(object, "ranges");
	vec_for_each(range, &variable->ranges) {
		struct json item = json__add_object(ranges, NULL);

		json__add_integer(item, "start", range->start);
		json__add_integer(item, "end", range->end);
	}
}

void report_variables(struct json report, const char *point, const struct probe_place *place,
		      const struct listed_variables *variables, const struct filter *filter)
{
	struct json object = json__add_object(json__member(report, "places"), NULL), array;

	json__add_string(object, "point", point);
	json__add_string(object, "function", place->function);
	json__add_string(object, "place", probe_place__describe(place));
	array = json__add_array(object, "variables");
	vec_for_each(variable, variables) {
		if (filter__matches(filter, variable->name))
			add_variable(array, variable);
	}
}
