// SPDX-License-Identifier: GPL-2.0
#include "util/probe-restore.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/probe-binding.h"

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
				   const struct listed_probes *before, const struct deletion *event)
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
		/* With only some of its sites, it would miss hits in silence. */
		if (error && has_sites)
			return error__combine(error,
					      probe_files__remove(files, &probe->definition));
		TRY(error);
		has_sites = true;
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
		    struct deletions *deletions, struct error *error)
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
				  restore_event(files, &records, before, event);
		if (!failure) {
			error__append(error, "\n %s:%s was put back.", event->group, event->event);
			continue;
		}
		error__append(error, "\n %s:%s stays deleted: %-s", event->group, event->event,
			      failure->message);
		error__free(failure);
		deletions->items[kept++] = *event;
	}
	deletions->count = kept;
}
