// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/restore.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/tracefs/binding.h"
#include "util/tracefs/list.h"

static const char *filter_path(const struct probe_files *files, const char *event_key)
{
	return arena__printf(files->context->arena, "%s/events/%s/filter", files->root, event_key);
}

/* A filter that the kernel refused reads back with its error message, and is not in force. */
void save_filters(struct probe_files *files, const struct listed_probes *probes,
		  const struct filter *selection, struct strmap *filters)
{
	struct arena *arena = files->context->arena;
	struct listed_probes events = {};

	select_events(arena, probes, selection, &events);
	vec_for_each(event, &events) {
		const char *key = definition__event_key(arena, &event->definition);
		char *text;

		if (!error__ignore(file__read(arena, filter_path(files, key), &text, NULL)) &&
		    !streq(text, "none\n") && !strstr(text, "\nparse_error: "))
			strmap__set(arena, filters, key, text);
	}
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

static bool is_site_of(const struct listed_probe *probe, const struct deletion *event)
{
	return streq_or_null(probe->definition.event, event->event) &&
	       streq_or_null(probe->definition.group, event->group);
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

static struct error *restore_event(struct probe_files *files, struct strmap *records,
				   const struct listed_probes *before, const struct strmap *filters,
				   const struct deletion *event)
{
	bool place_is_refused, has_sites = false;

	vec_for_each(probe, before) {
		const char *doubt = is_site_of(probe, event) ?
					    find_doubt(files->context, records, probe) :
					    NULL;

		if (doubt)
			return error__new(ESTALE, "%s.", doubt);
	}
	vec_for_each(probe, before) {
		struct error *error;

		if (!is_site_of(probe, event))
			continue;
		error = probe_files__add(files, &probe->definition, &place_is_refused);
		if (!error && !has_sites) {
			has_sites = true;
			error = restore_filter(files, filters, &probe->definition);
		}
		/* With only some of its sites, or without its filter, its hits would be wrong. */
		if (error && has_sites)
			return error__combine(error,
					      probe_files__remove(files, &probe->definition));
		TRY(error);
	}
	return NULL;
}

static struct error *check_name_is_free(const struct listed_probes *now,
					const struct deletion *event)
{
	vec_for_each(probe, now) {
		if (is_site_of(probe, event))
			return error__new(EEXIST, "another event has its name.");
	}
	return NULL;
}

void restore_events(struct probe_files *files, const struct listed_probes *before,
		    const struct strmap *filters, struct deletions *deletions, struct error *error)
{
	struct strmap records = {};
	struct listed_probes now = {};
	size_t kept = 0;

	if (error__ignore(probe_files__read(files, &now)))
		return;
	vec_for_each(event, deletions) {
		struct error *failure;

		if (event->outcome != DELETION_REMOVED) {
			deletions->items[kept++] = *event;
			continue;
		}
		failure = check_name_is_free(&now, event) ?:
				  restore_event(files, &records, before, filters, event);
		if (!failure) {
			error__hint(error, "%s:%s was put back.", event->group, event->event);
			continue;
		}
		error__hint(error, "%s:%s stays deleted: %-s", event->group, event->event,
			    error__text(failure));
		error__free(failure);
		deletions->items[kept++] = *event;
	}
	deletions->count = kept;
}
