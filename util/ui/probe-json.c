// SPDX-License-Identifier: GPL-2.0
#include "util/ui/probe-json.h"

#include <stdio.h>

#define REPORT_VERSION 1

struct error *report__begin(struct arena *arena, struct json *report)
{
	TRY(json__new(arena, report));
	json__add_integer(*report, "version", REPORT_VERSION);
	return NULL;
}

void report__print(struct json report, struct context *context, const struct error *error)
{
	struct json warnings = json__add_array(report, "warnings");
	STRBUF(text);

	vec_for_each(note, &context->notes)
		json__add_string(warnings, NULL, *note);
	if (error) {
		struct json failure = json__add_object(report, "error");

		json__add_string(failure, "code", strerrorname_np(error->code));
		json__add_string(failure, "message", error->message);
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
		struct json item = json__add_object(arguments, NULL);

		json__add_string(item, "name", argument->name);
		json__add_string(item, "fetch", argument->fetch);
		json__add_string(item, "type", argument->type);
	}
}

static struct json add_probe(struct json probes, const struct probe *probe)
{
	struct json object = json__add_object(probes, NULL);
	STRBUF(line);

	definition__format(&probe->definition, &line);
	add_names(object, &probe->definition);
	json__add_string(object, "definition", line.text);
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
		json__add_string(event, "message", deletion->message);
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
