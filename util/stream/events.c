// SPDX-License-Identifier: GPL-2.0
#include "util/stream/events.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/glob.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/kernel/tracefs.h"

static struct error *explain(struct error *error)
{
	if (error && error->code == EACCES)
		error__append(error, "\nPlease run this command again with sudo.");
	return error;
}

static struct error *list_folders(struct arena *arena, const char *path, const char *pattern,
				  struct strings *names)
{
	const struct dirent *entry;
	DIR *folder = opendir(path);

	if (!folder)
		return explain(error__errno(errno, "Failed to list %s", path));
	while ((entry = readdir(folder))) {
		if (*entry->d_name != '.' && entry->d_type != DT_REG &&
		    glob_matches(pattern, entry->d_name))
			vec__push(arena, names, arena__strdup(arena, entry->d_name));
	}
	closedir(folder);
	strings__sort_unique(names);
	return NULL;
}

struct error *list_trace_events(struct context *context, const char *group, const char *name,
				struct trace_events *events)
{
	struct arena *arena = context->arena;
	struct strings groups = {};
	const char *root;

	TRY(tracefs__root(context, &root));
	TRY(list_folders(arena, arena__printf(arena, "%s/events", root), group, &groups));
	vec_for_each(found, &groups) {
		const char *path = arena__printf(arena, "%s/events/%s", root, *found);
		struct strings names = {};

		/* A group goes with its last probe, at any time. */
		error__ignore(list_folders(arena, path, name, &names));
		vec_for_each(event, &names) {
			/* Most of the tracer's own events cannot be recorded, and have no ID. */
			if (!streq(*found, "ftrace") ||
			    file__exists(arena__printf(arena, "%s/%s/id", path, *event)))
				vec__push(arena, events, (struct trace_event){ *found, *event });
		}
	}
	return NULL;
}

struct error *trace_event__read(struct trace_event *event, struct context *context)
{
	struct arena *arena = context->arena;
	const char *root, *path, *id;
	char *text;

	TRY(tracefs__root(context, &root));
	path = arena__printf(arena, "%s/events/%s/%s/format", root, event->group, event->name);
	TRY(explain(file__read(arena, path, &text, NULL)));
	id = strstr(text, "\nID: ");
	if (!id)
		return error__new(EBADMSG, "%s has no ID.", path);
	event->id = strtoull(id + strlen("\nID: "), NULL, 10);
	event->format = text;
	return NULL;
}

static struct error *unknown_event(struct context *context, const char *pattern)
{
	struct suggestions suggestions = suggestions_for(pattern);
	struct trace_events all = {};

	error__ignore(list_trace_events(context, "*", "*", &all));
	vec_for_each(event, &all)
		suggestions__consider(&suggestions, arena__printf(context->arena, "%s:%s",
								  event->group, event->name));
	return error__suggest(
		error__new(
			ENOENT,
			"event syntax error: '%s'\n                     \\___ unknown tracepoint\n\nRun 'perf list' for a list of valid events, or add a probe with 'perf probe'.",
			pattern),
		&suggestions);
}

static const struct trace_event *find_trace_event(const struct trace_events *events,
						  const char *group, const char *name)
{
	vec_for_each(event, events) {
		if (streq(event->name, name) && streq(event->group, group))
			return event;
	}
	return NULL;
}

struct error *select_trace_events(struct context *context, const char *pattern,
				  struct trace_events *events)
{
	const char *colon = strchr(pattern, ':');
	struct trace_events found = {};

	if (colon)
		TRY(list_trace_events(context,
				      arena__strndup(context->arena, pattern, colon - pattern),
				      colon + 1, &found));
	if (!found.count)
		return unknown_event(context, pattern);
	vec_for_each(event, &found) {
		if (find_trace_event(events, event->group, event->name))
			continue;
		TRY(trace_event__read(event, context));
		vec__push(context->arena, events, *event);
	}
	return NULL;
}

const char *read_tracefs_text(struct context *context, const char *name)
{
	const char *root;
	char *text;

	if (error__ignore(tracefs__root(context, &root)) ||
	    error__ignore(file__read(context->arena,
				     arena__printf(context->arena, "%s/%s", root, name), &text,
				     NULL)))
		return "";
	return text;
}

struct event_sites find_event_sites(struct context *context, enum probe_kind kind,
				    const struct trace_events *events)
{
	const char *file = kind == KPROBE ? "kprobe_events" : "uprobe_events";
	const char *text = events->count ? read_tracefs_text(context, file) : "";
	struct arena *arena = context->arena;
	struct event_sites sites = {};
	struct strings lines = {};

	strings__split(arena, arena__strdup(arena, text), "\n", &lines);
	for (size_t line = 0; line < lines.count; line++) {
		const struct trace_event *event = NULL;
		struct definition definition = {};

		/* A kprobe's address may be listed as a placeholder, but its names will do. */
		if (!error__ignore(
			    definition__parse(arena, kind, lines.items[line], &definition)) ||
		    (kind == KPROBE && definition.group && definition.event))
			event = find_trace_event(events, definition.group, definition.event);
		if (event)
			vec__push(arena, &sites,
				  (struct event_site){ definition, event - events->items, line });
	}
	return sites;
}
