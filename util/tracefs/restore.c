// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/restore.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/message.h"
#include "util/base/string.h"
#include "util/tracefs/binding.h"
#include "util/tracefs/list.h"
#include "util/tracefs/name.h"

static const char *filter_path(const struct probe_files *files, const char *event_key)
{
	return arena__printf(files->context->arena, "%s/events/%s/filter", files->root, event_key);
}

struct error *save_events(struct probe_files *files, const struct filter *selection,
			  struct replaced_events *saved)
{
	struct arena *arena = files->context->arena;
	struct listed_probes probes = {}, events = {};

	TRY(probe_files__read(files, &probes));
	select_events(arena, &probes, selection, &events);
	vec_for_each(event, &events) {
		const char *key = definition__event_key(arena, &event->definition);
		char *text;

		vec_for_each(probe, &probes) {
			if (is_same_event(&probe->definition, &event->definition))
				vec__push(arena, &saved->probes, *probe);
		}
		/* A filter that was refused reads back with its error, and is not in force. */
		if (!error__ignore(file__read(arena, filter_path(files, key), &text, NULL)) &&
		    !streq(text, "none\n") && !strstr(text, "\nparse_error: "))
			strmap__set(arena, &saved->filters, key, text);
	}
	return NULL;
}

static struct error *restore_filter(struct probe_files *files, const struct strmap *filters,
				    const struct definition *definition)
{
	const char *key = definition__event_key(files->context->arena, definition);
	const char *text = strmap__get(filters, key);
	int fd __close = text ? open(filter_path(files, key), O_WRONLY | O_CLOEXEC) : -1;

	if (!text || (fd >= 0 && write(fd, text, strlen(text)) >= 0))
		return NULL;
	return error__errno(errno, "its filter was refused");
}

/* A uprobe at its old offset in a new file could land inside an instruction. */
static const char *find_doubt(struct context *context, struct strmap *records,
			      const struct listed_probe *probe)
{
	const struct definition *definition = &probe->definition;

	if (!probe->is_understood)
		return "its line is not understood";
	if (definition->kind == KPROBE)
		return definition->symbol ? NULL : "the kernel does not list its true address";
	if (!has_recorded_file(context, records, definition) ||
	    explain_staleness(context, records, definition))
		return "its path may no longer lead to the same file";
	return NULL;
}

static bool has_line(const struct listed_probes *probes, const struct listed_probe *wanted)
{
	vec_for_each(probe, probes) {
		if (streq(probe->line, wanted->line))
			return true;
	}
	return false;
}

/* Some of its @sites may be there already, if a run was killed while it put them back. */
static struct error *restore_event(struct probe_files *files, struct strmap *records,
				   const struct listed_probes *sites, const struct strmap *filters,
				   const struct listed_probes *now)
{
	const struct definition *event = &sites->items->definition;
	bool place_is_refused, has_sites = false;
	struct error *error = NULL;

	vec_for_each(probe, now) {
		if (is_same_event(&probe->definition, event) && !has_line(sites, probe))
			return error__new(EEXIST, "another event has its name.");
	}
	vec_for_each(site, sites) {
		const char *doubt = find_doubt(files->context, records, site);

		if (doubt)
			return error__new(ESTALE, "%s.", doubt);
	}
	vec_for_each(site, sites) {
		if (!error && !has_line(now, site))
			error = probe_files__add(files, &site->definition, &place_is_refused);
		has_sites |= !error;
	}
	error = error ?: restore_filter(files, filters, event);
	/* With only some of its sites, or without its filter, its hits would be wrong. */
	return error && has_sites ? error__combine(error, probe_files__remove(files, event)) :
				    error;
}

void restore_events(struct probe_files *files, struct replaced_events *saved)
{
	struct arena *arena = files->context->arena;
	const struct listed_probes *probes = &saved->probes;
	struct listed_probes now = {};
	struct strmap records = {};

	if (!probes->count || error__ignore(probe_files__read(files, &now)))
		return;
	for (size_t next = 0; next < probes->count;) {
		const struct definition *event = &probes->items[next].definition;
		struct listed_probes sites = {};
		struct error *failure;
		bool is_whole = true;

		do {
			is_whole &= has_line(&now, vec__push(arena, &sites, probes->items[next]));
		} while (++next < probes->count &&
			 is_same_event(&probes->items[next].definition, event));
		if (is_whole)
			continue;
		failure = restore_event(files, &records, &sites, &saved->filters, &now);
		vec__push(arena, &saved->restorations,
			  (struct restoration){
				  event,
				  failure ? arena__strdup(arena, error__text(failure)) : NULL });
		error__free(failure);
	}
	saved->probes.count = 0;
}

const char *restoration__describe(const struct restoration *restoration, struct arena *arena)
{
	const struct definition *event = restoration->event;
	STRBUF(text);

	message__addf(&text, "%s:%s %s%-s", event->group, event->event,
		      restoration->failure ? "stays deleted: " : "was put back.",
		      restoration->failure ?: "");
	return arena__strdup(arena, strbuf__str(&text));
}
