// SPDX-License-Identifier: GPL-2.0
/* What -l and -d do with --cache. Neither touches the kernel. */
#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/plan/cache.h"
#include "util/syntax/filter.h"
#include "util/ui/print.h"

/* "GROUP:EVENT=POINT ARGUMENT...", which would add it again under the same name. */
static const char *describe(struct arena *arena, const struct cached_event *event)
{
	const char *text = event->spec;
	struct probe_spec spec;

	if (!error__ignore(probe_spec__parse(arena, text, &spec)) && spec.event)
		text = strchr(text, '=') + 1;
	return arena__printf(arena, "%s:%s=%s", event->group, event->event, text);
}

static struct error *select_cached(struct probe_command *command, const char *pattern,
				   struct cached_events *selected)
{
	struct cached_events all = {};
	struct filter *filter;

	TRY(filter__parse(command->context.arena, pattern, &filter));
	probe_cache__read(&command->context, NULL, &all);
	vec_for_each(event, &all) {
		if (filter__matches_event(filter, event->group, event->event))
			vec__push(command->context.arena, selected, *event);
	}
	return NULL;
}

static void report_cached(struct probe_command *command, const char *key,
			  const struct cached_events *events)
{
	struct json array = json__add_array(command->report, key);

	vec_for_each(event, events) {
		struct json object = json__add_object(array, NULL);

		json__add_string(object, "group", event->group);
		json__add_string(object, "event", event->event);
		json__add_string(object, "spec", event->spec);
		json__add_string(object, "target", event->target.name);
		json__add_string(object, "build_id", event->target.build_id);
	}
}

struct error *probe_command__list_cache(struct probe_command *command)
{
	const struct saved_target *last = NULL;
	struct cached_events events = {};

	TRY(select_cached(command, command->filter ?: "*", &events));
	if (command->json) {
		report_cached(command, "cached", &events);
		return NULL;
	}
	vec_for_each(event, &events) {
		const struct saved_target *target = &event->target;

		if (!last || !streq(last->build_id, target->build_id) ||
		    !streq(last->name, target->name))
			print_line(stdout, "%s (%s):",
				   target->kind == TARGET_KERNEL ? "[kernel.kallsyms]" :
								   target->name,
				   target->build_id);
		print_line(stdout, "%s", describe(command->context.arena, event));
		last = target;
	}
	return NULL;
}

struct error *probe_command__delete_cached(struct probe_command *command)
{
	struct arena *arena = command->context.arena;
	const char *pattern = strings__join(arena, &command->deletions, "|");
	struct cached_events events = {};

	TRY(select_cached(command, pattern, &events));
	if (!events.count && !command->specs.count)
		context__warn(&command->context, "\"%s\" does not hit any cached event.", pattern);
	vec_for_each(event, &events) {
		if (!command->dry_run)
			TRY(probe_cache__remove(&command->context, event));
		if (!command->json)
			print_message("Removed cached event: %s", describe(arena, event));
	}
	if (command->json)
		report_cached(command, "uncached", &events);
	return NULL;
}
